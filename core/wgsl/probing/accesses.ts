/**
 * Reads and writes of variables, with their probes. An access to memory becomes a call of a function of its own, which
 * takes the indices, so that each is evaluated once:
 *
 *     x[i] += v;    becomes    { let k = u32(i); write1(k, read0(k) + v); }
 *
 * One of the thread's own variables is read with no probe, unless its index varies.
 */
import type { Site, Term } from '../../profile/sites';
import { DISCARDED, probeName } from '../../program/probes';
import type { Call, Node } from '../syntax';
import type { Span } from '../text';
import { firstScalar, scalarType, typeName, type DataType } from '../types';
import type { Idioms } from './idioms';
import { bitsOf, endsStage, fromBits, type MemoryVariable, type ScalarPart } from './memory';
import {
  extentOf,
  indicesOf,
  nameOf,
  numbersOf,
  outerReferenceTo,
  probePlaceOf,
  referenceTo,
  valueTypeOf,
  vectorPartOf,
  withIndices,
  type Place,
} from './places';
import { isFollowed, NO_PLACE, type SiteFacts, type SiteWriter, type Value } from './sites';

/** What an atomic function leaves, as WGSL over what it found and its operand. */
const UPDATES: Record<string, string> = {
  add: 'probe_before + probe_value',
  sub: 'probe_before - probe_value',
  max: 'max(probe_before, probe_value)',
  min: 'min(probe_before, probe_value)',
  and: 'probe_before & probe_value',
  or: 'probe_before | probe_value',
  xor: 'probe_before ^ probe_value',
  exchange: 'probe_value',
};

/** The result of `atomicCompareExchangeWeak` has a type that cannot be spelt, so these stand in for it. */
export const EXCHANGE_RESULTS = ['i32', 'u32']
  .map((scalar) => `struct probe_exchanged_${scalar} { old_value: ${scalar}, exchanged: bool }`)
  .join('\n');

const ZERO: Term = { kind: 'constant', text: '0' };

function scalarsAt(place: Place): ScalarPart[] {
  return isFollowed(place.type) ? numbersOf(place) : [];
}

function isReplaceable(type: DataType): boolean {
  return (type.kind === 'scalar' || type.kind === 'vector') && firstScalar(type).scalar !== 'bool';
}

export class Accesses {
  constructor(
    private readonly writer: SiteWriter,
    private readonly memories: MemoryVariable[],
    private readonly idioms: Idioms,
  ) {}

  /** The place with its indices as parameters, and the facts that its site has of it. */
  private parametrised(given: Place): { place: Place; parameters: string[]; facts: Partial<Site> } {
    const place = withIndices(given, (_, at) => `probe_index${at}`);
    const { byteLength } = extentOf(place);
    return {
      place,
      parameters: indicesOf(place).map((name) => `${name}: u32`),
      facts: { variable: this.memories.indexOf(place.memory!), byteLength, indices: place.indices },
    };
  }

  private probe(at: Span, facts: SiteFacts, place: Place, where: string): ReturnType<SiteWriter['probe']> {
    const probed = this.writer.probe(at, facts, scalarsAt(place), 'probe_value', where);
    for (let site = probed.first; site < this.writer.sites.length; site++)
      this.writer.places.set(site, place);
    return probed;
  }

  /** WGSL for `probe_value` as the site's probe replaces it. */
  private replaced(site: number, place: Place): string {
    const parts = numbersOf(place).map(({ type, part }) =>
      fromBits(type, `probe_loaded${site}(${bitsOf(type, `probe_value${part}`)})`),
    );
    return `${typeName(valueTypeOf(place))}(${parts.join(', ')})`;
  }

  read(place: Place, node: Node): Value {
    if (place.memory) return this.load(place, node, {}, (reference) => `let probe_value = ${reference};`);
    const type = valueTypeOf(place);
    if (indicesOf(place).length > 0) return this.indexed(place, node);
    const first = (place.address ?? 0) + extentOf(place).offset;
    const terms = scalarsAt(place).map(({ type: scalar, offset, part }): Term =>
      place.address === undefined
        ? { kind: 'given', name: nameOf(place) + part }
        : { kind: 'variable', type: scalar, address: first + offset },
    );
    return { text: referenceTo(place), type, terms: isFollowed(type) ? terms : undefined };
  }

  /** `loading` gives the statements that load `probe_value` from a reference, and `after` any that follow the probe. */
  private load(
    given: Place,
    node: Node,
    more: Partial<Site>,
    loading: (reference: string) => string,
    after = (): string => '',
  ): Value {
    const { place, parameters, facts } = this.parametrised(given);
    const type = valueTypeOf(place);
    const plain = !more.atomic && !more.ordered;
    const discardedIf = plain ? this.idioms.discardedIf.get(node) : undefined;
    const replaceable = plain && isReplaceable(type);
    const where = probePlaceOf(place, '0u', discardedIf && `${DISCARDED}u * u32(probe_discarded)`);
    const loaded = loading(outerReferenceTo(place));
    const site = { kind: 'read', ...facts, ...more, replaceable, discardable: !!discardedIf } as const;
    const { text, first, results } = this.probe(node, site, place, where);
    const body = `${loaded} ${text} ${after()} return ${replaceable ? this.replaced(first, place) : 'probe_value'};`;
    const name = this.writer.declare(
      'read',
      [...parameters, ...(discardedIf ? ['probe_discarded: bool'] : [])],
      type,
      body,
    );
    const args = [...indicesOf(given), ...(discardedIf ? [discardedIf] : [])];
    return { text: `${name}(${args.join(', ')})`, type, terms: isFollowed(type) ? results : undefined };
  }

  /**
   * Keeps the indices of a place that is no memory in private variables, as the `live` place evaluates them. The
   * `held` one names those variables.
   */
  hold(place: Place): { live: Place; held: Place } {
    const names = indicesOf(place).map(() => this.writer.freshName('held'));
    const live = withIndices(
      place,
      (text, at) => {
        this.writer.declarations.push(`var<private> ${names[at]}: u32;`);
        return this.writer.passed({ text }, scalarType('u32'), `${names[at]} = probe_value;`);
      },
      place.taken,
    );
    return { live, held: withIndices(place, (_, at) => names[at]!, place.taken) };
  }

  private localFacts(place: Place): Partial<Site> {
    const { offset, byteLength } = extentOf(place);
    if (indicesOf(place).length === 0) return { address: place.address! + offset, byteLength };
    const { name, address, path, unit, indices } = place;
    const whole = extentOf({ ...place, path: [], swizzle: undefined, type: path[0]!.within, unit });
    return { address, byteLength, indices, indexed: { name, byteLength: whole.byteLength } };
  }

  private indexed(given: Place, node: Node): Value {
    const { live, held } = this.hold(given);
    const type = valueTypeOf(given);
    const discardedIf = this.idioms.discardedIf.get(node);
    const replaceable = isReplaceable(type);
    const where = probePlaceOf(held, '0u', discardedIf && `${DISCARDED}u * u32(probe_discarded)`);
    const terms =
      given.address === undefined
        ? scalarsAt(given).map(({ part }): Term => ({ kind: 'given', name: nameOf(given) + part }))
        : undefined;
    const site = {
      kind: 'get',
      ...this.localFacts(held),
      terms,
      replaceable,
      discardable: !!discardedIf,
    } as const;
    const { text, first, results } = this.probe(node, site, held, where);
    const parameters = [`probe_value: ${typeName(type)}`, ...(discardedIf ? ['probe_discarded: bool'] : [])];
    const name = this.writer.declare(
      'get',
      parameters,
      type,
      `${text} return ${replaceable ? this.replaced(first, held) : 'probe_value'};`,
    );
    return {
      text: `${name}(${referenceTo(live)}${discardedIf ? `, ${discardedIf}` : ''})`,
      type,
      terms: isFollowed(type) ? results : undefined,
    };
  }

  /** The statements that record a definition of one of the thread's own variables, whose value is named `value`. */
  define(place: Place, terms: Term[] | undefined, value: string, at: Span): string {
    const named = place.name ? { name: nameOf(place), typeName: typeName(valueTypeOf(place)) } : {};
    const facts = { kind: 'set', ...this.localFacts(place), ...named, terms } as const;
    const { text, first } = this.writer.probe(
      at,
      facts,
      scalarsAt(place),
      value,
      facts.indexed ? probePlaceOf(place) : NO_PLACE,
    );
    for (let site = first; facts.indexed && site < this.writer.sites.length; site++)
      this.writer.places.set(site, place);
    return text;
  }

  /** The same for a variable that starts as zeros. */
  clear(place: Place, at: Span): string {
    const scalars = scalarsAt(place);
    if (scalars.length > 0 && scalars.length <= 4)
      return this.define(
        place,
        scalars.map(() => ZERO),
        place.base,
        at,
      );
    return this.writer.mark(at, { kind: 'set', ...this.localFacts(place), name: place.name, terms: [ZERO] });
  }

  /** The statements that store a value. The place's indices must be names, unless it is memory. */
  write(given: Place, value: Value, at: Span, more: Partial<Site> = {}): string {
    const type = typeName(valueTypeOf(given));
    if (!given.memory) {
      const name = this.writer.freshName('value');
      // Without its type, a literal would become an i32 or an f32.
      const typed = given.type.kind === 'struct' ? name : `${name}: ${type}`;
      return `let ${typed} = ${value.text}; ${this.define(given, value.terms, name, at)} ${referenceTo(given)} = ${name};`;
    }
    const { place, parameters, facts } = this.parametrised(given);
    const vector = vectorPartOf(place);
    const site = {
      kind: 'write',
      ...facts,
      ...more,
      terms: value.terms,
      vectorBytes: vector?.bytes,
    } as const;
    const { text } = this.probe(at, site, place, probePlaceOf(place, vector?.offset));
    const reference = outerReferenceTo(place);
    const store = more.atomic ? `atomicStore(&${reference}, probe_value);` : `${reference} = probe_value;`;
    const name = this.writer.declare(
      'write',
      [...parameters, `probe_value: ${type}`],
      undefined,
      `${text} ${store}`,
    );
    return `${name}(${[...indicesOf(given), value.text].join(', ')});`;
  }

  /** A call of an atomic function, whose arguments after the pointer are `operands`. */
  atomic(call: Call, given: Place, operands: Value[]): Value {
    const { name } = call.callee;
    const more = { atomic: true, ...(this.idioms.splitUpdates.has(call) && { split: true }) };
    if (name === 'atomicLoad')
      return this.load(given, call, more, (reference) => `let probe_value = atomicLoad(&${reference});`);
    if (name === 'atomicStore') return { text: this.write(given, operands[0]!, call, more).slice(0, -1) };

    const { writer } = this;
    const { place, parameters, facts } = this.parametrised(given);
    const { scalar } = firstScalar(place.type);
    const compares = operands.length === 2;
    const operation = compares ? 'compare-exchange' : name.slice('atomic'.length).toLowerCase();
    const addend = this.idioms.addends.get(call);
    const number = { type: scalar, offset: 0 };
    const terms = operands.toReversed().map((each) => each.terms?.[0] ?? { kind: 'given' as const, name });
    const known = {
      ...facts,
      ...more,
      operation,
      terms,
      unused: this.idioms.unused.has(call),
      addsFloats: !!addend,
    };
    const site = writer.add(call, { kind: 'update', ...known }, [
      number,
      ...(addend ? [{ type: 'f32' as const, offset: 0 }] : []),
    ]);
    writer.places.set(site, place);
    const outcome = writer.add(call, { kind: 'outcome', of: site, atomic: true }, [
      number,
      number,
      ...(compares ? [{ type: 'bool' as const, offset: 0 }] : []),
    ]);

    const pointer = `&${outerReferenceTo(place)}`;
    const bits = (text: string): string => bitsOf(scalar, text);
    const type: DataType = compares
      ? { kind: 'struct', name: `probe_exchanged_${scalar}`, members: [], size: 0, align: 1 }
      : scalarType(scalar);
    const update = compares
      ? `let probe_result = ${name}(${pointer}, probe_expected, probe_value); let probe_before = probe_result.old_value; let probe_done = probe_result.exchanged;`
      : `let probe_before = ${name}(${pointer}, probe_value); let probe_done = true;`;
    const after =
      UPDATES[operation] ?? `probe_before ^ (${scalar}(probe_done) * (probe_before ^ probe_value))`;
    const body = `${probeName(site)}(${probePlaceOf(place)}, vec4<u32>(${bits('probe_value')}, ${addend ? bitsOf('f32', 'probe_addend') : '0u'}, 0u, 0u));
      ${update} ${probeName(outcome)}(${NO_PLACE}, vec4<u32>(${bits('probe_before')}, ${bits(after)}, u32(probe_done), 0u));
      return ${compares ? `${typeName(type)}(probe_before, probe_done)` : 'probe_before'};`;
    const declared = [
      ...(compares ? [`probe_expected: ${scalar}`] : []),
      `probe_value: ${scalar}`,
      ...(addend ? ['probe_addend: f32'] : []),
    ];
    const args = [...indicesOf(given), ...operands.map(({ text }) => text), ...(addend ? [addend] : [])];
    return {
      text: `${writer.declare('update', [...parameters, ...declared], type, body)}(${args.join(', ')})`,
      terms: (compares ? [0, 2] : [0]).map((part) => ({ kind: 'result', site: outcome, part })),
    };
  }

  /** A call of a barrier, or of `workgroupUniformLoad`, which loads from `place`. */
  barrier(call: Call, place?: Place): Value {
    const { name } = call.callee;
    const { writer } = this;
    const orders = name === 'storageBarrier' ? 'storage' : 'workgroup';
    const ends = endsStage(name, this.memories);
    const arrival = writer.mark(call, { kind: ends ? 'barrier' : 'fence', operation: name, orders });
    const passage = ends ? `probe_barrier(${orders === 'workgroup'}, ${orders === 'storage'});` : '';
    if (!place)
      return { text: `${writer.declare('barrier', [], undefined, `${arrival} ${name}(); ${passage}`)}()` };
    const loading = (reference: string): string => `${arrival} let probe_value = ${name}(&${reference});`;
    // The read must be in the record before the barrier's passage is.
    return this.load(
      place,
      call,
      { ordered: true },
      loading,
      () => `${writer.mark(call, { kind: 'flush' })} ${passage}`,
    );
  }
}
