import bindings from '../../shaders/multiply/bindings.wgsl?raw';
import gridStride from '../../shaders/multiply/grid-stride.wgsl?raw';
import singleBlock from '../../shaders/multiply/single-block.wgsl?raw';
import singleThread from '../../shaders/multiply/single-thread.wgsl?raw';
import tuned from '../../shaders/multiply/tuned.wgsl?raw';
import type { Note } from '../profile/profile';
import type { WorkloadTarget } from '../profile/request';
import type { Inspection, ReadBuffer } from '../program/plan';
import type { Recipe } from '../program/program';
import { recipePieces } from '../program/recipes';
import { PieceTimer } from './cpu-timer';
import { ElementCheck } from './elements';
import { bindingsOf, paddedBytes, partsOf, PIECE, sizeParams, type Part } from './pieces';
import type { Capabilities, ShaderPlan } from './plan';
import { blockOverrides, blocksOf, fittedBlocks, sizeOf, threadsOf } from './shape';
import { inRows } from '../wgsl/rows';
import { compose } from './sources';
import { variantName, type Variant, type Workload } from './workload';

const MOST_ELEMENTS = 2 ** 30;

/** a[i] = b[i] = i + 1. */
function counting({ from, count }: Part): Recipe {
  return { kind: 'recipe', recipe: 'iota', first: from + 1, count, scalar: 'f32' };
}

function multiplyInto(c: Float32Array, a: Float32Array, b: Float32Array): void {
  for (let i = 0, n = a.length; i < n; i++) c[i] = a[i]! * b[i]!;
}

async function inspect(parts: Part[], read: ReadBuffer): Promise<Inspection> {
  const timer = new PieceTimer();
  const elements = new ElementCheck('c');
  for (const part of parts) {
    let offset = 0;
    for (const piece of recipePieces(counting(part), PIECE)) {
      const a = new Float32Array(piece.buffer, 0, piece.length);
      // Both are copies, so that their pages are mapped before the loop is timed.
      const [b, c] = [a.slice(), a.slice()];
      timer.time(multiplyInto, c, a, b);
      elements.compare(new Float32Array(await read(part.buffer('c'), offset, c.byteLength)), c);
      offset += c.byteLength;
    }
  }
  return { check: elements.check, cpuNs: timer.ns };
}

function plan(target: WorkloadTarget, variant: Variant, device: Capabilities): ShaderPlan {
  const notes: Note[] = [];
  const n = sizeOf(target, variant, MOST_ELEMENTS);
  const threads = threadsOf(target, variant, device, notes);
  const parts = partsOf(n, device);
  const fitted = ({ count }: Part): number => {
    const tiles = Math.ceil(count / (4 * threads));
    return device.software ? fittedBlocks(tiles, device) : tiles;
  };
  return {
    title: `multiply · ${variantName(variant)}`,
    n,
    source: variant.source,
    buffers: parts.flatMap((part) => [
      sizeParams(part.buffer('params'), part.count),
      ...['a', 'b'].map((name) => ({
        name: part.buffer(name),
        byteLength: paddedBytes(part.count),
        contents: counting(part),
      })),
      { name: part.buffer('c'), byteLength: paddedBytes(part.count) },
    ]),
    passes: parts.map((part) => ({
      entry: 'main',
      blocks: inRows(blocksOf(target, variant, device) ?? fitted(part), device),
      overrides: blockOverrides(threads, device),
      bindings: bindingsOf(part, ['params', 'a', 'b', 'c']),
    })),
    outputs: parts.map((part) => part.buffer('c')),
    bytes: 12 * n,
    steps: n,
    notes,
    inspect: (read) => inspect(parts, read),
  };
}

const n = 99_999;

const variants: Variant[] = [
  {
    id: 'single-thread',
    label: 'One thread',
    description: 'One thread multiplies every pair.',
    parameters: ['n'],
    defaults: { n, blocks: 1, threads: 1 },
    source: compose('single-thread', singleThread, bindings),
  },
  {
    id: 'single-block',
    label: 'One block',
    description: 'The threads of one block share the pairs, on one multiprocessor.',
    parameters: ['n', 'threads'],
    defaults: { n, blocks: 1, threads: 1024 },
    source: compose('single-block', singleBlock, bindings),
  },
  {
    id: 'grid-stride',
    label: 'Grid stride',
    description: 'Thousands of blocks share the pairs, over every multiprocessor.',
    parameters: ['n', 'blocks', 'threads'],
    defaults: { n, blocks: 5000, threads: 1024 },
    source: compose('grid-stride', gridStride, bindings),
  },
  {
    id: 'tuned',
    label: 'Tuned',
    description: 'Each load and store moves 16 bytes, and no block is launched without work.',
    parameters: ['n', 'blocks', 'threads'],
    defaults: { n },
    source: compose('tuned', tuned, bindings),
  },
];

export const multiply: Workload = {
  id: 'multiply',
  label: 'Multiply',
  description: 'Multiplies two arrays element by element: no reduction, only memory traffic.',
  sizeLabel: 'elements',
  variants,
  ladder: { variants: variants.map(({ id }) => id), n: { hardware: 2 ** 22, software: 2 ** 20 } },
  plan,
};
