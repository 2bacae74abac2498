/** The probed form of a WGSL kernel while it is being made: its sites, its variables' addresses, and its own functions. */
import { badInput } from '../../profile/errors';
import { formatCount } from '../../profile/format';
import type { Site, Term } from '../../profile/sites';
import type { SourcePlace } from '../../profile/source';
import { MOST_SITES, probeName, SlotCounter, type LocalVariable } from '../../program/probes';
import type { Span } from '../text';
import { scalarCount, typeName, type DataType } from '../types';
import { bitsOf, LOCAL_UNIT, sizeOf, type ScalarPart } from './memory';
import { wholeOf, type Place } from './places';

/** A value of more numbers than this is not followed. */
const MOST_NUMBERS = 64;

export const NO_PLACE = 'vec3<u32>()';

/** A rewritten expression, with a term for each of its numbers where they can be followed. */
export interface Value {
  text: string;
  type?: DataType;
  terms?: Term[];
}

export type SiteFacts = Omit<Site, 'slot' | 'line' | 'numbers'>;

export function isFollowed(type: DataType | undefined): type is DataType {
  return type !== undefined && scalarCount(type) <= MOST_NUMBERS;
}

export class SiteWriter {
  readonly sites: Site[] = [];
  readonly locals: LocalVariable[] = [];
  /** What each site with a place touches. */
  readonly places = new Map<number, Place>();
  /** The functions and variables that the form adds to the module. */
  readonly declarations: string[] = [];
  /** The site of the loop that is being written. */
  loop?: number;
  private readonly slots = new SlotCounter();
  private peak = 0;
  private names = 0;

  constructor(readonly placeAt: (offset: number) => SourcePlace) {}

  freshName(word: string): string {
    return `probe_${word}${this.names++}`;
  }

  /** Sites must be added in the order in which a thread reaches them. */
  add(at: Span, facts: SiteFacts, numbers: Site['numbers'] = []): number {
    if (this.sites.length === MOST_SITES)
      throw badInput(
        `With its calls written out, the kernel has more than the ${formatCount(MOST_SITES)} steps that can be followed.`,
      );
    const site = {
      ...this.placeAt(at.start),
      ...facts,
      numbers,
      ...(this.loop !== undefined && { loop: this.loop }),
    };
    this.sites.push({ ...site, ...this.slots.next(site) });
    this.peak = Math.max(this.peak, this.slots.depth);
    return this.sites.length - 1;
  }

  /** Writes code that a thread may skip, or leave at any point. */
  optional<Result>(write: () => Result): Result {
    const outer = this.peak;
    this.peak = this.slots.depth;
    const result = write();
    this.slots.depth = this.peak;
    this.peak = Math.max(outer, this.peak);
    return result;
  }

  /** Threads come here from anywhere earlier in the code that `optional` is writing, as they do by `continue`. */
  rejoin(): void {
    this.slots.depth = this.peak;
  }

  /** A site with no value, and the statement that calls its probe. */
  mark(at: Span, facts: SiteFacts): string {
    return `${probeName(this.add(at, facts))}(${NO_PLACE}, vec4<u32>());`;
  }

  /**
   * The sites for the scalars of the value named `value`, four to each, and the statements that call their probes.
   * `results` are the terms that stand for those scalars afterwards.
   */
  probe(
    at: Span,
    facts: SiteFacts,
    scalars: ScalarPart[],
    value: string,
    place = NO_PLACE,
  ): { text: string; first: number; results: Term[] } {
    const first = this.sites.length;
    const calls = Array.from({ length: Math.max(1, Math.ceil(scalars.length / 4)) }, (_, index) => {
      const own = scalars.slice(4 * index, 4 * index + 4);
      const terms = scalars.length > 0 ? facts.terms?.slice(4 * index, 4 * index + 4) : facts.terms;
      const numbers = own.map(({ type, offset, part }) => ({
        type,
        offset,
        ...(facts.name && part && { part }),
      }));
      const site = this.add(at, { ...facts, terms, ...(index > 0 && { continues: true }) }, numbers);
      const words = [0, 1, 2, 3].map((word) =>
        own[word] ? bitsOf(own[word].type, value + own[word].part) : '0u',
      );
      return `${probeName(site)}(${place}, vec4<u32>(${words.join(', ')}));`;
    });
    const results = scalars.map((_, part): Term => ({
      kind: 'result',
      site: first + (part >> 2),
      part: part % 4,
    }));
    return { text: calls.join(' '), first, results };
  }

  /** Gives one of the thread's own variables its addresses. */
  local(name: string, type: DataType, more?: Partial<Place>): Place {
    const last = this.locals.at(-1);
    const offset = last ? last.offset + last.byteLength : 0;
    this.locals.push({ name, offset, byteLength: sizeOf(LOCAL_UNIT, type) });
    return wholeOf(name, type, LOCAL_UNIT, { address: offset, ...more });
  }

  /** Declares a function, and gives its name. `parameters` are written as WGSL declares them. */
  declare(
    word: string,
    parameters: string[],
    result: DataType | undefined,
    body: string,
    attributes = '',
  ): string {
    const name = this.freshName(word);
    this.declarations.push(
      `${attributes}fn ${name}(${parameters.join(', ')})${result ? ` -> ${typeName(result)}` : ''} { ${body} }`,
    );
    return name;
  }

  /**
   * WGSL has no comma operator, so a value is probed by passing it through a function. That keeps its uniformity.
   * `statements` see it as `probe_value`.
   */
  passed({ text }: Value, type: DataType, statements: string): string {
    return `${this.declare('pass', [`probe_value: ${typeName(type)}`], type, `${statements} return probe_value;`)}(${text})`;
  }
}
