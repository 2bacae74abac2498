import firstOffset from '../../../shaders/common/first-offset.wgsl?raw';
import limbs from '../../../shaders/common/limbs.wgsl?raw';
import extended from '../../../shaders/pi/extended.wgsl?raw';
import f32 from '../../../shaders/pi/f32.wgsl?raw';
import foldUnrolled from '../../../shaders/pi/fold-unrolled.wgsl?raw';
import eightExtended from '../../../shaders/pi/eight-extended.wgsl?raw';
import eightF32 from '../../../shaders/pi/eight-f32.wgsl?raw';
import secondStage from '../../../shaders/pi/second-stage.wgsl?raw';
import tuned from '../../../shaders/pi/tuned.wgsl?raw';
import twoStage from '../../../shaders/pi/two-stage.wgsl?raw';
import { formatCount } from '../../profile/format';
import type { ResultCheck, Note } from '../../profile/profile';
import type { Precision, WorkloadTarget } from '../../profile/request';
import type { Source } from '../../profile/source';
import { bytesOf } from '../../program/contents';
import type { Capabilities, ShaderPlan } from '../plan';
import { adaptThreads, blockOverrides, blocksOf, fittedBlocks, sizeOf, threadsOf } from '../shape';
import { blockFold, compose } from '../sources';
import { fromWords, LIMB_BITS } from '../words';
import type { Variant, Workload } from '../workload';
import { referenceOf } from './reference';

/** 2i + 1 must fit a u32. */
const MOST_STRIPS = 2 ** 31;

/** The area of a strip whose height is 1 in extended.wgsl's fixed point. */
function heightUnit(n: number): number {
  return 2 ** -61 / n;
}

interface Arithmetic {
  files: string[];
  /** The tuned variant's `eightStrips`. */
  eight: string;
  sumBytes: number;
  /** The areas that a buffer of sums stands for. */
  areas(bytes: ArrayBuffer, n: number): Float64Array;
  /** The most that rounding can explain, where a thread makes `additions` in a row. */
  tolerance(additions: number): number;
  digits: number;
}

const ARITHMETIC: Record<Precision, Arithmetic> = {
  f32: {
    files: [f32],
    eight: eightF32,
    sumBytes: 4,
    areas: (bytes) => Float64Array.from(new Float32Array(bytes)),
    // 32 roundings cover a strip's own arithmetic and both trees. Past 1e-3 it is no longer pi, whatever the cause.
    tolerance: (additions) => Math.min((32 + additions) * 2 ** -24 * Math.PI, 1e-3),
    digits: 9,
  },
  extended: {
    files: [extended, limbs],
    eight: eightExtended,
    sumBytes: 16,
    areas: (bytes, n) =>
      Float64Array.from({ length: bytes.byteLength / 16 }, (_, index) => {
        const heights = fromWords(new Uint32Array(bytes, index * 16, 4), LIMB_BITS);
        return Number(heights) * heightUnit(n);
      }),
    tolerance: () => 1e-12,
    digits: 16,
  },
};

function sourceOf(variant: string, precision: Precision, subgroups: boolean): Source {
  const fold =
    variant === 'unrolled-tail' ? [foldUnrolled, firstOffset] : blockFold(variant === 'tuned' && subgroups);
  const { files, eight } = ARITHMETIC[precision];
  return variant === 'tuned'
    ? compose(variant, tuned, eight, secondStage, ...fold, ...files)
    : compose(variant, twoStage, secondStage, ...fold, ...files);
}

/** `struct Params` of second-stage.wgsl. */
function paramsOf(n: number, blocks: number): Uint32Array<ArrayBuffer> {
  const halfWidth = 2n ** 95n / BigInt(n);
  const words = Uint32Array.of(
    n,
    blocks,
    0,
    0,
    ...[0n, 32n, 64n].map((at) => Number((halfWidth >> at) & 0xffffffffn)),
  );
  new Float32Array(words.buffer)[2] = 1 / n;
  return words;
}

function checkArea(area: number, reference: number, arithmetic: Arithmetic, additions: number): ResultCheck {
  const error = Math.abs(area - reference);
  const ok = error <= arithmetic.tolerance(additions);
  const drifted = !ok && arithmetic === ARITHMETIC.f32 && error <= additions * 2 ** -24 * Math.PI;
  return {
    ok,
    quantity: 'π',
    result: area.toPrecision(arithmetic.digits),
    reference: reference.toPrecision(15),
    error: Number.isFinite(error) ? error : undefined,
    reason: drifted
      ? `Each thread adds ${formatCount(additions)} terms in single precision, and its sum drifts. Use more threads, or extended precision.`
      : undefined,
  };
}

function plan(target: WorkloadTarget, variant: Variant, device: Capabilities): ShaderPlan {
  const notes: Note[] = [];
  const precision = target.precision ?? 'f32';
  const arithmetic = ARITHMETIC[precision];
  const n = sizeOf(target, variant, MOST_STRIPS);
  const threads = threadsOf(target, variant, device, notes);
  const blocks = blocksOf(target, variant, device) ?? fittedBlocks(n / (8 * threads), device);
  // A thread for each of the first stage's blocks, as far as a block can hold them.
  const wanted = Math.min(blocks, 1024);
  const secondThreads =
    variant.id === 'tuned'
      ? Math.min(wanted, device.maxThreads)
      : adaptThreads(wanted, device, notes, 'in its second stage');

  return {
    title: `pi · ${variant.id}${precision === 'extended' ? ' · extended' : ''}`,
    n,
    source: sourceOf(variant.id, precision, device.subgroups),
    buffers: [
      { name: 'params', byteLength: 32, contents: bytesOf(paramsOf(n, blocks)) },
      { name: 'blockSums', byteLength: blocks * arithmetic.sumBytes },
      { name: 'area', byteLength: arithmetic.sumBytes },
    ],
    passes: [
      { entry: 'sumStrips', blocks: [blocks, 1, 1], overrides: blockOverrides(threads, device) },
      { entry: 'sumBlocks', blocks: [1, 1, 1], overrides: blockOverrides(secondThreads, device) },
    ],
    outputs: ['area'],
    steps: precision === 'extended' ? 16 * n : n,
    notes,
    async inspect(read) {
      const [area] = arithmetic.areas(await read('area'), n);
      const partials = arithmetic.areas(await read('blockSums'), n);
      const reference = referenceOf(n);
      const additions = Math.ceil(n / (blocks * threads)) + Math.floor(blocks / secondThreads);
      const slots = precision === 'extended' ? { limbBits: LIMB_BITS, scale: heightUnit(n) } : undefined;
      const check = checkArea(area!, reference.area, arithmetic, additions);
      return {
        check,
        cpuNs: reference.cpuNs,
        combination: { by: 'second-pass', per: 'block', partials, total: check.result, slots },
      };
    },
  };
}

function variant(id: string, label: string, description: string): Variant {
  return {
    id,
    label,
    description,
    parameters: ['n', 'blocks', 'threads', 'precision'],
    defaults: id === 'tuned' ? { n: 1e6 } : { n: 1e6, blocks: 1024, threads: 256 },
    source: sourceOf(id, 'f32', true),
  };
}

export const pi: Workload = {
  id: 'pi',
  label: 'Pi',
  description:
    'Integrates 4 / (1 + x²) by the midpoint rule: a reduction in two kernels, limited by arithmetic.',
  sizeLabel: 'strips',
  variants: [
    variant(
      'two-stage',
      'Two stages',
      "Each block folds its threads' sums in a tree, and a second kernel folds the blocks' sums.",
    ),
    variant(
      'unrolled-tail',
      'Unrolled tail',
      'The last six stages of each tree are written out, with their barriers.',
    ),
    variant('tuned', 'Tuned', 'Each thread takes eight strips a turn, and subgroups replace the tree.'),
  ],
  ladder: { variants: ['two-stage', 'unrolled-tail', 'tuned'], n: { hardware: 2 ** 28, software: 1e6 } },
  plan,
};
