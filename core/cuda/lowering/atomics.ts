/** CUDA's atomics on WGSL's, which are for 32-bit integers alone. Each gives the bits that were there before. */
import type { NumberType } from '../../program/probes';
import { LOCK_COUNT, RESERVED } from '../abi';
import type { AtomicOperation, MemorySpace, SsaValue } from './graph';
import { filled, type KernelMemory } from './memory';

export interface AtomicKind {
  operation: AtomicOperation;
  number: NumberType;
  /** A 64-bit addition whose result may be torn, as nothing reads it. `probed` still gives its high word. */
  unlocked?: 'plain' | 'probed';
  /** The device's subgroups have at most 32 lanes. */
  subgroups: boolean;
}

const NATIVE: Partial<Record<AtomicOperation, string>> = {
  ...{ add: 'atomicAdd', subtract: 'atomicSub', exchange: 'atomicExchange' },
  ...{ and: 'atomicAnd', or: 'atomicOr', xor: 'atomicXor', min: 'atomicMin', max: 'atomicMax' },
};

/** 64-bit integer atomics need no lock where all are additions whose results go unused. */
export function needsLocks(values: SsaValue[]): boolean {
  const used = new Set(values.flatMap(({ args }) => args));
  return values.some(
    (value) => /[iu]64/.test(value.number ?? '') && (value.atomic !== 'add' || used.has(value)),
  );
}

/** A template of the old bits and the operands, for what an atomic leaves. */
export function atomicResult({ operation, number }: AtomicKind): string {
  const wide = number.endsWith('64');
  const less = wide ? `${number}_lt($1, $0)` : `(${number}($1) < ${number}($0))`;
  const sums: Partial<Record<NumberType, string>> = {
    f16: 'f16_fadd($0, $1)',
    bf16: 'bf16_fadd($0, $1)',
    f32: 'bitcast<u32>(bitcast<f32>($0) + bitcast<f32>($1))',
    f64: 'f64_add($0, $1)',
  };
  return {
    add: sums[number] ?? (wide ? 'i64_add($0, $1)' : '$0 + $1'),
    subtract: '$0 - $1',
    exchange: '$1',
    and: '$0 & $1',
    or: '$0 | $1',
    xor: '$0 ^ $1',
    min: `select($0, $1, ${less})`,
    max: `select($1, $0, ${less})`,
    increment: 'select(0u, $0 + 1u, ($0 < $1))',
    decrement: 'select($1, $0 - 1u, ($0 - 1u < $1))',
    'compare-exchange': 'select($0, $2, all($0 == $1))',
  }[operation];
}

/** Without a pause, each retry that succeeds waits behind those of every other thread, which all fail. */
const BACK_OFF = `// Waits for a time that doubles with each try, and gives 0 in a way that no compiler foresees.
fn back_off(tries: u32, seed: u32) -> u32 {
  var state = seed | 1u;
  for (var left = (1u << min(tries, 17u)) >> 3u; left > 0u; left--) {
    state ^= state << 13u;
    state ^= state >> 17u;
    state ^= state << 5u;
  }
  return u32(state == 0u);
}`;

/** A term of 0 that waits. One block's threads are too few to need it. */
function pause(memory: KernelMemory, space: MemorySpace): string {
  return space === 'heap' ? ` + ${memory.declare(BACK_OFF)}(tries, index)` : '';
}

function retried(memory: KernelMemory, space: MemorySpace, name: string, kind: AtomicKind): string {
  return `fn ${name}(index: u32, operand: u32) -> u32 {
  var old: u32;
  for (var tries = 0u; ; tries++) {
    old = atomicLoad(&${memory.cell(space, `index${pause(memory, space)}`)});
    let next = ${filled(atomicResult(kind), 'old', 'operand')};
    if next == old { break; }
    if atomicCompareExchangeWeak(&${memory.cell(space, 'index')}, old, next).exchanged { break; }
  }
  return old;
}`;
}

/** On 16 bits of a word, which begin at bit `shift`. */
function retriedOnHalf(memory: KernelMemory, space: MemorySpace, name: string, kind: AtomicKind): string {
  return `fn ${name}(index: u32, shift: u32, operand: u32, value: u32) -> u32 {
  var old: u32;
  for (var tries = 0u; ; tries++) {
    let whole = atomicLoad(&${memory.cell(space, `index${pause(memory, space)}`)});
    old = extractBits(whole, shift, 16u);
    let next = insertBits(whole, ${filled(atomicResult(kind), 'old', 'operand', 'value')}, shift, 16u);
    if next == whole { break; }
    if atomicCompareExchangeWeak(&${memory.cell(space, 'index')}, whole, next).exchanged { break; }
  }
  return old;
}`;
}

/** Lanes that add to one float take their turns in registers, which rounds as separate additions do, and swap once. */
function addedTogether(memory: KernelMemory, space: MemorySpace, name: string, alone: string): string {
  return `fn ${name}_together(index: u32, operand: u32) -> u32 {
  if !subgroupAll(index == subgroupBroadcastFirst(index)) { return ${alone}(index, operand); }
  let lanes = subgroupBallot(true).x;
  let rank = subgroupExclusiveAdd(1u);
  var before: u32;
  for (var tries = 0u; ; tries++) {
    let old = subgroupBroadcastFirst(atomicLoad(&${memory.cell(space, `index${pause(memory, space)}`)}));
    var total = old;
    for (var left = lanes; left != 0u; left &= left - 1u) {
      if countOneBits(lanes ^ left) == rank { before = total; }
      total = bitcast<u32>(bitcast<f32>(total) + bitcast<f32>(subgroupShuffle(operand, firstTrailingBit(left))));
    }
    var done = total == old;
    if rank == 0u && !done { done = atomicCompareExchangeWeak(&${memory.cell(space, 'index')}, old, total).exchanged; }
    if subgroupAny(done) { break; }
  }
  return before;
}`;
}

function swapped(memory: KernelMemory, space: MemorySpace, name: string): string {
  return `fn ${name}(index: u32, expected: u32, value: u32) -> u32 {
  loop {
    let result = atomicCompareExchangeWeak(&${memory.cell(space, 'index')}, expected, value);
    if result.exchanged || result.old_value != expected { return result.old_value; }
  }
}`;
}

function carried(memory: KernelMemory, space: MemorySpace, name: string, probed: boolean): string {
  const addHigh = `atomicAdd(&${memory.cell(space, 'index + 1u')}, high)`;
  return `fn ${name}(index: u32, operand: vec2u) -> vec2u {
  let low = atomicAdd(&${memory.cell(space, 'index')}, operand.x);
  let high = operand.y + u32(low + operand.x < low);
  ${probed ? `return vec2u(low, ${addHigh});` : `if high != 0u { ${addHigh}; }\n  return vec2u(low, 0u);`}
}`;
}

/** The holder releases the lock within the same turn of the loop, so lanes in lockstep cannot starve it. */
function locked(memory: KernelMemory, space: MemorySpace, name: string, kind: AtomicKind): string {
  const lock =
    space === 'heap'
      ? `heap[${RESERVED.locks / 4}u + index / 2u % ${LOCK_COUNT}u]`
      : memory.declare('var<workgroup> shared_lock: atomic<u32>;');
  if (space === 'shared') memory.scratchBytes = 16;
  const [low, high] = [memory.cell(space, 'index'), memory.cell(space, 'index + 1u')];
  const swaps = kind.operation === 'compare-exchange';
  return `fn ${name}(index: u32, operand: vec2u${swaps ? ', value: vec2u' : ''}) -> vec2u {
  var old: vec2u;
  var done = false;
  for (var tries = 0u; !done; tries++) {
    if (atomicOr(&${lock}, 1u${pause(memory, space)}) & 1u) == 0u {
      old = vec2u(atomicOr(&${low}, 0u), atomicOr(&${high}, 0u));
      let next = ${filled(atomicResult(kind), 'old', 'operand', 'value')};
      // The release depends on both stores, which keeps it after them.
      let changed = vec2u(atomicExchange(&${low}, next.x), atomicExchange(&${high}, next.y)) ^ old;
      atomicExchange(&${lock}, (changed.x | changed.y) << 1u);
      done = true;
    }
  }
  return old;
}`;
}

/** A template of the word's index and the operands' bits. One on 16 bits takes their place in the word first. */
export function atomicTemplate(memory: KernelMemory, space: MemorySpace, kind: AtomicKind): string {
  const { operation, number, unlocked } = kind;
  const name = `${space}_${operation.replace('-', '_')}_${number}`;
  const call = (text: string): string =>
    `${memory.declare(text)}($0, $1${operation === 'compare-exchange' ? ', $2' : ''})`;
  if (number.endsWith('16'))
    return `${memory.declare(retriedOnHalf(memory, space, name, kind))}($0, $1, $2, ${operation === 'add' ? '0u' : '$3'})`;
  if (unlocked) return call(carried(memory, space, name, unlocked === 'probed'));
  if (number.endsWith('64')) return call(locked(memory, space, name, kind));
  if (operation === 'compare-exchange') return call(swapped(memory, space, name));
  const isFloatSum = number === 'f32' && operation === 'add';
  const isSignedBound = number === 'i32' && (operation === 'min' || operation === 'max');
  if (operation in NATIVE && !isFloatSum && !isSignedBound)
    return `${NATIVE[operation]}(&${memory.cell(space, '$0')}, $1)`;
  const alone = retried(memory, space, name, kind);
  const together = isFloatSum && kind.subgroups && space === 'heap';
  return call(together ? addedTogether(memory, space, name, memory.declare(alone)) : alone);
}
