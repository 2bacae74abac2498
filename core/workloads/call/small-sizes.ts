/**
 * Sizes with which any function can be tried. Nothing says which buffer a count belongs to, so every count is alike,
 * and each buffer has room for them all multiplied: a guess must not cause an error of its own.
 */
import { evaluate } from '../../options';
import { Failure } from '../../profile/errors';
import { volume } from '../../profile/launch';
import type { BufferOption, KernelOptions } from '../../profile/request';
import { isFloat } from '../../profile/sites';
import type { Argument, Callable } from '../../program/callable';

/** The value of each count, by how many integers the function takes. */
const SIDES = [64, 64, 32, 16, 8];
/** An element may stand for several numbers, as a pixel does. */
const CHANNELS = 4;
/** Past this, one count is not taken for the side of a square. */
const MOST_SIDE = 256;
const MOST_ROOM = 2 ** 24;
/** Digits are easy to read in a picture, and safe as indexes. Neighbouring inputs get different ones. */
const DIGITS = ['glibc', 'msvc'] as const;
const TENSOR_SHAPE = '32x32';
/** For each thread: enough for two doubles. */
const SHARED_BYTES = 16;

const isCount = (each: Argument): boolean =>
  each.kind === 'value' && each.type !== 'bool' && !isFloat(each.type);

function valueOr(text: string, otherwise: number): number {
  try {
    return Math.max(1, Math.ceil(evaluate(text)));
  } catch (error) {
    if (error instanceof Failure) return otherwise;
    throw error;
  }
}

/** `--n` also sets a parameter of that name. */
export function withSize({ arguments: all }: Callable, options: KernelOptions, n?: number): KernelOptions {
  const { set = [] } = options;
  const isOpen =
    all.some(({ name, kind }) => name === 'n' && kind === 'value') && set.every(({ name }) => name !== 'n');
  return n !== undefined && isOpen ? { ...options, set: [{ name: 'n', value: `${n}` }, ...set] } : options;
}

/** The options, with whatever they leave out. */
export function withSmallSizes(callable: Callable, given: KernelOptions, n?: number): KernelOptions {
  const [{ arguments: all, block }, options] = [callable, withSize(callable, given, n)];
  const counts = all.filter(isCount);
  const [across = 0, down = 1] = block?.threads ?? [];
  const fitsGrid = block && (down > 1 || counts.length === 1);
  const side = fitsGrid ? 2 * across : SIDES[Math.min(counts.length, SIDES.length - 1)]!;
  const set = all
    .filter(({ kind }) => kind === 'value')
    .map(
      (each) =>
        options.set?.find(({ name }) => name === each.name) ?? {
          name: each.name,
          value: isCount(each) ? `${side}` : '1',
        },
    );
  const sides = set
    .filter(({ name }) => counts.some((each) => each.name === name))
    .map(({ value }) => valueOr(value, side))
    .sort((a, b) => b - a);
  const [largest = side] = sides;
  const product = sides.length > 1 ? sides.slice(0, 4).reduce((a, b) => a * b) : largest;
  const square = largest <= MOST_SIDE ? largest ** 2 : 0;
  const needed = Math.max(square, CHANNELS * product, block ? 4 * CHANNELS * volume(block.threads) : 0);
  const room = Math.max(largest, Math.min(MOST_ROOM, needed));
  // Where the inputs are marked const, the others are outputs, which may be added to.
  const hasInputs = all.some((each) => each.kind === 'buffer' && !each.writable);
  const buffers = all.flatMap((each, at): BufferOption[] => {
    if (each.kind !== 'buffer' && each.kind !== 'tensor') return [];
    const own = options.buffers?.find(({ name }) => name === each.name);
    const count = each.kind === 'tensor' ? TENSOR_SHAPE : `${room}`;
    if (own) return ['file' in own || own.count.trim() ? own : { ...own, count }];
    const isOutput = each.kind === 'buffer' && each.writable && hasInputs;
    return [{ name: each.name, count, fill: isOutput ? 'zeros' : DIGITS[at % 2]! }];
  });
  if (!block) return { ...options, set, buffers };
  return {
    ...options,
    set,
    buffers,
    blocks: options.blocks ?? (down > 1 ? '2x2' : '2'),
    threads: options.threads ?? (down > 1 ? `${across}x${down}` : `${across}`),
    shared: options.shared ?? (block.dynamicShared ? `${SHARED_BYTES * volume(block.threads)}` : undefined),
  };
}
