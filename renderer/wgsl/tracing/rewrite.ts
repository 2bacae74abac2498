/**
 * Rewrites functions so that they call the recorder (see recorder.ts), and evaluate everything else as before:
 * once, and in the same order.
 *
 *     sum += x[i];    becomes    sum += array(x[hold(&h, u32(i))])[storage_read(site, h)];
 *     x[i] = v;       becomes    { h = u32(i); x[h] = v; storage_write(site, h); }
 *
 * WGSL has no comma operator and no generics. `array(e)[f()]`, where `f` returns 0, serves for both: whatever the
 * type of `e`, it calls `f` afterwards and keeps the value of `e`, and its uniformity too.
 */
import type { AccessSite } from '../../profile/trace';
import type { Specialised } from '../constants';
import { typeOf } from '../infer';
import {
  childrenOf,
  declarationOf,
  type Assignment,
  type Call,
  type Expression,
  type For,
  type FunctionDeclaration,
  type Node,
  type Variable,
} from '../syntax';
import { edited, lineFinder, type Edit, type Span } from '../text';
import { isData } from '../types';
import { Places, positionOf, type Address, type Place } from './places';
import type { Sites } from './sites';

/** A call, and a call to the recorder that must follow it. */
interface RecordedCall {
  text: string;
  after?: string;
}

const ATOMIC_KINDS: Record<string, AccessSite['kind']> = { atomicLoad: 'read', atomicStore: 'write' };
const OTHER_BARRIERS = ['storageBarrier', 'textureBarrier', 'workgroupUniformLoad'];

export class Rewriter {
  readonly #places: Places;
  readonly #lineOf: (offset: number) => number;
  /** The variables that the current function needs for holding indices. */
  #holders: string[] = [];

  /** `code` is the text to take unchanged parts from; its offsets are those of the shader's syntax tree. */
  constructor(
    readonly shader: Specialised,
    readonly code: string,
    readonly prefix: string,
    readonly sites: Sites,
  ) {
    this.#places = new Places(shader, sites.memories);
    this.#lineOf = lineFinder(code);
  }

  function(declaration: FunctionDeclaration): string {
    const { parameters, body } = declaration;
    const companions = parameters.flatMap((parameter, index) => {
      const companion = `${this.prefix}pointer${index}`;
      return this.#places.addParameter(parameter, companion) ? [`, ${companion}: vec2<u32>`] : [];
    });
    this.#holders = [];
    const statements = this.#render(body).slice(1);
    const holders = this.#holders.map((holder) => ` var ${holder}: u32;`).join('');
    const last = parameters.at(-1);
    const edits: Edit[] = [{ start: body.start, end: body.end, text: `{${holders}${statements}` }];
    if (last) edits.push({ start: last.end, end: last.end, text: companions.join('') });
    return edited(this.code, edits, declaration);
  }

  #render(node: Node): string {
    switch (node.kind) {
      case 'variable':
        return this.#variable(node);
      case 'assignment':
        return this.#assignment(node);
      case 'for':
        return this.#for(node);
      case 'invocation': {
        const { text, after } = this.#call(node.call);
        return after ? `{ ${text}; ${after}; }` : text;
      }
      case 'call':
      case 'name':
      case 'group':
      case 'unary':
      case 'index':
      case 'member':
        return this.#value(node).text;
      default:
        return this.#withChildren(node);
    }
  }

  #withChildren(node: Node): string {
    const edits = childrenOf(node).map((child) => ({ ...child, text: this.#render(child) }));
    return edited(this.code, edits, node);
  }

  #holder(): string {
    const holder = `${this.prefix}held${this.#holders.length}`;
    this.#holders.push(holder);
    return holder;
  }

  /** An expression whose value is used: a reference is read, and a pointer is passed on. */
  #value(expression: Expression): { text: string; pointer?: Place } {
    if (expression.kind === 'call') {
      const { text, after } = this.#call(expression);
      return { text: after ? `array(${text})[${after}]` : text };
    }
    const place = this.#places.find(expression, (index) => {
      const held = this.#holder();
      return { held, text: `${this.prefix}hold(&${held}, u32(${this.#render(index)}))` };
    });
    if (!place) return { text: this.#withChildren(expression) };
    if (place.form === 'pointer') return { text: place.text, pointer: place };
    return { text: `array(${place.text})[${this.#record(place, 'read', expression)}]` };
  }

  #record(address: Address, kind: AccessSite['kind'], { start }: Span): string {
    const site = this.sites.addAccess(address, kind, this.#lineOf(start));
    return `${this.prefix}${address.space}_${kind === 'read' ? 'read' : 'write'}(${site}, ${positionOf(address)})`;
  }

  #variable(variable: Variable): string {
    if (!variable.value) return this.#withChildren(variable);
    const { text, pointer } = this.#value(variable.value);
    if (pointer) this.#places.addPointer(variable, pointer);
    return edited(this.code, [{ ...variable.value, text }], variable);
  }

  #assignment(assignment: Assignment): string {
    const { target, operator, value } = assignment;
    const statements: string[] = [];
    const place = this.#places.find(target, (index) => {
      const held = this.#holder();
      statements.push(`${held} = u32(${this.#render(index)})`);
      return { held, text: held };
    });
    if (!place) return this.#withChildren(assignment);
    if (operator !== '=') statements.push(this.#record(place, 'read', target));
    statements.push(`${place.text} ${operator} ${value ? this.#render(value) : ''}`);
    return `{ ${statements.join('; ')}; ${this.#record(place, 'write', target)}; }`;
  }

  /** A header cannot hold a block, so a `for` whose header needs one is spelt out as a `loop`. */
  #for(statement: For): string {
    const [initializer = '', condition = 'true', update = '', body] = (
      ['initializer', 'condition', 'update', 'body'] as const
    ).map((part) => statement[part] && this.#render(statement[part]));
    if (!initializer.startsWith('{') && !update.startsWith('{')) {
      return `for (${initializer}; ${statement.condition ? condition : ''}; ${update}) ${body}`;
    }
    return `{ ${initializer}; loop { if !(${condition}) { break; } ${body} continuing { ${update}; } } }`;
  }

  #call(call: Call): RecordedCall {
    const { name, start, end } = call.callee;
    const values = call.args.map((argument) => this.#value(argument));
    const args = values.map(({ text }) => text);
    const textWith = (list: string[]): string => `${this.code.slice(start, end)}(${list.join(', ')})`;
    if (declarationOf(this.shader.module, call.callee)) {
      const companions = values.flatMap(({ pointer }) => (pointer ? [companionOf(pointer)] : []));
      return { text: textWith([...args, ...companions]) };
    }
    const barrier = (): string => `${this.prefix}barrier(${this.#lineOf(start)}u)`;
    if (name === 'workgroupBarrier') return { text: barrier() };
    // The load of `workgroupUniformLoad` is not recorded: it lies between barriers of its own, in no interval.
    if (OTHER_BARRIERS.includes(name)) return { text: textWith(args), after: barrier() };
    const pointer = values[0]?.pointer;
    if (pointer && name.startsWith('atomic')) {
      return { text: textWith(args), after: this.#record(pointer, ATOMIC_KINDS[name] ?? 'update', call) };
    }
    const step = /^(?:subgroup|quad)/.test(name) ? this.#addStep(call) : undefined;
    if (step === undefined) return { text: textWith(args) };
    const held = this.#holder();
    const operation = textWith(args.with(0, `${this.prefix}input${step}(&${held}, ${args[0]})`));
    return { text: `${this.prefix}output${step}(${operation}, ${held})` };
  }

  /** Nothing for an operation that has no argument, or whose types cannot be told. */
  #addStep(call: Call): number | undefined {
    const input = call.args[0] && typeOf(this.shader, call.args[0]);
    const output = typeOf(this.shader, call);
    if (!isData(input) || !isData(output)) return undefined;
    return this.sites.addStep({ operation: call.callee.name, line: this.#lineOf(call.start), input, output });
  }
}

/** The extra argument that tells a function where a pointer points. */
function companionOf(pointer: Address): string {
  const { memory } = pointer;
  return `vec2<u32>(${typeof memory === 'string' ? memory : `${memory.ordinal}u`}, ${positionOf(pointer)})`;
}
