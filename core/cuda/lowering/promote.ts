/**
 * Turns local variables from memory into SSA values, as LLVM's SROA does. A variable qualifies where it is only loaded
 * and stored, at constant offsets. Promoting one may free another whose address it held, so this repeats.
 */
import { CodeBuilder } from './builder';
import {
  applyReplacements,
  constant,
  integerOfSize,
  isLeaf,
  newValue,
  resolved,
  sizeOf,
  valuesOf,
  type Region,
  type SsaBlock,
  type SsaGraph,
  type SsaType,
  type SsaValue,
} from './graph';
import { simplify } from './simplify';

/** Bytes of a variable that are always accessed together, with their value at the end of each block. */
interface Piece {
  type: SsaType;
  name: string;
  latest: Map<SsaBlock, SsaValue>;
}

interface SlotAccess {
  value: SsaValue;
  start: number;
  type: SsaType;
}

/** The local variable that a pointer is a constant distance into. */
export function slotOf(pointer: SsaValue): { region: Region; offset: number } | undefined {
  if (pointer.region?.space === 'local') return { region: pointer.region, offset: 0 };
  const [base, bytes] = pointer.args;
  if (pointer.op !== 'offset' || bytes!.op !== 'constant') return undefined;
  const slot = slotOf(base!);
  return slot && { region: slot.region, offset: slot.offset + Number(BigInt.asIntN(32, bytes!.bits!)) };
}

function promotable(graph: SsaGraph): Map<Region, SlotAccess[]> {
  const accesses = new Map<Region, SlotAccess[]>();
  const pinned = new Set<Region>();
  for (const value of valuesOf(graph)) {
    value.args.forEach((arg, index) => {
      const slot = slotOf(arg);
      if (!slot || slotOf(value) || value.op === 'probe') return;
      const { region, offset: start } = slot;
      if (index > 0 || (value.op !== 'load' && value.op !== 'store')) return void pinned.add(region);
      if (!accesses.has(region)) accesses.set(region, []);
      accesses.get(region)!.push({ value, start, type: (value.args[1] ?? value).type });
    });
  }
  for (const region of pinned) accesses.delete(region);
  return accesses;
}

/** Finds the pieces that each access covers. Where accesses of several sizes overlap, the pieces are the smallest. */
function cut(region: Region, accesses: SlotAccess[], covered: Map<SsaValue, Piece[]>): void {
  const groups: SlotAccess[][] = [];
  let end = -Infinity;
  for (const access of accesses.sort((a, b) => a.start - b.start)) {
    if (access.start >= end) groups.push([]);
    groups.at(-1)!.push(access);
    end = Math.max(end, access.start + sizeOf(access.type));
  }
  for (const group of groups) {
    const first = group[0]!.start;
    const all = group.reduce((bits, { start, type }) => bits | (start - first) | sizeOf(type), 0);
    const size = all & -all;
    const whole = group.filter(({ type }) => sizeOf(type) === size).map(({ type }) => type);
    const pieceType = whole.includes('f32') ? 'f32' : whole[0] === 'i1' ? 'i1' : integerOfSize(size);
    const pieces: Piece[] = [];
    for (const { value, start, type } of group) {
      const indexes = Array.from({ length: sizeOf(type) / size }, (_, i) => (start - first) / size + i);
      const piece = (): Piece => ({ type: pieceType, name: region.name, latest: new Map() });
      covered.set(
        value,
        indexes.map((index) => (pieces[index] ??= piece())),
      );
    }
  }
}

function isChoiceOfSlots({ op, args }: SsaValue): boolean {
  return op === 'select' && args.slice(1).every((arg) => slotOf(arg) ?? isChoiceOfSlots(arg));
}

/** `std::min` and its like give a reference to one of two variables. Loading both lets them be promoted. */
function loadBeforeChoosing(block: SsaBlock): void {
  const builder = new CodeBuilder();
  for (const value of block.code) {
    const load = (pointer: SsaValue): SsaValue => {
      if (pointer.op !== 'select') return builder.add('load', value.type, [pointer]);
      return builder.pure('select', value.type, [pointer.args[0]!, ...pointer.args.slice(1).map(load)]);
    };
    builder.place = value.place;
    if (value.op === 'load' && isChoiceOfSlots(value.args[0]!)) value.replacement = load(value.args[0]!);
    else builder.code.push(value);
  }
  block.code = builder.code;
}

function promoteOnce(graph: SsaGraph): boolean {
  const covered = new Map<SsaValue, Piece[]>();
  const variables = promotable(graph);
  for (const [region, accesses] of variables) {
    cut(region, accesses, covered);
    for (const { value, start } of accesses) if (value.site) value.site.local ??= { region, offset: start };
  }

  // A piece's value on entering a block is first a phi. Most are trivial, and `simplify` removes those.
  const unfinished: [SsaValue, Piece, SsaBlock][] = [];
  const read = (piece: Piece, block: SsaBlock): SsaValue => {
    while (!piece.latest.has(block) && block.predecessors.length === 1) block = block.predecessors[0]!;
    if (!piece.latest.has(block) && block.predecessors.length === 0) return constant(piece.type, 0);
    if (!piece.latest.has(block)) {
      const phi = newValue('phi', piece.type, [], { name: piece.name });
      block.phis.push(phi);
      piece.latest.set(block, phi);
      unfinished.push([phi, piece, block]);
    }
    return piece.latest.get(block)!;
  };

  for (const block of graph) {
    const builder = new CodeBuilder();
    for (const value of block.code) {
      const pieces = covered.get(value);
      builder.place = value.place;
      if (!pieces) builder.code.push(value);
      else if (value.op === 'load') {
        value.replacement = builder.join(
          pieces.map((piece) => read(piece, block)),
          value.type,
        );
      } else {
        const stored = resolved(value.args[1]!);
        if (!isLeaf(stored)) stored.name ??= pieces[0]!.name;
        const parts = pieces.length === 1 ? [stored] : builder.split(stored, sizeOf(pieces[0]!.type));
        pieces.forEach((piece, i) => piece.latest.set(block, builder.convert(parts[i]!, piece.type)));
      }
    }
    block.code = builder.code;
  }
  // An array's iterator goes on to what is added meanwhile.
  for (const [phi, piece, block] of unfinished)
    phi.args = block.predecessors.map((from) => read(piece, from));
  applyReplacements(graph);
  return variables.size > 0;
}

export function promote(graph: SsaGraph): SsaGraph {
  do {
    graph = simplify(graph);
    if (!valuesOf(graph).some(isChoiceOfSlots)) continue;
    graph.forEach(loadBeforeChoosing);
    applyReplacements(graph);
    graph = simplify(graph);
  } while (promoteOnce(graph));
  return graph;
}
