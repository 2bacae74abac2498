import code from '../../shaders/uneven.wgsl?raw';
import type { Note } from '../profile/profile';
import type { WorkloadTarget } from '../profile/request';
import type { Inspection } from '../program/plan';
import { PieceTimer } from './cpu-timer';
import { ElementCheck } from './elements';
import { sizeParams } from './pieces';
import type { Capabilities, ShaderPlan } from './plan';
import { blockOverrides, blocksOf, sizeOf, threadsOf } from './shape';
import type { Variant, Workload } from './workload';

const MOST_STEPS = 2 ** 28;

/** The CPU repeats every step up to this many. Beyond it, it jumps ahead, and so has no time to report. */
const MOST_CPU_STEPS = 2 ** 28;

function unitsOf(block: number): number {
  return 1 + (block % 8);
}

function advance(seed: number, steps: number): number {
  let state = seed | 0;
  for (let i = 0; i < steps; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
  }
  return state;
}

/** A xorshift step is linear over bits, so any number of steps is a 32 × 32 bit matrix: a column a bit. */
function jump(columns: number[], state: number): number {
  return columns.reduce((sum, column, bit) => ((state >>> bit) & 1 ? sum ^ column : sum), 0);
}

function jumpOf(steps: number): number[] {
  if (steps === 1) return Array.from({ length: 32 }, (_, bit) => advance(1 << bit, 1));
  const half = jumpOf(steps >>> 1);
  return half.map((column) => advance(jump(half, column), steps & 1));
}

function inspect(states: Int32Array, n: number, threads: number, steps: number): Inspection {
  const elements = new ElementCheck('states');
  const timer = steps <= MOST_CPU_STEPS ? new PieceTimer() : undefined;
  const jumps = timer ? [] : Array.from({ length: 8 }, (_, block) => jumpOf(unitsOf(block) * n));
  const expected = new Int32Array(threads);
  for (let first = 0, block = 0; first < states.length; first += threads, block++) {
    const fill = (): void => {
      for (let t = 0; t < threads; t++) {
        expected[t] = timer
          ? advance(first + t + 1, unitsOf(block) * n)
          : jump(jumps[block % 8]!, first + t + 1);
      }
    };
    if (timer) timer.time(fill);
    else fill();
    elements.compare(states.subarray(first, first + threads), expected);
  }
  return { check: elements.check, cpuNs: timer?.ns };
}

function plan(target: WorkloadTarget, variant: Variant, device: Capabilities): ShaderPlan {
  const notes: Note[] = [];
  const n = sizeOf(target, variant, MOST_STEPS);
  const threads = threadsOf(target, variant, device, notes);
  const blocks = blocksOf(target, variant, device)!;
  let steps = 0;
  for (let block = 0; block < blocks; block++) steps += unitsOf(block) * n * threads;
  return {
    title: 'uneven',
    n,
    source: variant.source,
    buffers: [sizeParams('params', n), { name: 'states', byteLength: 4 * blocks * threads }],
    passes: [{ entry: 'main', blocks: [blocks, 1, 1], overrides: blockOverrides(threads, device) }],
    outputs: ['states'],
    steps,
    notes,
    inspect: async (read) => inspect(new Int32Array(await read('states')), n, threads, steps),
  };
}

export const uneven: Workload = {
  id: 'uneven',
  label: 'Uneven',
  description:
    'Gives block b 1 + b mod 8 units of arithmetic: a test of the clocks, and a lesson in load balance.',
  sizeLabel: 'steps a unit',
  variants: [
    {
      // Its only variant bears the default's name, so that `--variant` can be left out as for any workload.
      id: 'tuned',
      label: '1 to 8 units',
      description: 'The kernel lasts as long as its slowest block, however soon the others end.',
      parameters: ['n', 'blocks', 'threads'],
      defaults: { n: 1024, blocks: 32, threads: 32 },
      source: { name: 'uneven.wgsl', code },
    },
  ],
  plan,
};
