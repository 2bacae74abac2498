import { badInput } from '../../profile/errors';
import type { Dim3 } from '../../profile/launch';
import type { Combination, Note } from '../../profile/profile';
import type { WorkloadTarget } from '../../profile/request';
import type { ReadBuffer } from '../../program/plan';
import { bindingsOf, paddedBytes, partsOf, sizeParams, type Part } from '../pieces';
import type { BufferPlan, Capabilities, ShaderPlan } from '../plan';
import { blockOverrides, blocksOf, fittedBlocks, threadsOf } from '../shape';
import { inRows } from '../../wgsl/rows';
import { variantName, type Workload } from '../workload';
import { LIMB_BITS, unsignedOf } from '../words';
import { inputOf } from './input';
import { checkSum, referenceOf } from './reference';
import { tunedSource, VARIANTS, type SumVariant } from './variants';

/** Where the result lies on the device, and how it is read. */
interface Result {
  buffers: BufferPlan[];
  read(read: ReadBuffer): Promise<Combination>;
  accumulator?: ShaderPlan['accumulator'];
}

const atomicTotal: Result = {
  buffers: [{ name: 'total', byteLength: 16 }],
  accumulator: { name: 'total', decode: unsignedOf },
  async read(read) {
    const total = String(unsignedOf(await read('total')));
    return {
      by: 'atomic',
      per: 'block',
      partials: new Float64Array(),
      total,
      slots: { limbBits: LIMB_BITS, scale: 1 },
    };
  },
};

function threadSums(parts: Part[], threads: number, bytes: number): Result {
  const buffers = parts.map((part) => ({ name: part.buffer('sums'), byteLength: threads * bytes }));
  return {
    buffers,
    async read(read) {
      const sums: bigint[] = [];
      for (const { name } of buffers) {
        const words = await read(name);
        for (let t = 0; t < threads; t++) sums.push(unsignedOf(words.slice(t * bytes, (t + 1) * bytes)));
      }
      const total = String(sums.reduce((a, b) => a + b));
      return { by: 'cpu', per: 'thread', partials: Float64Array.from(sums, Number), total };
    },
  };
}

function gridFor(tiles: number, target: WorkloadTarget, variant: SumVariant, device: Capabilities): Dim3 {
  const blocks = blocksOf(target, variant, device);
  if (blocks !== undefined) return [blocks, 1, 1];
  if (!variant.parameters.includes('blocks')) return inRows(tiles, device);
  const leastIterations = variant.id === 'tuned' ? 1 : 8;
  return [fittedBlocks(tiles / leastIterations, device), 1, 1];
}

function plan(target: WorkloadTarget, variant: SumVariant, device: Capabilities): ShaderPlan {
  if (variant.needsSubgroups && !device.subgroups) {
    throw badInput(
      'This device has no subgroups. Choose many-per-thread, or tuned, which works without them.',
    );
  }
  const notes: Note[] = [];
  const input = inputOf(target, variant, notes);
  // Narrower blocks spread a small input over more of the card.
  const threads = threadsOf(target, variant, device, notes, input.n <= 2 ** 21 ? 128 : 256);
  const parts = partsOf(input.n, device);
  const tile = threads * variant.valuesPerIteration;
  const tilesIn = (part: Part): number => Math.ceil(part.count / tile);
  const mayCarry = input.largest ** 2 * input.n >= 2 ** 32;
  const passes = parts.map((part) => ({
    entry: 'main',
    blocks: gridFor(tilesIn(part), target, variant, device),
    overrides: { ...blockOverrides(threads, device), MAY_CARRY: Number(mayCarry) },
    bindings: bindingsOf(part, ['params', 'values', 'sums']),
  }));
  // The first part is the largest, and its first block takes the most tiles.
  const mostInBlock = Math.min(input.n, Math.ceil(tilesIn(parts[0]!) / passes[0]!.blocks[0]) * tile);
  const narrow = input.largest ** 2 * mostInBlock < 2 ** 32;
  const result = variant.threadSumBytes ? threadSums(parts, threads, variant.threadSumBytes) : atomicTotal;

  return {
    title: `sum-of-squares · ${variantName(variant)}`,
    n: input.n,
    source: variant.id === 'tuned' ? tunedSource(narrow, device.subgroups) : variant.source,
    buffers: [
      ...parts.flatMap((part) => [
        sizeParams(part.buffer('params'), part.count),
        {
          name: part.buffer('values'),
          byteLength: paddedBytes(part.count),
          contents: input.contents(part),
        },
      ]),
      ...result.buffers,
    ],
    passes,
    outputs: result.buffers.map(({ name }) => name),
    bytes: 4 * input.n,
    steps: input.n,
    notes,
    accumulator: result.accumulator,
    async inspect(read) {
      const combination = await result.read(read);
      const { sum, cpuNs } = referenceOf(input);
      return { check: checkSum(BigInt(combination.total), sum, input), cpuNs, combination };
    },
  };
}

export const sumOfSquares: Workload = {
  id: 'sum-of-squares',
  label: 'Sum of squares',
  description: 'Squares whole numbers and adds them up: a reduction, limited by memory.',
  sizeLabel: 'values',
  variants: VARIANTS,
  ladder: { variants: VARIANTS.map(({ id }) => id), n: { hardware: 2 ** 24, software: 2 ** 17 } },
  plan,
};
