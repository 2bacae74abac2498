/** Finds what each pointer may point into, and computes the index of the word that it points to. */
import { DEVICE_BIT, LOCAL_BASE, SHARED_BASE } from '../abi';
import { CodeBuilder } from './builder';
import {
  isLeaf,
  keyOf,
  newValue,
  valuesOf,
  word,
  type MemorySpace,
  type Region,
  type SsaBlock,
  type SsaGraph,
  type SsaValue,
} from './graph';

export function isAccess({ op }: SsaValue): boolean {
  return op === 'load' || op === 'store' || op === 'atomic';
}

/** The pointers that a value is chosen from or offset from. */
function sourcesOf({ op, args }: SsaValue): SsaValue[] {
  return op === 'offset' ? args.slice(0, 1) : op === 'select' ? args.slice(1) : op === 'phi' ? args : [];
}

export function rootsOf(pointer: SsaValue): SsaValue[] {
  const seen = new Set([pointer]);
  for (const value of seen) for (const source of sourcesOf(value)) seen.add(source);
  return [...seen].filter((value) => sourcesOf(value).length === 0);
}

/** The one variable that a pointer is derived from. */
export function regionOf(pointer: SsaValue): Region | undefined {
  const [first, ...others] = rootsOf(pointer).filter(({ op }) => op !== 'constant');
  return others.every(({ region }) => region === first!.region) ? first?.region : undefined;
}

export type SpaceFinder = (pointer: SsaValue) => MemorySpace[];

/** A pointer that was loaded or computed may point into the heap, or wherever a stored or computed one did. */
export function spaceFinder(graph: SsaGraph): SpaceFinder {
  const escaped = new Set<MemorySpace>(['heap']);
  for (const value of valuesOf(graph)) {
    if ((value.type === 'i1' && value.op !== 'atomic') || value.op === 'probe') continue;
    const used = value.args.slice(isAccess(value) ? 1 : 0).filter((arg) => !sourcesOf(value).includes(arg));
    for (const { region } of used.flatMap(rootsOf)) if (region) escaped.add(region.space);
  }
  return (pointer) => {
    const spaces = rootsOf(pointer).flatMap(({ op, region, bits }): MemorySpace[] => {
      if (op === 'constant') return bits ? ['heap'] : [];
      return region ? [region.space] : op === 'argument' ? ['heap'] : [...escaped];
    });
    return spaces.length > 0 ? [...new Set(spaces)] : ['heap'];
  };
}

/** A count of bytes as a count of words, where it is plainly a whole one. */
function inWords(code: CodeBuilder, bytes: SsaValue): SsaValue | undefined {
  if (bytes.op === 'constant') return bytes.bits! % 4n === 0n ? code.binary('ashr', bytes, 2) : undefined;
  const factor = bytes.op === 'mul' && bytes.args[1]!.op === 'constant' && inWords(code, bytes.args[1]!);
  return factor ? code.binary('mul', bytes.args[0]!, factor) : undefined;
}

function wordAt(code: CodeBuilder, pointer: SsaValue, space: MemorySpace): SsaValue {
  if (space === 'heap') return code.binary('lshr', code.binary('and', pointer, DEVICE_BIT - 1), 2);
  return code.binary('ashr', code.binary('sub', pointer, space === 'shared' ? SHARED_BASE : LOCAL_BASE), 2);
}

/**
 * Makes values that shadow a pointer through its offsets, selects and phis, each beside the one that it shadows. A loop
 * over an array then counts in words, and the pointer's own arithmetic falls unused.
 */
export class PointerShadows {
  private readonly made = new Map<string, SsaValue>();
  private readonly following = new Map<SsaValue, SsaValue[]>();
  private readonly opening: SsaValue[] = [];
  private readonly blockOfPhi: Map<SsaValue, SsaBlock>;

  constructor(private readonly graph: SsaGraph) {
    this.blockOfPhi = new Map(graph.flatMap((block) => block.phis.map((phi) => [phi, block] as const)));
  }

  /** The index of its word in a space's array. */
  word(pointer: SsaValue, space: MemorySpace): SsaValue {
    return this.shadow(space, pointer, (code, value) => {
      const words = value.op === 'offset' && inWords(code, value.args[1]!);
      return words ? code.binary('add', this.word(value.args[0]!, space), words) : wordAt(code, value, space);
    });
  }

  /** The pointer that it was derived from by indexing. */
  origin(pointer: SsaValue): SsaValue {
    return this.shadow('origin', pointer, (_, value) =>
      value.op === 'offset' ? this.origin(value.args[0]!) : value,
    );
  }

  private shadow(
    kind: string,
    pointer: SsaValue,
    make: (code: CodeBuilder, value: SsaValue) => SsaValue,
  ): SsaValue {
    const key = `${kind} ${keyOf(pointer)}`;
    if (this.made.has(key)) return this.made.get(key)!;
    if (pointer.op === 'phi') {
      const phi = newValue('phi', 'i32', [], { name: pointer.name });
      this.made.set(key, phi);
      this.blockOfPhi.get(pointer)!.phis.push(phi);
      phi.args = pointer.args.map((arg) => this.shadow(kind, arg, make));
      return phi;
    }
    if (!isLeaf(pointer) && !this.following.has(pointer)) this.following.set(pointer, []);
    const code = new CodeBuilder(this.following.get(pointer) ?? this.opening);
    code.place = pointer.place;
    const choices =
      pointer.op === 'select' ? sourcesOf(pointer).map((arg) => this.shadow(kind, arg, make)) : [];
    const placed = pointer.region ? word(pointer.region.address!) : pointer;
    const shadow =
      choices.length > 0 ? code.pure('select', 'i32', [pointer.args[0]!, ...choices]) : make(code, placed);
    this.made.set(key, shadow);
    return shadow;
  }

  /** Puts what has been made into the blocks. */
  insert(): void {
    for (const block of this.graph)
      block.code = block.code.flatMap((value) => [value, ...(this.following.get(value) ?? [])]);
    this.graph[0]!.code.unshift(...this.opening);
  }
}
