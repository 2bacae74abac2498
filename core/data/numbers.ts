/** Users' data: CSV, TSV, one number a line, `.npy`, and raw little-endian `.bin`. */
import { badInput } from '../profile/errors';
import { formatBytes, formatCount } from '../profile/format';
import type { Note } from '../profile/profile';
import type { DataFile } from '../profile/request';
import { decodeText, MAX_TEXT_BYTES } from '../profile/text';
import { located } from './located';
import { isNpy, readNpy } from './npy';
import { ARRAY_TYPES, fits, misfit, type Arrays, type NumberType } from './scalars';
import { skippedNote } from './layout';
import { readTextNumbers } from './text-numbers';
import { refuseZip } from './zip';

/** Raw bytes say nothing of their type, so they are taken to have the input's. */
function readRaw(bytes: Uint8Array<ArrayBuffer>, type: NumberType): Arrays[NumberType] {
  const size = ARRAY_TYPES[type].BYTES_PER_ELEMENT;
  if (bytes.length % size !== 0) {
    throw badInput(
      `Its ${formatCount(bytes.length)} bytes are not a whole number of ${size}-byte ${type} values.`,
    );
  }
  const aligned = bytes.byteOffset % size === 0 ? bytes : new Uint8Array(bytes);
  return new ARRAY_TYPES[type](aligned.buffer, aligned.byteOffset, aligned.length / size);
}

/** All of the array in row-major order, or one column of a table, by its number. */
function readArray({ bytes, column }: DataFile, type: NumberType): Arrays[NumberType] {
  const array = readNpy(bytes);
  const columns = array.shape.length === 2 && column !== undefined && column !== 'all' ? array.shape[1]! : 1;
  const first = columns > 1 ? Number(column) - 1 : 0;
  if (!(Number.isInteger(first) && first >= 0 && first < columns)) {
    throw badInput(`Its columns have no names. Choose one by number, from 1 to ${columns}.`);
  }
  const values = new ARRAY_TYPES[type](array.length / columns);
  for (let index = 0; index < values.length; index++) {
    const stored = array.at(index * columns + first);
    const value = Number(stored);
    if (!fits(value, type)) throw misfit(`${stored}, at index ${index},`, value, type);
    values[index] = value;
  }
  return values;
}

function readAny(file: DataFile, type: NumberType, notes: Note[]): Arrays[NumberType] {
  const { name, bytes, column } = file;
  if (isNpy(bytes)) return readArray(file, type);
  if (/\.(bin|raw)$/i.test(name)) return readRaw(bytes, type);
  if (/\.npy$/i.test(name))
    throw badInput('It does not start as a NumPy file does. Write it with numpy.save.');
  refuseZip(bytes, 'CSV or .npy');
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) throw badInput('It is compressed with gzip. Unpack it first.');
  if (bytes.length > MAX_TEXT_BYTES) {
    throw badInput(`Text may be ${formatBytes(MAX_TEXT_BYTES)} at most. Save the numbers as .npy or .bin.`);
  }
  const text = decodeText(bytes);
  if (text.includes('\0'))
    throw badInput(
      'It is not text in UTF-8, or in UTF-16 with its mark. If it holds raw 4-byte values, end its name with .bin.',
    );
  return readTextNumbers(text, column, type, (rows) => notes.push(skippedNote(name, rows)));
}

/**
 * Throws a `Failure` that names the file, the line and the cause. A `.bin` shares the file's memory. Adds to
 * `notes` where rows are passed over.
 */
export function readNumbers<Type extends NumberType>(
  file: DataFile,
  type: Type,
  notes: Note[] = [],
): Arrays[Type] {
  return located(
    () => file.name,
    () => {
      const values = readAny(file, type, notes);
      if (values.length === 0) throw badInput('It holds no numbers.');
      return values as Arrays[Type];
    },
  );
}
