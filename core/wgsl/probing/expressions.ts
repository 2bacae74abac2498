/** Rewrites an expression so that it calls its probes and evaluates everything else as before: once, and in order. */
import { entryOf } from '../../profile/collections';
import { shortDecimal } from '../../profile/numbers';
import type { Site, Term } from '../../profile/sites';
import { constantScalars, isConstant, type Specialised } from '../constants';
import { typeOf, typeOfVariable } from '../infer';
import {
  childrenOf,
  declarationOf,
  nodesIn,
  rootOf,
  type Call,
  type Declaration,
  type Expression,
  type FunctionDeclaration,
} from '../syntax';
import { edited, type Span } from '../text';
import { isData, resolveType, scalarCount, scalarType, typeName, type DataType } from '../types';
import type { Accesses } from './accesses';
import { LOCAL_UNIT, scalarsOf } from './memory';
import {
  constructorTerms,
  functionTerms,
  isComponentwise,
  isMatrixProduct,
  operatorTerms,
  type Followed,
} from './operations';
import {
  elementOf,
  extentOf,
  memberOf,
  numbersOf,
  referenceTo,
  wholeOf,
  withIndices,
  type Place,
} from './places';
import { isFollowed, type SiteWriter, type Value } from './sites';

/** Built-in functions whose results do not follow from their arguments alone. */
const RUN_TIME = /^(?:atomic|texture|subgroup|quad|workgroup|storageBarrier|arrayLength)/;
const BARRIERS = ['workgroupBarrier', 'storageBarrier', 'workgroupUniformLoad'];

export interface ExpressionContext {
  shader: Specialised;
  writer: SiteWriter;
  accesses: Accesses;
  /** The place that each variable is, or that each pointer points to. */
  places: Map<Declaration | undefined, Place>;
  /** Writes out a call of one of the shader's own functions. */
  call(callee: FunctionDeclaration, call: Call): Value;
}

function isFollowedValue(value: Value): value is Followed {
  return value.terms !== undefined && value.type !== undefined;
}

function gathersOf(name: string): Site['gathers'] {
  if (/Shuffle|Broadcast|quad/.test(name)) return 'one';
  return name.includes('Inclusive') ? 'inclusive' : name.includes('Exclusive') ? 'exclusive' : 'all';
}

export class Expressions {
  /** The statement that is being written calls a function, which may change a variable after it has been read. */
  private calls = false;
  private readonly constants = new Map<Expression, boolean>();

  constructor(private readonly context: ExpressionContext) {}

  private textOf({ start, end }: Span): string {
    return this.context.shader.module.code.slice(start, end);
  }

  private dataTypeOf(expression: Expression): (DataType & { abstract?: boolean }) | undefined {
    const type = typeOf(this.context.shader, expression);
    return isData(type) ? type : undefined;
  }

  /** Writes the expressions of one statement. */
  statement<Result>(parts: (Expression | undefined)[], write: () => Result): Result {
    const outer = this.calls;
    this.calls = nodesIn(parts.filter((part) => part !== undefined)).some(
      (node) =>
        node.kind === 'call' && declarationOf(this.context.shader.module, node.callee)?.kind === 'function',
    );
    const result = write();
    this.calls = outer;
    return result;
  }

  /** Whether it is known before the kernel runs. Such an expression must stay as it is: WGSL may demand a constant. */
  isConstant(expression: Expression): boolean {
    return entryOf(this.constants, expression, () => {
      const { module } = this.context.shader;
      if (expression.kind === 'name') return isConstant(declarationOf(module, expression));
      if (expression.kind !== 'call')
        return (childrenOf(expression) as Expression[]).every((child) => this.isConstant(child));
      const declaration = declarationOf(module, expression.callee);
      const runs = declaration ? declaration.kind === 'function' : RUN_TIME.test(expression.callee.name);
      return !runs && expression.args.every((argument) => this.isConstant(argument));
    });
  }

  private constant(expression: Expression): Value {
    const [text, type] = [this.textOf(expression), this.dataTypeOf(expression)];
    if (!isFollowed(type)) return { text, type };
    const empty = expression.kind === 'call' && expression.args.length === 0;
    const scalars = empty
      ? Array<number>(scalarCount(type)).fill(0)
      : constantScalars(this.context.shader, expression);
    const terms = Array.from({ length: scalarCount(type) }, (_, at): Term =>
      scalars?.length === scalarCount(type)
        ? { kind: 'constant', text: shortDecimal(scalars[at]!) }
        : { kind: 'given', name: text },
    );
    return { text, type, terms };
  }

  /** Whether an expression is a pointer. */
  isPointer(expression: Expression): boolean {
    if (expression.kind === 'group') return this.isPointer(expression.inner);
    if (expression.kind === 'unary') return expression.operator === '&';
    const variable = expression.kind === 'name' ? expression.local : undefined;
    if (variable?.keyword === 'let' && !variable.type) return this.isPointer(variable.value!);
    return variable !== undefined && typeOfVariable(this.context.shader, variable)?.kind === 'pointer';
  }

  /** The part of a variable that an expression names or points to. Its indices are rewritten, so call it only once. */
  place(expression: Expression): Place | undefined {
    const { shader, places } = this.context;
    const root = rootOf(expression);
    if (root.kind !== 'name') return undefined;
    const [known, type] = [places.get(declarationOf(shader.module, root)), this.dataTypeOf(root)];
    const whole = known ?? (type && !this.isPointer(root) ? wholeOf(root.name, type, LOCAL_UNIT) : undefined);
    return whole && this.within(expression, whole);
  }

  private within(expression: Expression, root: Place): Place {
    if (expression.kind === 'group') return this.within(expression.inner, root);
    if (expression.kind === 'unary') return this.within(expression.operand, root);
    return 'base' in expression ? this.part(this.within(expression.base, root), expression) : root;
  }

  private part(base: Place, expression: Expression & { kind: 'index' | 'member' }): Place {
    if (expression.kind === 'member') return memberOf(base, expression.member);
    const { index } = expression;
    const [known] = (this.isConstant(index) && constantScalars(this.context.shader, index)) || [];
    if (known !== undefined) return elementOf(base, known);
    const { text, terms } = this.value(index);
    return elementOf(base, { text: `u32(${text})`, terms: terms?.filter(({ kind }) => kind !== 'constant') });
  }

  read(place: Place, node: Expression): Value {
    const value = this.context.accesses.read(place, node);
    return this.calls && place.exposed ? this.kept(value, node) : value;
  }

  /** The value by way of a temporary, so that its terms can be used later, or many times. */
  private kept(value: Value, at: Span): Value {
    const { writer, accesses } = this.context;
    if (!isFollowedValue(value) || (value.type.kind === 'struct' && value.type.size === 0)) return value;
    const place = writer.local('', value.type);
    const text = writer.passed(value, value.type, accesses.define(place, value.terms, 'probe_value', at));
    return { ...accesses.read(place, at as Expression), text };
  }

  /** Each operation must stand in just one term, or it would count as executed several times. */
  private operand(expression: Expression, usedOnce: boolean): Value {
    const value = this.value(expression);
    return usedOnce || !value.terms?.some((term) => 'operands' in term)
      ? value
      : this.kept(value, expression);
  }

  /** An operand of an operator whose other operands have `types`, and whose result has `result`. */
  operandOf(
    operator: string,
    expression: Expression,
    types: (DataType | undefined)[],
    result?: DataType,
  ): Value {
    const own = this.dataTypeOf(expression);
    const spreads = !!own && !!result && scalarCount(own) < scalarCount(result);
    return this.operand(expression, !spreads && !isMatrixProduct(operator, [own, ...types]));
  }

  /** A condition, passed through the probe of a `branch` site. */
  branch(expression: Expression, more: Partial<Site> = {}): Value & { site: number } {
    const value = this.value(expression);
    const type = value.type ?? scalarType('bool');
    const { writer } = this.context;
    const { text, first } = writer.probe(
      expression,
      { kind: 'branch', terms: value.terms, ...more },
      scalarsOf(LOCAL_UNIT, type),
      'probe_value',
    );
    return { ...value, text: writer.passed(value, type, text), site: first };
  }

  value(expression: Expression): Value {
    if (this.isConstant(expression)) return this.constant(expression);
    const place = expression.kind === 'call' ? undefined : this.place(expression);
    if (place)
      return this.isPointer(expression) ? { text: `&${referenceTo(place)}` } : this.read(place, expression);
    const type = this.dataTypeOf(expression);
    switch (expression.kind) {
      case 'group': {
        const inner = this.value(expression.inner);
        return { ...inner, text: `(${inner.text})` };
      }
      case 'unary':
        return this.operator(expression, [expression.operand], type);
      case 'binary':
        if (expression.operator === '&&' || expression.operator === '||')
          return this.shortCircuit(expression);
        return this.operator(expression, [expression.left, expression.right], type);
      case 'index':
      case 'member':
        return this.partOfValue(expression);
      case 'call':
        return { type, ...this.call(expression, type) };
      default:
        return { text: this.textOf(expression), type };
    }
  }

  private withParts(expression: Expression, parts: Expression[], values: Value[]): string {
    const edits = parts.map((part, at) => ({ ...part, text: values[at]!.text }));
    return edited(this.context.shader.module.code, edits, expression);
  }

  private operator(
    expression: Expression & { operator: string },
    parts: Expression[],
    type?: DataType,
  ): Value {
    const types = parts.map((part) => this.dataTypeOf(part));
    const values = parts.map((part) => this.operandOf(expression.operator, part, types, type));
    const taken = types.find((each) => !each?.abstract) ?? type;
    const known = type && taken && values.every(isFollowedValue);
    return {
      text: this.withParts(expression, parts, values),
      type,
      terms: known ? operatorTerms(expression.operator, values, type, taken) : undefined,
    };
  }

  private shortCircuit({ operator, left, right }: Expression & { kind: 'binary' }): Value {
    const first = this.branch(left);
    const second = this.context.writer.optional(() => this.value(right));
    const settled: Term = { kind: 'constant', text: operator === '&&' ? '0' : '1' };
    const operands =
      second.terms && (operator === '&&' ? [settled, ...second.terms] : [...second.terms, settled]);
    return {
      text: `${first.text} ${operator} ${second.text}`,
      type: scalarType('bool'),
      terms: operands && [{ kind: 'choice', site: first.site, part: 0, operands }],
    };
  }

  /** A part of a value that lies in no variable, such as a call's result. */
  private partOfValue(expression: Expression & { kind: 'index' | 'member' }): Value {
    const varies = expression.kind === 'index' && !this.isConstant(expression.index);
    const base = this.operand(expression.base, expression.kind === 'index' || expression.member.length === 1);
    if (!base.type) {
      const parts = childrenOf(expression) as Expression[];
      return {
        text: this.withParts(expression, parts, [base, ...parts.slice(1).map((part) => this.value(part))]),
      };
    }
    const kept = varies && !this.isConstant(expression.base) ? this.kept(base, expression) : base;
    const [first] = varies ? (kept.terms ?? []) : [];
    const address = first?.kind === 'variable' ? first.address : undefined;
    const whole = wholeOf(this.textOf(expression.base), base.type, LOCAL_UNIT, { base: kept.text, address });
    const place = this.part(whole, expression);
    const value = this.context.accesses.read(place, expression);
    if (varies || !isFollowed(place.type)) return value;
    const terms = numbersOf(place).map(
      ({ offset }) => base.terms?.[(extentOf(place).offset + offset) / LOCAL_UNIT],
    );
    return { ...value, terms: base.terms && (terms as Term[]) };
  }

  private call(call: Call, type?: DataType): Value {
    const { shader, accesses, writer } = this.context;
    const { callee, args } = call;
    const { name } = callee;
    const declaration = declarationOf(shader.module, callee);
    if (declaration?.kind === 'function') return this.context.call(declaration, call);
    if (!declaration && BARRIERS.includes(name))
      return accesses.barrier(call, args[0] && this.place(args[0]));
    if (!declaration && name.startsWith('atomic'))
      return accesses.atomic(
        call,
        this.place(args[0]!)!,
        args.slice(1).map((argument) => this.value(argument)),
      );
    if (!declaration && name === 'select') return this.select(call, type);
    if (!declaration && /^(?:subgroup|quad)/.test(name) && type && args.length > 0)
      return this.subgroup(call, type);

    const constructs =
      !!declaration || isData(resolveType(shader, callee)) || /^(?:array|vec\d|mat\dx\d)$/.test(name);
    const values = args.map((argument) => {
      const own = this.dataTypeOf(argument);
      const once =
        !own ||
        !type ||
        (constructs
          ? args.length > 1 || scalarCount(own) === scalarCount(type)
          : isComponentwise(name, own, type));
      return this.operand(argument, once);
    });
    const text = this.withParts(call, args, values);
    if (name === 'textureStore') {
      const terms = values.flatMap((value) => value.terms ?? []);
      return { text: `{ ${text}; ${writer.mark(call, { kind: 'output', terms })} }` };
    }
    if (!isFollowed(type)) return { text };
    if (!constructs && RUN_TIME.test(name))
      return {
        text,
        terms: scalarsOf(LOCAL_UNIT, type).map(({ part }) => ({ kind: 'given', name: `${name}()${part}` })),
      };
    if (!values.every(isFollowedValue)) return { text };
    return { text, terms: constructs ? constructorTerms(values, type) : functionTerms(name, values, type) };
  }

  private select(call: Call, type?: DataType): Value {
    const [no, yes] = call.args.slice(0, 2).map((argument) => this.value(argument)) as [Value, Value];
    const condition = this.branch(call.args[2]!);
    const text = this.withParts(call, call.args, [no, yes, condition]);
    if (!type || !no.terms || !yes.terms) return { text };
    const terms = no.terms.map((term, at): Term => {
      const part = condition.type?.kind === 'vector' ? at : 0;
      return { kind: 'choice', site: condition.site, part, operands: [term, yes.terms![at]!] };
    });
    return { text, terms };
  }

  /** The thread that a shuffle reads is recorded by the same shuffle of the threads' ids. */
  private subgroup(call: Call, type: DataType): Value {
    const { writer } = this.context;
    const { name } = call.callee;
    const [value, lane] = call.args.map((argument) => this.value(argument)) as [Value, Value?];
    const fixed =
      call.args[1] && this.isConstant(call.args[1])
        ? constantScalars(this.context.shader, call.args[1])?.[0]
        : undefined;
    const gathers = gathersOf(name);
    const offered = value.type ?? type;
    const facts = { operation: name, gathers };
    const offer = writer.probe(
      call,
      { kind: 'warp', ...facts, terms: value.terms },
      scalarsOf(LOCAL_UNIT, offered),
      'probe_value',
    );
    const second = !lane ? '' : fixed === undefined ? ', probe_lane' : `, ${fixed}u`;
    const source = gathers === 'one' ? `${name}(probe_self${second})` : 'subgroupExclusiveAdd(1u)';
    const place =
      'vec3<u32>(subgroupMin(probe_self), probe_mask.x + 3u * probe_mask.y + 5u * probe_mask.z + 7u * probe_mask.w, probe_source)';
    const outcome = writer.probe(
      call,
      { kind: 'outcome', ...facts, of: offer.first },
      scalarsOf(LOCAL_UNIT, type),
      'probe_result',
      place,
    );
    const body = `${offer.text} let probe_result = ${name}(probe_value${second}); let probe_mask = subgroupBallot(true);
      let probe_source = ${source}; ${outcome.text} return probe_result;`;
    const varying = lane && fixed === undefined;
    const parameters = [`probe_value: ${typeName(offered)}`, ...(varying ? ['probe_lane: u32'] : [])];
    const helper = writer.declare('warp', parameters, type, body, '@diagnostic(off, subgroup_uniformity) ');
    return {
      text: `${helper}(${value.text}${varying ? `, u32(${lane.text})` : ''})`,
      terms: outcome.results,
    };
  }

  /** Statements that evaluate the indices of a place, and the place with their names as its indices. */
  settled(place: Place): { statements: string; place: Place } {
    let statements = '';
    const named = withIndices(
      place,
      (text) => {
        const name = this.context.writer.freshName('at');
        statements += `let ${name} = ${text}; `;
        return name;
      },
      place.taken,
    );
    return { statements, place: named };
  }
}
