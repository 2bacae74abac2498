/** What kernels leave for the host: their `printf`s, their failed `assert`s, and signs of a null pointer. */
import { formatBytes } from '../../profile/format';
import { unflatten, type Dim3 } from '../../profile/launch';
import { DEVICE_FAULTS, heapOffset, OUTPUT_WORDS, RESERVED, type OutputRecord } from '../abi';
import { readOutput } from '../lowering/output';
import type { CudaErrorName } from './error-codes';
import type { Heap } from './heap';
import type { HostFaults, SeenLaunch } from './host-faults';
import { withStrings, type RecordWithStrings, type Repacker } from './printf';
import type { HostProcess } from './process';

export interface RunningLaunch extends SeenLaunch {
  blocks: Dim3;
  threads: Dim3;
}

/** How far from a null pointer a write is looked for. */
const NULL_BYTES = 4096;

export class KernelReports {
  /** The error that the launches so far ended with. The host learns of it at its next wait. */
  fault?: CudaErrorName;
  /** The one launch whose reports have not been read. */
  private unread?: RunningLaunch;
  /** The last launch that may have followed a null pointer. */
  private suspect?: RunningLaunch;
  private unprinted: { launch: RunningLaunch; records: RecordWithStrings[] }[] = [];
  /** The output before this word has been read. */
  private cursor = 0;
  /** Copies of the compiler's strings, by their blocks' addresses. */
  private readonly strings = new Map<number, Uint8Array>();

  constructor(
    private readonly host: HostProcess,
    private readonly heap: Heap,
    private readonly repacker: Repacker,
    private readonly faults: HostFaults,
  ) {}

  /** Call it before a launch that may print. The output does not show where one launch's records end. */
  expect(launch: RunningLaunch): void {
    this.collect();
    this.unread = launch;
  }

  watchForNull(launch: RunningLaunch): void {
    this.suspect = launch;
  }

  /** `deed` says what the kernel did, after its name. */
  fail({ kernel, place }: RunningLaunch, code: CudaErrorName, deed: string): void {
    if (this.fault) return;
    this.fault = code;
    const message = `${kernel}, launched${this.host.where(place)}, ${deed}. On NVIDIA that fails with ${code}, as it does here. The checks name the line.`;
    this.host.note('illegal-address', 'warning', message);
  }

  private words(offset: number, count: number): Uint32Array {
    return new Uint32Array(this.host.link.read(offset, 4 * count).slice().buffer);
  }

  private collect(): void {
    const launch = this.unread;
    if (!launch) return;
    this.unread = undefined;
    const [fault, length = 0] = this.words(RESERVED.fault, 2);
    if (fault && !this.fault) {
      const asserted = fault === DEVICE_FAULTS.assert;
      this.fault = asserted ? 'cudaErrorAssert' : 'cudaErrorLaunchFailure';
      this.faults.stopped(launch, asserted ? 'an assert failed' : 'a thread trapped');
    }
    const end = Math.min(length, OUTPUT_WORDS);
    if (end > this.cursor) {
      const records = withStrings(
        readOutput(this.words(RESERVED.output + 4 * this.cursor, end - this.cursor)),
      );
      this.unprinted.push({ launch, records });
    }
    if (length > OUTPUT_WORDS) {
      const room = formatBytes(4 * OUTPUT_WORDS);
      const message = `${launch.kernel} printed more than fits the ${room} that a launch has for it. The rest is lost.`;
      this.host.note('printf-cut', 'warning', message);
    }
    this.cursor = end;
    if (end > OUTPUT_WORDS / 8) this.clear();
  }

  private clear(): void {
    this.host.link.write(RESERVED.fault, RESERVED.output - RESERVED.fault + 4 * this.cursor);
    this.cursor = 0;
  }

  /** Gives whether anything was printed. CUDA too prints only when the host waits. */
  print(): boolean {
    this.collect();
    if (this.suspect && this.words(0, NULL_BYTES / 4).some(Boolean)) {
      this.fail(
        this.suspect,
        'cudaErrorIllegalAddress',
        'or a kernel before it, writes through a null pointer',
      );
      this.host.link.write(0, NULL_BYTES);
    }
    this.suspect = undefined;
    const batches = this.unprinted.splice(0);
    for (const { launch, records } of batches)
      for (const record of records) {
        if (record.format === 0) this.printAssertion(launch, record);
        else this.printRecord(record);
      }
    return batches.length > 0;
  }

  reset(): void {
    if (this.fault) this.clear();
    this.fault = undefined;
  }

  private stringAt(pointer: number): Uint8Array {
    const block = this.heap.find(pointer);
    if (!block) return new TextEncoder().encode(pointer ? '(not in global memory)' : '(null)');
    const from = heapOffset(pointer);
    const bytes =
      this.strings.get(pointer) ??
      this.host.link
        .read(from, Math.max(1, Math.min(block.offset + block.byteLength - from, 1 << 16)))
        .slice();
    if (this.host.program.globals[this.heap.globals.indexOf(block)]?.kind === 'literal')
      this.strings.set(pointer, bytes);
    return bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes;
  }

  private printRecord({ format, values, strings }: RecordWithStrings): void {
    const { host } = this;
    const copies: number[] = [];
    const call = this.repacker.repack(this.stringAt(format), values, (pointer) => {
      copies.push(host.newString((pointer && strings.shift()) || this.stringAt(pointer)));
      return copies.at(-1)!;
    });
    host.exports.vdprintf(1, host.word(call), host.word(call + 4));
    for (const copy of copies) host.exports.free(copy);
  }

  private printAssertion({ blocks, threads }: RunningLaunch, { values, block, thread }: OutputRecord): void {
    const [text, file, line, inFunction] = values.map(({ bits }) => Number(BigInt.asUintN(32, bits)));
    const string = (pointer = 0): string => new TextDecoder().decode(this.stringAt(pointer));
    const who = `block: [${unflatten(block, blocks)}], thread: [${unflatten(thread, threads)}]`;
    const message = `${string(file)}:${line}: ${string(inFunction)}: ${who} Assertion \`${string(text)}\` failed.\n`;
    this.host.link.print('stderr', new TextEncoder().encode(message));
  }
}
