/** A running host, as the parts of its runtime see it: its memory, where it is, and how to stop it. */
import type { Note } from '../../profile/profile';
import type { SourcePlace } from '../../profile/source';
import { DEVICE_BIT } from '../abi';
import { LineTable } from './line-table';
import type { EngineLink, HostProgram } from './link';

export interface HostExports {
  memory: WebAssembly.Memory;
  _start(): void;
  aligned_alloc(alignment: number, byteLength: number): number;
  free(pointer: number): void;
  vdprintf(descriptor: number, format: number, list: number): number;
  /** The bounds of the `__managed__` variables, where there are any. */
  __start_managed?: WebAssembly.Global;
  __stop_managed?: WebAssembly.Global;
}

/** Functions for the host to import. Their integer arguments arrive unsigned. */
export type HostImports = Record<string, (...args: number[]) => unknown>;

/** Ends the host. The message is a sentence for the user. */
export class HostStop extends Error {
  constructor(
    message: string,
    readonly refusedAt?: SourcePlace,
  ) {
    super(message);
  }
}

/** The most notes of one id. A loop may give the same fault on many lines. */
const NOTES_AN_ID = 4;

export class HostProcess {
  /** Set once the module is instantiated, which is before any import is called. */
  exports!: HostExports;
  readonly lines: LineTable;
  private readonly noted = new Map<string, Set<string>>();
  private cachedView = new DataView(new ArrayBuffer(0));
  private readonly startMs = performance.now();
  private pausedMs = 0;

  constructor(
    readonly program: HostProgram,
    readonly link: EngineLink,
  ) {
    this.lines = new LineTable(program.wasm, program.sources);
  }

  /** Growing the memory replaces its buffer, so no view of it may be kept across a call into the host. */
  get view(): DataView<ArrayBuffer> {
    const { buffer } = this.exports.memory;
    if (this.cachedView.buffer !== buffer) this.cachedView = new DataView(buffer);
    return this.cachedView;
  }

  /** A bad range ends the host, as a segmentation fault in the real runtime would. */
  bytes(pointer: number, byteLength: number): Uint8Array<ArrayBuffer> {
    const { buffer } = this.exports.memory;
    if (pointer > 0 && pointer + byteLength <= buffer.byteLength)
      return new Uint8Array(buffer, pointer, byteLength);
    const cause =
      pointer === 0
        ? 'a null pointer'
        : pointer >= DEVICE_BIT
          ? "a pointer to device memory, where one to the host's was needed"
          : "a range that passes the end of the host's memory";
    throw new HostStop(`The host crashed${this.where()}: it passed ${cause}.`);
  }

  word(pointer: number): number {
    return this.view.getUint32(pointer, true);
  }

  setWords(pointer: number, ...words: number[]): void {
    this.bytes(pointer, 4 * words.length).set(new Uint8Array(new Uint32Array(words).buffer));
  }

  /** A C string's bytes, without the zero that ends them. */
  stringBytes(pointer: number): Uint8Array<ArrayBuffer> {
    const rest = this.bytes(pointer, Math.max(1, this.view.byteLength - pointer));
    return rest.subarray(0, rest.indexOf(0));
  }

  string(pointer: number): string {
    return new TextDecoder().decode(this.stringBytes(pointer));
  }

  allocate(byteLength: number): number {
    return this.exports.aligned_alloc(16, byteLength);
  }

  /** Copies bytes to the host's heap, with a zero after them. */
  newString(bytes: Uint8Array): number {
    const pointer = this.allocate(bytes.length + 1);
    this.bytes(pointer, bytes.length + 1)
      .fill(0)
      .set(bytes);
    return pointer;
  }

  /** The user's line that made the present call. */
  place(): SourcePlace | undefined {
    return this.lines.place(new Error());
  }

  /** Such as ` on line 12`, to follow a verb; empty where the place is unknown. */
  where(place = this.place()): string {
    if (!place) return '';
    return ` on line ${place.line}${place.source === this.program.sources[0]!.name ? '' : ` of ${place.source}`}`;
  }

  /** Ends the host at what Gridfold cannot do, which is shown at the user's present line. */
  refusal(message: string): HostStop {
    return new HostStop(message, this.place() ?? { line: 1 });
  }

  note(id: string, level: Note['level'], message: string): void {
    const messages = this.noted.get(id) ?? new Set();
    this.noted.set(id, messages);
    if (messages.has(message) || messages.size === NOTES_AN_ID) return;
    messages.add(message);
    this.link.note({ id, level, message });
  }

  /** Since the host began, less what was spent in `untimed`. */
  nowMs(): number {
    return performance.now() - this.startMs - this.pausedMs - this.link.untimedMs();
  }

  /** Gives the host's clocks back a part of `untimed` work that nvcc's build does too. */
  charge(ms: number): void {
    this.pausedMs -= ms;
  }

  /** Stops the host's clocks for work that nvcc's build does not do as it runs, such as compiling a kernel. */
  untimed<Result>(work: () => Result): Result {
    const before = this.nowMs();
    const result = work();
    const after = this.nowMs();
    this.pausedMs += after - before;
    return result;
  }
}
