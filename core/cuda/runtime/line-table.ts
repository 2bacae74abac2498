/**
 * Finds the user's line for a place in the host's code, from the table that Clang wrote.
 * The format is in section 6.2 of DWARF 4; in WebAssembly its addresses count from the code section's start.
 */
import type { Source, SourcePlace } from '../../profile/source';
import { compiledAmong } from '../headers';

class ByteReader {
  at = 0;
  constructor(readonly bytes: Uint8Array) {}

  byte(): number {
    return this.bytes[this.at++]!;
  }

  word(): number {
    return (this.byte() | (this.byte() << 8) | (this.byte() << 16) | (this.byte() << 24)) >>> 0;
  }

  leb128(signed = false): number {
    let [value, scale, byte] = [0, 1, 0x80];
    for (; byte & 0x80; scale *= 128) value += ((byte = this.byte()) & 0x7f) * scale;
    return signed && byte & 0x40 ? value - scale : value;
  }

  /** Text that ends with a zero, or else has the given length. */
  text(length?: number): string {
    const end = length === undefined ? this.bytes.indexOf(0, this.at) : this.at + length;
    const text = new TextDecoder().decode(this.bytes.subarray(this.at, end));
    this.at = length === undefined ? end + 1 : end;
    return text;
  }
}

/** From `address` on the code stands for `place`, or for nothing of the user's. */
interface Row {
  address: number;
  place?: SourcePlace;
}

const CODE_SECTION = 10;
/** The linker gives dropped functions an address from here on. */
const DROPPED = 0xffff_fff0;

/** Code inlined from a system header counts as the user's line before it. */
function readUnit(reader: ByteReader, end: number, names: string[], rows: Row[]): void {
  const version = reader.byte() | (reader.byte() << 8);
  if (version !== 4) return;
  const programAt = reader.word() + reader.at;
  reader.at += 3;
  const [lineBase, lineRange, opcodeBase] = [(reader.byte() << 24) >> 24, reader.byte(), reader.byte()];
  const operandCounts = Array.from({ length: opcodeBase - 1 }, () => reader.byte());
  const folders = [''];
  for (let folder = reader.text(); folder; folder = reader.text()) folders.push(`${folder}/`);
  const files: (string | undefined)[] = [undefined];
  for (let name = reader.text(); name; name = reader.text()) {
    const path = folders[reader.leb128()] + name;
    files.push(names.find((each) => each === path));
    reader.at += 2;
  }
  if (!files.some(Boolean)) return;

  let [address, file, line] = [0, 1, 1];
  const addRow = (): void => {
    const source = files[file];
    if (source && line > 0 && address < DROPPED) rows.push({ address, place: { source, line } });
  };
  for (reader.at = programAt; reader.at < end;) {
    const opcode = reader.byte();
    if (opcode >= opcodeBase) {
      address += Math.floor((opcode - opcodeBase) / lineRange);
      line += lineBase + ((opcode - opcodeBase) % lineRange);
      addRow();
    } else if (opcode === 0) {
      const next = reader.leb128() + reader.at;
      const extended = reader.byte();
      if (extended === 2) address = reader.word();
      else if (extended === 1) {
        rows.push({ address });
        [address, file, line] = [0, 1, 1];
      }
      reader.at = next;
    } else if (opcode === 1) addRow();
    else if (opcode === 2) address += reader.leb128();
    else if (opcode === 3) line += reader.leb128(true);
    else if (opcode === 4) file = reader.leb128();
    else if (opcode === 8) address += Math.floor((255 - opcodeBase) / lineRange);
    else for (let operand = 0; operand < operandCounts[opcode - 1]!; operand++) reader.leb128();
  }
}

export class LineTable {
  private readonly rows: Row[] = [];
  private codeStart = 0;
  private readonly compiled: string[];

  /** `sources` are the user's files, of which the first is the one that was run. */
  constructor(wasm: Uint8Array, sources: Source[]) {
    const names = sources.map(({ name }) => name);
    this.compiled = [names[0]!, ...compiledAmong(sources).map(({ name }) => name)];
    const reader = new ByteReader(wasm);
    for (reader.at = 8; reader.at < wasm.length;) {
      const section = reader.byte();
      const end = reader.leb128() + reader.at;
      if (section === CODE_SECTION) this.codeStart = reader.at;
      else if (section === 0 && reader.text(reader.leb128()) === '.debug_line') {
        while (reader.at < end) {
          const unitEnd = reader.word() + reader.at;
          readUnit(reader, unitEnd, names, this.rows);
          reader.at = unitEnd;
        }
      }
      reader.at = end;
    }
    this.rows.sort((a, b) => a.address - b.address);
  }

  private at(offset: number): SourcePlace | undefined {
    let [low, high] = [0, this.rows.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.rows[middle]!.address <= offset - this.codeStart) low = middle + 1;
      else high = middle;
    }
    return this.rows[low - 1]?.place;
  }

  /** The user's places in an error's stack, innermost first. V8 writes a frame as `wasm-function[7]:0x1a2b`. */
  private places({ stack = '' }: Error): SourcePlace[] {
    const frames = [...stack.matchAll(/wasm-function\[\d+\]:0x([\da-f]+)/g)];
    return frames.flatMap(([, offset]) => this.at(parseInt(offset!, 16)) ?? []);
  }

  /** The innermost place in a file that was compiled, or else in a header. */
  place(error: Error): SourcePlace | undefined {
    const places = this.places(error);
    return places.find(({ source }) => this.compiled.includes(source!)) ?? places[0];
  }
}
