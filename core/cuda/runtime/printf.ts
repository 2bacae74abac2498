/**
 * Makes a call of printf mean what it means on x64, where each argument has a register of its own and so may be wider
 * or narrower than its conversion says. The host's own C library then does the formatting, for kernels too.
 */
import type { OutputRecord } from '../abi';
import type { HostProcess } from './process';

export interface PrintedValue {
  bits: bigint;
  byteLength: number;
  /** Known for the host's calls. x64 passes reals apart from the rest, so neither kind can take the other's place. */
  isReal?: boolean;
}

const CONVERSION = /%([-+ #0']*)(\*|\d*)(?:\.(\*|\d*))?(hh|h|ll|l|L|z|j|t|q|I64|I32|I)?([a-zA-Z%])/g;
const REAL = /[aefg]/i;
const INTEGER = /[diouxX]/;

/** `struct __gridfold_call`: pointers to a format and to its list of arguments, which follow it. */
const CALL_BYTES = 8;
/** The `isReal` of such a `__gridfold_value`. */
const LONG_DOUBLE = 2;

/** A character for each byte, so that text in any encoding passes through. */
function byteText(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}

/** The format of a record that holds the next bytes of a string, at the top of its one value. */
const STRING_PIECE = 1;

export type RecordWithStrings = OutputRecord & { strings: Uint8Array[] };

/** A thread copies out each string that it prints, in records before the call's own. This gives each call its strings. */
export function withStrings(records: OutputRecord[]): RecordWithStrings[] {
  const copied = new Map<string, number[][]>();
  return records.flatMap((record) => {
    const thread = `${record.block} ${record.thread}`;
    const strings = copied.get(thread) ?? [[]];
    if (record.format !== STRING_PIECE) {
      copied.delete(thread);
      return { ...record, strings: strings.slice(0, -1).map((bytes) => Uint8Array.from(bytes)) };
    }
    const piece = new Uint8Array(BigUint64Array.of(record.values[0]!.bits).buffer);
    strings.at(-1)!.push(...piece.filter(Boolean));
    if (piece.at(-1) === 0) strings.push([]);
    copied.set(thread, strings);
    return [];
  });
}

export class Repacker {
  private scratch = 0;
  private capacity = 0;

  constructor(private readonly host: HostProcess) {}

  /** Gives a `__gridfold_call`, valid until the next. `stringAt` turns a `%s` argument into a host's pointer. */
  repack(format: Uint8Array, values: PrintedValue[], stringAt = (pointer: number) => pointer): number {
    const left = [...values];
    const take = (isReal: boolean): PrintedValue => {
      const index = left.findIndex((value) => (value.isReal ?? isReal) === isReal);
      if (index >= 0) return left.splice(index, 1)[0]!;
      const lack = `has no ${isReal ? 'float or double' : 'integer or pointer'} for one of its conversions`;
      this.host.note(
        'printf',
        'warning',
        `A printf${this.host.where()} ${lack}. It prints 0, where nvcc's build prints anything.`,
      );
      return { bits: 0n, byteLength: 8 };
    };

    const slots: { bits: bigint; byteLength: number }[] = [];
    const rewritten = byteText(format).replace(
      CONVERSION,
      (whole: string, ...parts: (string | undefined)[]) => {
        const [, width, precision, size = '', kind = ''] = parts;
        if (kind === '%' || kind === 'm') return whole;
        for (const part of [width, precision])
          if (part === '*') slots.push({ bits: take(false).bits, byteLength: 4 });
        const { bits, byteLength } = take(REAL.test(kind));
        const stem = whole.slice(0, -1 - size.length);
        if (REAL.test(kind)) {
          slots.push({ bits, byteLength: Math.max(8, byteLength) });
          return stem + (byteLength === 16 ? 'L' : '') + kind;
        }
        if (INTEGER.test(kind) && !/^(?:h*|I32)$/.test(size)) {
          const widened = /[di]/.test(kind)
            ? BigInt.asIntN(8 * byteLength, bits)
            : BigInt.asUintN(8 * byteLength, bits);
          slots.push({ bits: widened, byteLength: 8 });
          return `${stem}ll${kind}`;
        }
        const word = Number(BigInt.asUintN(32, bits));
        // glibc prints a null pointer as a word.
        if (kind === 'p' && word === 0)
          return '(nil)'[stem.includes('-') ? 'padEnd' : 'padStart'](Number(width) || 0);
        slots.push({ bits: BigInt(kind === 's' ? stringAt(word) : word), byteLength: 4 });
        return size === 'I32' ? stem + kind : whole;
      },
    );
    return this.store(rewritten, slots);
  }

  /** For `scanf` and `vprintf`, whose arguments' types are unknown: a copy of a format, valid until the next call. */
  widen(format: number): number {
    const text = byteText(this.host.stringBytes(format)).replace(
      /%%|(%[-+ #'*.\d]*)(?:[lzt]|I64)(?=[diouxXn])/g,
      (whole, stem?: string) => (stem ? `${stem}ll` : whole),
    );
    return this.host.word(this.store(text, []));
  }

  private store(format: string, slots: PrintedValue[]): number {
    const formatAt = CALL_BYTES + 32 * slots.length;
    const needed = formatAt + format.length + 1;
    if (needed > this.capacity) {
      this.host.exports.free(this.scratch);
      this.scratch = this.host.allocate((this.capacity = 2 * needed));
    }
    const { scratch } = this;
    const { view } = this.host;
    let at = scratch + CALL_BYTES;
    for (const { bits, byteLength } of slots) {
      at = Math.ceil(at / byteLength) * byteLength;
      if (byteLength === 16) view.setBigUint64(at + 8, bits >> 64n, true);
      if (byteLength >= 8) view.setBigUint64(at, bits, true);
      else view.setUint32(at, Number(BigInt.asUintN(32, bits)), true);
      at += byteLength;
    }
    for (let i = 0; i <= format.length; i++) view.setUint8(scratch + formatAt + i, format.charCodeAt(i) || 0);
    view.setUint32(scratch, scratch + formatAt, true);
    view.setUint32(scratch + 4, scratch + CALL_BYTES, true);
    return scratch;
  }

  /** For the overloads in gridfold_libc.h, whose `__gridfold_value` has 16 bytes. */
  repackHostCall(format: number, list: number, count: number): number {
    const { view } = this.host;
    const values = Array.from({ length: count }, (_, index): PrintedValue => {
      const at = list + 16 * index;
      const [bits, word, kind] = [
        view.getBigUint64(at, true),
        view.getUint32(at + 8, true),
        view.getUint32(at + 12, true),
      ];
      if (kind !== LONG_DOUBLE) return { bits, byteLength: word, isReal: kind !== 0 };
      // Here it has 112 bits of fraction, and on x64 it has 63.
      const rounded = (((bits << 32n) + BigInt(word) + (1n << 16n)) >> 17n) << 49n;
      return { bits: rounded, byteLength: 16, isReal: true };
    });
    return this.repack(this.host.stringBytes(format), values);
  }
}
