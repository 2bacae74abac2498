/** The CUDA front end: it compiles a `.cu` file, runs its host, and so makes a program. */
import { compileDevice, compileHost, type DeviceHalf } from '../../../core/cuda/compiler/clang';
import { compileFailure } from '../../../core/cuda/compiler/diagnostics';
import { sourceNotes } from '../../../core/cuda/compiler/source-notes';
import { sourcesOf, type CudaUnit } from '../../../core/cuda/compiler/unit';
import { DeviceCode } from '../../../core/cuda/device-code';
import { heapLimit } from '../../../core/cuda/runtime/properties';
import type { DeviceReport } from '../../../core/profile/device';
import { Failure, type Diagnostic } from '../../../core/profile/errors';
import type { Fault } from '../../../core/profile/faults';
import type { Note } from '../../../core/profile/profile';
import type { HostOutput } from '../../../core/profile/survey';
import type { LiveProgram } from '../../../core/program/live';
import { joined } from '../../../core/workloads/call/streams';
import type { Caller } from './call';
import { builder } from './compilers';
import { HostThread, type HostWatch } from './host-thread';
import { serving } from './serving';

export { relower } from '../../../core/cuda/device-code';
export { callsIn, prepareCall } from './call';
export { builder };

/** Room for a small program's allocations, so that its heap never has to grow. */
const FIRST_ROOM_BYTES = 1 << 20;

/** Throws a `Failure` with the diagnostics where the program cannot be run. */
async function readDeviceHalf(unit: CudaUnit, build = builder()): Promise<DeviceHalf & { code: DeviceCode }> {
  const half = await compileDevice(unit, build);
  const { ir, warnings } = half;
  const code = DeviceCode.of(ir);
  const refusals = code.module.refusals.map(({ source, ...rest }) =>
    source === unit.source.name ? rest : { source, ...rest },
  );
  if (refusals.length > 0) throw compileFailure(unit, [...refusals, ...warnings]);
  return { ...half, code };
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
  checks: boolean;
  /** It takes the place of the unit's own `main`. */
  caller?: Caller;
  onProgress(label: string): void;
}

export interface CudaRun {
  output: HostOutput;
  /** They hold for the whole program. */
  notes: Note[];
  faults: Fault[];
  /** Absent where the call did not return. */
  callOutput?: Uint8Array<ArrayBuffer>;
}

/** A host that crashes or does not end still gives a run, whose output says why it stopped. */
export async function runCuda(unit: CudaUnit, live: LiveProgram, options: CudaRunOptions): Promise<CudaRun> {
  const { device, onProgress, signal, caller } = options;
  const thread = new HostThread();
  try {
    onProgress('Compiling');
    const deviceHalf = readDeviceHalf(caller?.deviceUnit ?? unit, builder(signal, options.deadlineMs));
    const hostHalf = compileHost(caller?.unit ?? unit, builder(signal, options.deadlineMs));
    // The device's half has the better messages, so it is heard first.
    hostHalf.catch(() => undefined);
    const { code } = await deviceHalf;
    const { wasm } = await hostHalf;

    onProgress('Running the program');
    const heapBytes = Math.max(
      code.layout.end,
      Math.min(heapLimit(device), code.layout.end + FIRST_ROOM_BYTES),
    );
    live.program.deviceIr = code.ir;
    await live.addResource({ kind: 'buffer', name: 'device memory', byteLength: heapBytes });
    const { kernels, globals } = code.module;
    const program = {
      wasm,
      sources: sourcesOf(unit),
      options: unit.cuda ?? {},
      kernels,
      globals,
      device,
      heapBytes,
      checks: options.checks,
      callInput: caller?.input,
    };
    const run = { notes: sourceNotes(unit, await deviceHalf, await hostHalf), faults: [] };
    const { refusedAt, callOutput, ...output } = await thread.run(
      program,
      serving(live, code, device, heapBytes, run, unit.files),
      options,
    );
    if (refusedAt) {
      const source = refusedAt.source === unit.source.name ? undefined : refusedAt.source;
      const message = output.stopped!;
      throw new Failure('input', message, [
        { severity: 'error', message, source, line: refusedAt.line, column: 1, length: 1 },
      ]);
    }
    // A function may end the program itself, and then gives nothing.
    const returned = output.exitCode === 0 && callOutput?.length;
    return { ...run, output, callOutput: returned ? joined(callOutput) : undefined };
  } finally {
    thread.end();
  }
}
