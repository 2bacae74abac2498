/** What a profile keeps of a user's buffers after a run, and whether they hold what is expected. */
import { badInput } from '../../profile/errors';
import { countOf, formatCount } from '../../profile/format';
import { numberAt } from '../../profile/numbers';
import type { BufferContents, ResultCheck, Note } from '../../profile/profile';
import type { DataFile, KernelOptions } from '../../profile/request';
import { isFloat, type SlotType } from '../../profile/sites';
import type { Inspection, ReadBuffer } from '../../program/plan';
import { contentsOf, KEPT_SLOTS } from '../../wgsl/buffer-contents';
import { forEachSlot, formatSlot } from '../../wgsl/slots';
import { describeLayout, scalarCount, type BufferType } from '../../wgsl/types';
import { matchingElements } from '../elements';
import type { SizedBuffer } from './buffers';
import { readContents } from './files';

export const DEFAULT_TOLERANCE = 1e-5;

export interface InspectedBuffer extends SizedBuffer {
  /** Where it begins among the program's resources. The host's own memory has no such place. */
  at?: { resource: number; offset: number };
  /** Its pointer, in a CUDA program. */
  address?: number;
}

export interface Expectation {
  name: string;
  /** The file or function that gives it. */
  from: string;
  type: BufferType;
  bytes: Uint8Array<ArrayBuffer>;
}

export function expectationOf({ declared, type }: SizedBuffer, file: DataFile, notes: Note[]): Expectation {
  const read = readContents(declared, file, notes);
  const [found, wanted] = [scalarCount(read.type), scalarCount(type)];
  if (found !== wanted) {
    throw badInput(
      `${file.name} holds ${countOf(found, 'value')}, but the buffer ${declared.name} holds ` +
        `${formatCount(wanted)}. Expect one value for each.`,
    );
  }
  return { ...read, name: declared.name, from: file.name };
}

/**
 * A value near zero, among others of both signs, is what is left of larger terms, and has their rounding errors. This
 * gives the size of those terms: the mean size of the floats, up to 1. It is 0 where all have one sign.
 */
function cancelledSize(type: BufferType, values: DataView): number {
  let [above, below, count] = [0, 0, 0];
  forEachSlot(type, type.size, (offset, scalar) => {
    const value = isFloat(scalar) ? numberAt(values, offset, scalar) : NaN;
    if (!Number.isFinite(value)) return;
    if (value < 0) below -= value;
    else above += value;
    count++;
  });
  return above > 0 && below > 0 ? Math.min((above + below) / count, 1) : 0;
}

function isClose(actual: number, expected: number, tolerance: number, leastSize: number): boolean {
  if (!Number.isFinite(expected)) return Object.is(actual, expected);
  // No error is small beside 0, so there the tolerance is absolute.
  const size = expected === 0 ? 1 : Math.max(Math.abs(expected), leastSize);
  return Math.abs(actual - expected) <= tolerance * size;
}

/** With every digit of a 64-bit integer. */
function exactAt(view: DataView, offset: number, scalar: SlotType): number | bigint {
  if (scalar === 'i64') return view.getBigInt64(offset, true);
  return scalar === 'u64' ? view.getBigUint64(offset, true) : numberAt(view, offset, scalar);
}

const spelt = (value: number | bigint): string =>
  typeof value === 'number' ? formatSlot(value) : `${value}`;

async function checkExpectations(
  buffers: InspectedBuffer[],
  expectations: Expectation[],
  given: number | undefined,
  read: ReadBuffer,
): Promise<ResultCheck> {
  const tolerance = given ?? DEFAULT_TOLERANCE;
  let [seen, matching] = [0, 0];
  let first: Pick<ResultCheck, 'reason' | 'wrong'> | undefined;
  for (const { name, from, type, bytes } of expectations) {
    const buffer = buffers.find(({ declared }) => declared.name === name);
    seen += scalarCount(type);
    // What a function returns has the size and type that it chose.
    if (!buffer || describeLayout(buffer.type) !== describeLayout(type)) {
      const own = buffer ? describeLayout(buffer.type) : 'missing';
      first ??= { reason: `${name} is ${own}, but ${from} has ${describeLayout(type)}.` };
      continue;
    }
    const gpu = new DataView(await read(name));
    const file = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    // Finding it takes a pass over the buffer, so it waits for a value that needs it.
    let leastSize = given === undefined ? undefined : 0;
    const agrees = (actual: number, wanted: number): boolean =>
      isClose(actual, wanted, tolerance, 0) ||
      isClose(actual, wanted, tolerance, (leastSize ??= cancelledSize(type, file)));
    let slot = 0;
    forEachSlot(type, type.size, (offset, scalar) => {
      const [actual, wanted] = [exactAt(gpu, offset, scalar), exactAt(file, offset, scalar)];
      if (isFloat(scalar) ? agrees(Number(actual), Number(wanted)) : actual === wanted) matching++;
      else if (!first) {
        const wrong = {
          name: `${name}[${slot}]`,
          type: scalar,
          value: spelt(actual),
          expected: spelt(wanted),
        };
        const { at } = buffer;
        first = {
          reason:
            `${wrong.name} is ${wrong.value}, but ${from} has ${wrong.expected}` +
            (isFloat(scalar) ? `, and the tolerance is ${tolerance}.` : '.'),
          wrong: at && { ...wrong, resource: at.resource, offset: at.offset + offset },
        };
      }
      slot++;
    });
  }
  return matchingElements(matching, seen, first ?? {});
}

export async function inspectBuffers(
  buffers: InspectedBuffer[],
  expectations: Expectation[],
  { print = [], tolerance, timingOnly }: KernelOptions & { timingOnly?: boolean },
  read: ReadBuffer,
): Promise<Inspection> {
  const most = timingOnly ? KEPT_SLOTS.timingOnly : KEPT_SLOTS.full;
  const kept: BufferContents[] = [];
  for (const { declared, type, shape, address } of buffers) {
    const { name } = declared;
    const byteLength = Math.ceil(type.size / 4) * 4;
    const contents = await contentsOf(name, type, most, (length) =>
      read(name, 0, Math.min(length, byteLength)),
    );
    const wanted = expectations.find((each) => each.name === name && each.type.size === type.size);
    const expected =
      wanted && (await contentsOf(name, type, most, async (end) => wanted.bytes.slice(0, end).buffer));
    kept.push({
      ...contents,
      printed: print.includes(name),
      ...(shape && shape.length > 1 && { shape }),
      ...(expected && { expected: expected.values }),
      ...(address && { address }),
    });
  }
  if (expectations.length === 0) return { buffers: kept };
  return { buffers: kept, check: await checkExpectations(buffers, expectations, tolerance, read) };
}
