/** A call's arguments as the bytes that its `main` takes, and its results from those that it gives. See `cuda/calls/main.ts`. */
import { isNpy, readNpy } from '../../data/npy';
import { located } from '../../data/located';
import { evaluate, evaluateDimensions, type Scope } from '../../options';
import { badInput } from '../../profile/errors';
import { setNumber } from '../../profile/numbers';
import type { Note } from '../../profile/profile';
import { TENSOR_TYPES, type BufferOption, type KernelOptions, type TensorType } from '../../profile/request';
import { SLOT_BYTES, type SlotType } from '../../profile/sites';
import type { Argument, Callable } from '../../program/callable';
import { withLength } from '../../wgsl/slots';
import { scalarCount, sequenceType, type BufferType } from '../../wgsl/types';
import { contentBytes, refuseOwnType, startOf } from '../custom/buffers';
import type { DeclaredBuffer } from '../custom/files';
import type { InspectedBuffer } from '../custom/inspect';
import { checked, nextValue } from '../custom/settings';
import type { Capabilities } from '../plan';
import { isBuffer, resultName } from './choice';

type Bytes = Uint8Array<ArrayBuffer>;

/** Torch's types, with the numbers that its `ScalarType` gives them. */
const TORCH_TYPES = {
  float32: ['f32', 6],
  float16: ['f16', 5],
  bfloat16: ['bf16', 15],
  float64: ['f64', 7],
  int32: ['i32', 3],
  int64: ['i64', 4],
  int16: ['i16', 2],
  int8: ['i8', 1],
  uint8: ['u8', 0],
  bool: ['u8', 11],
} as const satisfies Record<TensorType, [SlotType, number]>;

export type HeldBuffer = InspectedBuffer & { bytes: Bytes };

export interface BoundArguments {
  pieces: Bytes[];
  buffers: HeldBuffer[];
  scope: Scope;
}

const words = (...values: number[]): Bytes => new Uint8Array(BigInt64Array.from(values, BigInt).buffer);

export function joined(pieces: Uint8Array[]): Bytes {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  pieces.reduce((at, piece) => (whole.set(piece, at), at + piece.length), 0);
  return whole;
}

/** A `bool` of C++ is a byte. */
function scalarOf(type: SlotType): BufferType {
  const scalar = type === 'bool' ? 'u8' : type;
  return { kind: 'scalar', scalar, atomic: false, size: SLOT_BYTES[scalar], align: 1 };
}

function arrayOf(name: string, typeText: string, element: BufferType): DeclaredBuffer {
  return { name, typeText, type: sequenceType('array', element, 0) };
}

function tensorTypeOf(option: BufferOption | undefined): TensorType {
  if (!option || !('file' in option)) return option?.type ?? 'float32';
  const { name, bytes } = option.file;
  if (!isNpy(bytes)) return 'float32';
  const { type, isBoolean } = located(
    () => name,
    () => readNpy(bytes),
  );
  const found = isBoolean ? 'bool' : TENSOR_TYPES.find((each) => TORCH_TYPES[each][0] === type);
  if (found) return found;
  throw badInput(
    `${name} holds ${type}, which no tensor does. Save it as one of ${TENSOR_TYPES.join(', ')}.`,
  );
}

export function declaredBuffer(argument: Argument, option?: BufferOption): DeclaredBuffer {
  const { name, typeText } = argument;
  if (argument.kind !== 'buffer')
    return arrayOf(name, typeText, scalarOf(TORCH_TYPES[tensorTypeOf(option)][0]));
  const { name: struct, numbers, byteLength: size } = argument.element;
  const members = numbers.map(({ type, offset, part = '' }) => ({
    name: part,
    type: scalarOf(type),
    offset,
  }));
  const isOne = members.length === 1 && members[0]!.type.size === size;
  return arrayOf(
    name,
    typeText,
    isOne ? members[0]!.type : { kind: 'struct', name: struct, members, size, align: 1 },
  );
}

/** The values of `--set`, each of which may be arithmetic over `n` and the others. */
export function valuesOf(
  { arguments: all }: Callable,
  { set = [] }: KernelOptions,
  n?: number,
): Map<string, number | bigint> {
  const values = new Map<string, number | bigint>(n === undefined ? [] : [['n', n]]);
  for (let pending = set; pending.length > 0;) {
    const [setting, value] = nextValue(pending, scopeOf(values));
    const { type } = all.find(({ name }) => name === setting.name) as Argument & { kind: 'value' };
    // A double has too few digits for a 64-bit seed or mask.
    const isLong = Math.abs(value) > Number.MAX_SAFE_INTEGER && /^(?:-?\d+|0x[\da-f]+)$/i.test(setting.value);
    values.set(setting.name, checked(setting, isLong ? BigInt(setting.value) : value, type));
    pending = pending.filter((each) => each !== setting);
  }
  return values;
}

export function scopeOf(values: Map<string, number | bigint>): Scope {
  return Object.fromEntries([...values].map(([name, value]) => [name, Number(value)]));
}

/** The options must give every argument. */
export function bindArguments(
  callable: Callable,
  options: KernelOptions,
  n: number | undefined,
  device: Pick<Capabilities, 'maxBindingBytes'>,
  notes: Note[],
): BoundArguments {
  const values = valuesOf(callable, options, n);
  const bound: BoundArguments = { pieces: [], buffers: [], scope: scopeOf(values) };
  for (const argument of callable.arguments) {
    if (argument.kind === 'value') {
      const view = new DataView(new ArrayBuffer(8));
      setNumber(view, 0, argument.type, values.get(argument.name)!);
      bound.pieces.push(new Uint8Array(view.buffer, 0, scalarOf(argument.type).size));
    }
    if (!isBuffer(argument)) continue;
    const option = options.buffers!.find(({ name }) => name === argument.name)!;
    const declared = declaredBuffer(argument, option);
    const isTruth =
      argument.kind === 'buffer'
        ? argument.element.numbers.every(({ type }) => type === 'bool')
        : tensorTypeOf(option) === 'bool';
    if (argument.kind === 'buffer') refuseOwnType(declared, option);
    const fill = isTruth && 'fill' in option ? { ...option, range: [0, 2] as const } : option;
    const { contents, ...buffer } = startOf(declared, fill, bound.scope, device, notes);
    const filled = contentBytes(contents, buffer.type.size);
    const bytes = isTruth ? filled.map(Math.sign) : filled;
    if (argument.kind === 'tensor') {
      const shape = buffer.shape ?? [scalarCount(buffer.type)];
      bound.pieces.push(words(TORCH_TYPES[tensorTypeOf(option)][1], shape.length, ...shape));
    }
    bound.pieces.push(words(bytes.length), bytes);
    bound.buffers.push({ ...buffer, bytes });
  }
  return bound;
}

/** What follows the arguments. */
export function launchPiece({ blocks, threads, shared = '0' }: KernelOptions, scope: Scope): Bytes {
  const bytes = evaluate(shared, scope);
  if (!Number.isInteger(bytes) || bytes < 0 || bytes >= 2 ** 31)
    throw badInput(`--shared ${shared} is not a number of bytes that a block could have.`);
  const sides = [blocks!, threads!].flatMap((text) => evaluateDimensions(text, scope));
  if (sides.some((side) => side >= 2 ** 32))
    throw badInput(`${Math.max(...sides)} is too large for a launch.`);
  return words(...sides, bytes);
}

/** Each buffer as the call left it, and then its results. `given` are those of `bindArguments`. */
export function readOutput(callable: Callable, given: HeldBuffer[], output: Bytes): HeldBuffer[] {
  let at = 0;
  const take = (length: number): Bytes => output.subarray(at, (at += length));
  const word = (): number => Number(new DataView(output.buffer).getBigInt64(take(8).byteOffset, true));
  const tensor = (name: string): HeldBuffer[] => {
    const code = word();
    if (code < 0) return [];
    const [scalar] = Object.values(TORCH_TYPES).find(([, own]) => own === code)!;
    const shape = Array.from({ length: word() }, word);
    const declared = arrayOf(name, 'Tensor', scalarOf(scalar));
    const type = withLength(
      declared.type,
      shape.reduce((a, b) => a * b, 1),
    );
    const held = { declared, type, shape, address: word(), bytes: take(type.size) };
    return type.size > 0 ? [held] : [];
  };
  const buffers = callable.arguments.filter(isBuffer).flatMap((argument, index) => {
    const before = given[index]!;
    if (argument.kind !== 'buffer') return tensor(before.declared.name);
    return {
      ...before,
      address: word(),
      bytes: argument.writable ? take(before.bytes.length) : before.bytes,
    };
  });
  const [{ result }, name] = [callable, resultName(callable)];
  if (result?.kind === 'value') {
    const declared = arrayOf(name, result.type, scalarOf(result.type));
    buffers.push({ declared, type: withLength(declared.type, 1), bytes: take(scalarOf(result.type).size) });
  } else if (result?.kind === 'tensor') buffers.push(...tensor(name));
  else for (let index = 0; at < output.length - 8; index++) buffers.push(...tensor(name + index));
  return buffers;
}
