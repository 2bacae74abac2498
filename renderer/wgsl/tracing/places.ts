/** Follows an expression such as `tile[y][x].w` or `(*p)[i]` to the traced memory that it names. */
import { componentIndex, evaluateConstant, type Specialised } from '../constants';
import { declarationOf, type Declaration, type Expression, type Variable } from '../syntax';
import { isData, resolveType, vectorType, type DataType } from '../types';
import { isTracedSpace, offsetOf, strideOf, type Memory, type Space } from './memory';

export interface Address {
  space: Space;
  type: DataType;
  /** Behind a pointer parameter, the variable is known only at run time: this is then WGSL for its ordinal. */
  memory: Memory | string;
  /** WGSL terms that add up to the position, once the place's text has been evaluated. */
  terms: string[];
}

export interface Place extends Address {
  /** The expression, rewritten to remember its indices. */
  text: string;
  form: 'reference' | 'pointer' | 'swizzle';
}

/** Rewrites an index so that it is evaluated once: `text` stands in for it, and `held` then names its value. */
export type HoldIndex = (index: Expression) => { text: string; held: string };

export function positionOf({ terms }: Address): string {
  return terms.join(' + ') || '0u';
}

export class Places {
  readonly #roots = new Map<Declaration | undefined, Omit<Place, 'text'>>();

  constructor(
    readonly shader: Specialised,
    memories: Memory[],
  ) {
    for (const memory of memories) {
      const { declaration, space, type } = memory;
      this.#roots.set(declaration, { space, type, memory, terms: [], form: 'reference' });
    }
  }

  /** For `let p = &x[i]`. */
  addPointer(variable: Variable, address: Address): void {
    this.#roots.set(variable, { ...address, form: 'pointer' });
  }

  /** Registers a parameter if it points into traced memory; `companion` is a `vec2u` of its ordinal and position. */
  addParameter(parameter: Variable, companion: string): boolean {
    const type = resolveType(this.shader, parameter.type!);
    if (type.kind !== 'pointer' || !isTracedSpace(type.space) || !isData(type.to)) return false;
    const address = { space: type.space, type: type.to, memory: `${companion}.x`, terms: [`${companion}.y`] };
    this.addPointer(parameter, address);
    return true;
  }

  /** Nothing for a value, or for memory that is not traced. */
  find(expression: Expression, hold: HoldIndex): Place | undefined {
    switch (expression.kind) {
      case 'name': {
        const root = this.#roots.get(declarationOf(this.shader.module, expression));
        return root && { ...root, text: expression.name };
      }
      case 'group': {
        const inner = this.find(expression.inner, hold);
        return inner && { ...inner, text: `(${inner.text})` };
      }
      case 'unary': {
        const { operator, operand } = expression;
        const inner = operator === '&' || operator === '*' ? this.find(operand, hold) : undefined;
        return (
          inner && { ...inner, text: operator + inner.text, form: operator === '&' ? 'pointer' : 'reference' }
        );
      }
      case 'index':
      case 'member': {
        const base = this.find(expression.base, hold);
        if (!base || base.form === 'swizzle') return undefined;
        return expression.kind === 'index'
          ? this.#element(base, expression.index, hold)
          : member(base, expression.member);
      }
      default:
        return undefined;
    }
  }

  #element(base: Place, index: Expression, hold: HoldIndex): Place | undefined {
    if (!('element' in base.type)) return undefined;
    const stride = strideOf(base.space, base.type);
    const { text, held } =
      index.kind === 'literal'
        ? { text: index.text, held: `${evaluateConstant(this.shader, index)}u` }
        : hold(index);
    return part(base, `[${text}]`, base.type.element, `${held} * ${stride}u`);
  }
}

function part(base: Place, accessor: string, type: DataType, term: string): Place {
  return { ...base, text: base.text + accessor, type, terms: [...base.terms, term], form: 'reference' };
}

function member(base: Place, name: string): Place | undefined {
  const { space, type } = base;
  if (type.kind === 'struct') {
    const index = type.members.findIndex((each) => each.name === name);
    return part(base, `.${name}`, type.members[index]!.type, `${offsetOf(space, type, index)}u`);
  }
  if (type.kind !== 'vector') return undefined;
  const components = [...name].map(componentIndex);
  const first = Math.min(...components);
  const term = `${first * strideOf(space, type)}u`;
  if (name.length === 1) return part(base, `.${name}`, type.element, term);
  // A swizzle counts as touching everything from its lowest component to its highest.
  const covered = vectorType(type.element, Math.max(...components) - first + 1);
  return { ...part(base, `.${name}`, covered, term), form: 'swizzle' };
}
