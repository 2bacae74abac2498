/** The CUDA front end: it compiles a `.cu` file, runs its host, and so makes a program. */
import { ARGUMENTS_BINDING, HEAP_BINDING, heapOffset, RESERVED } from '../../../core/cuda/abi';
import { compileDevice, compileHost } from '../../../core/cuda/compiler/clang';
import { compileFailure } from '../../../core/cuda/compiler/diagnostics';
import { sourceNotes } from '../../../core/cuda/compiler/source-notes';
import { sourcesOf, type CudaUnit } from '../../../core/cuda/compiler/unit';
import { DeviceCode } from '../../../core/cuda/device-code';
import { HEAP_RESOURCE } from '../../../core/cuda/runtime/link';
import { heapLimit } from '../../../core/cuda/runtime/properties';
import { missingMain } from '../../../core/cuda/snippet';
import type { DeviceReport } from '../../../core/profile/device';
import { Failure, type Diagnostic } from '../../../core/profile/errors';
import type { Fault } from '../../../core/profile/faults';
import type { Note } from '../../../core/profile/profile';
import type { HostOutput } from '../../../core/profile/survey';
import type { LiveProgram } from '../../../core/program/live';
import type { BufferRange } from '../../../core/program/program';
import { builder } from './compilers';
import { HostThread, type HostWatch, type ServedCalls } from './host-thread';

export { relower } from '../../../core/cuda/device-code';

/** Room for a small program's allocations, so that its heap never has to grow. */
const FIRST_ROOM_BYTES = 1 << 20;

/** Throws a `Failure` with the diagnostics where the program cannot be run. */
async function readDeviceHalf(
  unit: CudaUnit,
  build = builder(),
): Promise<{ code: DeviceCode; warnings: Diagnostic[] }> {
  const { ir, warnings } = await compileDevice(unit, build);
  const code = DeviceCode.of(ir);
  const refusals = code.module.refusals.map(({ source, ...rest }) =>
    source === unit.source.name ? rest : { source, ...rest },
  );
  if (refusals.length > 0) throw compileFailure(unit, [...refusals, ...warnings]);
  const noMain = missingMain(unit, code.module.kernels);
  if (noMain) throw new Failure('input', `${unit.source.name}: ${noMain.message}`, [noMain, ...warnings]);
  return { code, warnings };
}

/** The compiler's messages, with nothing run. */
export async function cudaDiagnostics(unit: CudaUnit): Promise<Diagnostic[]> {
  try {
    return (await readDeviceHalf(unit)).warnings;
  } catch (error) {
    if (error instanceof Failure && error.diagnostics.length > 0) return error.diagnostics;
    throw error;
  }
}

export interface CudaRunOptions extends HostWatch {
  device: DeviceReport;
  onProgress(label: string): void;
}

export interface CudaRun {
  output: HostOutput;
  /** They hold for the whole program. */
  notes: Note[];
  faults: Fault[];
}

function heapRange(offset: number, byteLength: number): BufferRange {
  return { resource: HEAP_RESOURCE, offset, byteLength };
}

/** The host's calls, as commands of the live program. What the host reports goes into `run`. */
function serving(
  live: LiveProgram,
  code: DeviceCode,
  device: DeviceReport,
  heapBytes: number,
  run: Omit<CudaRun, 'output'>,
): ServedCalls {
  const marks: number[] = [];
  const wholeHeap = heapRange(0, heapBytes);
  return {
    allocate: (offset, byteLength, place) =>
      void live.submit({ kind: 'allocate', range: heapRange(offset, byteLength), place }),
    write: (offset, byteLength, bytes, place) =>
      live.write({ to: heapRange(offset, byteLength), place }, bytes),
    read: (offset, into, recorded, place) => live.read(heapRange(offset, into.length), into, recorded, place),
    copy: (to, from, byteLength, place) =>
      void live.submit({
        kind: 'copy',
        to: heapRange(to, byteLength),
        from: heapRange(from, byteLength),
        place,
      }),
    launch({ argumentBytes, ...launch }) {
      live.submit({
        kind: 'launch',
        ...launch,
        bindings: [
          { group: 0, binding: HEAP_BINDING, kind: 'buffer', ...wholeHeap },
          { group: 0, binding: ARGUMENTS_BINDING, kind: 'uniform', bytes: argumentBytes },
        ],
      });
    },
    async grow(byteLength) {
      try {
        await live.grow(HEAP_RESOURCE, byteLength);
      } catch (error) {
        if (error instanceof Failure && error.kind === 'input') return 0;
        throw error;
      }
      wholeHeap.byteLength = byteLength;
      return 1;
    },
    prepare(index, threads, sharedBytes) {
      const { module, kernel, notes } = code.lower(
        code.module.kernels[index]!.symbol,
        threads,
        sharedBytes,
        device,
      );
      run.notes.push(...notes.filter(({ id }) => !run.notes.some((known) => known.id === id)));
      return live.addKernel({ ...kernel, module: live.addModule(module) });
    },
    mark: () => void marks.push(live.program.commands.length),
    elapsedNs: (from, to) => live.elapsedNs(marks[from]!, marks[to]!),
    idle: () => live.idle(),
    keepPace: () => live.idle(),
    note: (note) => void run.notes.push(note),
    faults: (faults) => void (run.faults = faults),
  };
}

async function loadGlobals(live: LiveProgram, { module, layout }: DeviceCode): Promise<void> {
  const initial = module.globals.map((_, index) => module.initialBytes(index, layout.addresses));
  const offsets = layout.addresses.map((address) => heapOffset(address) - RESERVED.end);
  const last = initial.findLastIndex(Boolean);
  if (last < 0) return;
  const image = new Uint8Array(offsets[last]! + initial[last]!.length);
  for (const [index, bytes] of initial.entries()) if (bytes) image.set(bytes, offsets[index]);
  await live.write({ to: heapRange(RESERVED.end, image.length) }, image);
}

/** A host that crashes or does not end still gives a run, whose output says why it stopped. */
export async function runCuda(unit: CudaUnit, live: LiveProgram, options: CudaRunOptions): Promise<CudaRun> {
  const { device, onProgress, signal } = options;
  const thread = new HostThread();
  try {
    onProgress('Compiling');
    const deviceHalf = readDeviceHalf(unit, builder(signal, options.deadlineMs));
    const hostHalf = compileHost(unit, builder(signal, options.deadlineMs));
    // The device's half has the better messages, so it is heard first.
    hostHalf.catch(() => undefined);
    const { code, warnings } = await deviceHalf;
    const wasm = await hostHalf;

    onProgress('Running the program');
    const heapBytes = Math.max(
      code.layout.end,
      Math.min(heapLimit(device), code.layout.end + FIRST_ROOM_BYTES),
    );
    live.program.deviceIr = code.ir;
    await live.addResource({ kind: 'buffer', name: 'device memory', byteLength: heapBytes });
    await loadGlobals(live, code);
    const { kernels, globals } = code.module;
    const program = {
      wasm,
      sources: sourcesOf(unit),
      options: unit.cuda ?? {},
      kernels,
      globals,
      device,
      heapBytes,
    };
    const run = { notes: sourceNotes(unit, code.ir, warnings), faults: [] };
    const { refusedAt, ...output } = await thread.run(
      program,
      serving(live, code, device, heapBytes, run),
      options,
    );
    if (refusedAt) {
      const source = refusedAt.source === unit.source.name ? undefined : refusedAt.source;
      const message = output.stopped!;
      throw new Failure('input', message, [
        { severity: 'error', message, source, line: refusedAt.line, column: 1, length: 1 },
      ]);
    }
    return { ...run, output };
  } finally {
    thread.end();
  }
}
