import { evaluateShape, type Scope } from '../../options';
import { badInput } from '../../profile/errors';
import { countOf, formatBytes } from '../../profile/format';
import { setNumber } from '../../profile/numbers';
import type { Note } from '../../profile/profile';
import type { BufferOption } from '../../profile/request';
import { bytesOf } from '../../program/contents';
import type { Contents } from '../../program/program';
import { recipePieces } from '../../program/recipes';
import type { Binding } from '../../wgsl/reflect';
import { runtimeArrayOf, scalarCount, type BufferType } from '../../wgsl/types';
import type { BufferPlan, Capabilities } from '../plan';
import { readContents, type DeclaredBuffer } from './files';
import { checkRange, filled } from './fills';
import { type FieldValue, type KernelSettings } from './settings';
import { firstFields, withLength } from '../../wgsl/slots';

/** A buffer with its size settled. */
export interface SizedBuffer {
  declared: DeclaredBuffer;
  /** The declared type, with its length. */
  type: BufferType;
  /** Of its numbers, outermost first. */
  shape?: number[];
}

const MOST_UNSET_NAMED = 8;

function sized(declared: DeclaredBuffer, text: string | undefined, scope: Scope): SizedBuffer {
  const { name, type, typeText } = declared;
  const array = runtimeArrayOf(type)?.array ?? (type.kind === 'array' && text?.trim() ? type : undefined);
  if (!array) return { declared, type };
  const sides = evaluateShape(text!, scope);
  const count = sides.reduce((a, b) => a * b);
  if (array.count > 0 && count !== array.count) {
    throw badInput(
      `${name} is ${typeText}, so it has ${countOf(array.count, 'element')}, not ${text}. Change one of the two.`,
    );
  }
  const numbers = scalarCount(array.element);
  const shape =
    sides.length > 1 && type === array ? [...sides, ...(numbers > 1 ? [numbers] : [])] : undefined;
  return { declared, type: withLength(type, count), shape };
}

export function contentBytes(contents: Contents | undefined, byteLength: number): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(byteLength);
  if (contents?.kind === 'bytes') bytes.set(contents.bytes.subarray(0, byteLength));
  if (contents?.kind === 'recipe') {
    for (const whole of recipePieces(contents, contents.count)) bytes.set(new Uint8Array(whole.buffer));
  }
  return bytes;
}

/** The contents with the fields of `--set` written over them. */
function withFields(
  contents: Contents | undefined,
  byteLength: number,
  fields: FieldValue[] | undefined,
): Contents | undefined {
  if (!fields) return contents;
  const bytes = contentBytes(contents, byteLength);
  const view = new DataView(bytes.buffer);
  for (const { offset, scalar, value } of fields) setNumber(view, offset, scalar, value);
  return bytesOf(bytes);
}

/** What `--buffer` makes of a buffer. With no contents it holds zeros. */
export function startOf(
  declared: DeclaredBuffer,
  option: BufferOption | undefined,
  scope: Scope,
  { maxBindingBytes }: Pick<Capabilities, 'maxBindingBytes'>,
  notes: Note[],
): SizedBuffer & { contents?: Contents } {
  const read = option && 'file' in option ? readContents(declared, option.file, notes) : undefined;
  const fill = option && 'fill' in option ? option : undefined;
  const { type, shape } = read ?? sized(declared, fill?.count, scope);
  if (type.size > maxBindingBytes) {
    throw badInput(
      `The buffer ${declared.name} would take ${formatBytes(type.size)}, but this device's limit for a binding ` +
        `(maxStorageBufferBindingSize) is ${formatBytes(maxBindingBytes)}. Make it shorter.`,
    );
  }
  if (!fill || fill.fill === 'zeros') return { declared, type, shape, contents: read && bytesOf(read.bytes) };
  checkRange(type, fill);
  return { declared, type, shape, contents: filled(type, fill) };
}

export function planBuffer(
  binding: Binding,
  option: BufferOption | undefined,
  { scope, fields }: KernelSettings,
  device: Capabilities,
  notes: Note[],
): SizedBuffer & { plan: BufferPlan } {
  const { name } = binding;
  refuseOwnType(binding, option);
  const { contents, ...buffer } = startOf(binding, option, scope, device, notes);
  const byteLength = Math.ceil(Math.max(buffer.type.size, binding.minBytes) / 4) * 4;
  return {
    ...buffer,
    plan: { name, byteLength, contents: withFields(contents, byteLength, fields.get(name)) },
  };
}

export function refuseOwnType({ name, typeText }: DeclaredBuffer, option: BufferOption | undefined): void {
  if (option && 'type' in option && option.type)
    throw badInput(
      `${name} is ${typeText}, and only a tensor can be given a type. Leave out :${option.type}.`,
    );
}

/** The fields of uniforms that nothing gives a value, padding aside. */
export function unsetFields(
  bindings: Binding[],
  options: BufferOption[],
  set: string[],
): { first: string; named: string } | undefined {
  const unset = bindings
    .filter(({ name, space }) => space === 'uniform' && !options.some((option) => option.name === name))
    .flatMap((binding) => firstFields(binding, 64))
    .map(({ path }) => path)
    .filter((path) => !set.includes(path) && !/\._|pad|unused|reserved/i.test(path));
  const named = unset.slice(0, MOST_UNSET_NAMED).join(', ') + (unset.length > MOST_UNSET_NAMED ? ' …' : '');
  return unset.length > 0 ? { first: unset[0]!, named } : undefined;
}

/** A forgotten `params.n` leaves a kernel with nothing to do, and very fast. */
export function unsetFieldsNote(bindings: Binding[], options: BufferOption[], set: string[]): Note[] {
  const unset = unsetFields(bindings, options, set);
  if (!unset) return [];
  const message = `Not set, and so 0: ${unset.named}. Set a field with --set ${unset.first}=VALUE, or in the form.`;
  return [{ id: 'unset-fields', level: 'warning', message }];
}
