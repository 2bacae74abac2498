/** Runs a CUDA program's `main` to its end, on the calling thread. */
import { allocationApi } from './allocation-api';
import { callStreams } from './call-streams';
import { CudaContext } from './context';
import { copyApi } from './copy-api';
import { deviceApi } from './device-api';
import { Heap } from './heap';
import { HostFiles } from './host-files';
import { launchApi } from './launch-api';
import type { EngineLink, HostEnding, HostProgram } from './link';
import { HostProcess, HostStop, type HostExports, type HostImports } from './process';
import { CommandQueue } from './queue';
import { streamApi } from './stream-api';
import { createWasi, libraryImports } from './system';

/** Enough to reach the user's line from deep in the C++ library. */
const STACK_FRAMES = 40;

/** WebAssembly passes every 32-bit integer as signed, and a device's pointer has its top bit set. */
function unsigned(imports: HostImports, wide: (arg: bigint) => number | bigint): WebAssembly.ModuleImports {
  const adapt = (work: HostImports[string], args: (number | bigint)[]): unknown =>
    work(...(args.map((arg) => (typeof arg === 'number' ? arg >>> 0 : wide(arg))) as number[]));
  return Object.fromEntries(
    Object.entries(imports).map(([name, work]) => [name, (...args: number[]) => adapt(work, args)]),
  );
}

function describeCrash(error: Error, host: HostProcess): string {
  const crashed = `The host crashed${host.where(host.lines.place(error))}`;
  if (/call stack/i.test(error.message))
    return `${crashed}: its calls went too deep, as in an endless recursion.`;
  if (/by zero/.test(error.message)) return `${crashed}: it divided an integer by zero.`;
  if (/table index|null function|signature mismatch/.test(error.message))
    return `${crashed}: it called a bad pointer to a function.`;
  if (/unreachable/.test(error.message)) return `${crashed}: it did something that C++ leaves undefined.`;
  if (!/out of bounds|outside the bounds/.test(error.message)) return `${crashed} (${error.message}).`;
  return (
    `${crashed}: it touched memory that is not its own. The usual causes are a pointer from cudaMalloc, which only ` +
    'kernels and cudaMemcpy may follow, and local arrays too large for the stack.'
  );
}

export function runHost(program: HostProgram, link: EngineLink): HostEnding {
  Error.stackTraceLimit = STACK_FRAMES;
  const module = new WebAssembly.Module(program.wasm);
  const queue = new CommandQueue({
    ...link,
    // Kernels go on while the host sleeps, and it may then look at what they wrote.
    sleep(ms) {
      context.mirrors.toHost();
      link.sleep(ms);
    },
  });
  const host = new HostProcess(program, queue.link);
  const imports = WebAssembly.Module.imports(module).map(({ name }) => name);
  const context = new CudaContext(host, queue, new Heap(host, imports));
  const files = new HostFiles(host);
  const system = createWasi(context, files);
  const runtime = {
    ...deviceApi(context),
    ...allocationApi(context),
    ...copyApi(context),
    ...streamApi(context),
    ...launchApi(context),
    ...libraryImports(context),
  };
  const call = callStreams(host);
  const instance = new WebAssembly.Instance(module, {
    wasi_snapshot_preview1: unsigned(system.wasiImport, (arg) => arg),
    call: unsigned(call.imports, Number),
    env: unsigned(runtime, (size) => Number(BigInt.asUintN(64, size))),
  });
  host.exports = instance.exports as unknown as HostExports;
  context.heap.begin();

  const ended = (ending: HostEnding): HostEnding => {
    const written = files.finish();
    const { refusal } = context.heap;
    if (refusal && ending.exitCode !== 0) return { stopped: refusal.message, refusedAt: refusal.refusedAt };
    return written.length > 0 ? { ...ending, files: written } : ending;
  };
  let exitCode: number | undefined;
  try {
    exitCode = system.start({ exports: host.exports }) & 0xff;
    if (context.reports.print()) {
      const message =
        'The host ended without waiting for a kernel that prints. With nvcc that output may be lost: call cudaDeviceSynchronize().';
      host.note('late-output', 'warning', message);
    }
    return ended({ exitCode, ...(program.callInput && { callOutput: call.output }) });
  } catch (error) {
    if (error instanceof HostStop) return ended({ stopped: error.message, refusedAt: error.refusedAt });
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
    return ended({ stopped: describeCrash(error, host) });
  } finally {
    if (context.streams.watch.at && context.faults.readings > 1) {
      const message =
        "The host has managed or pinned memory, so its loads and stores are watched for races. Its own loops may take a few times as long as in nvcc's build.";
      host.note('watched-host', 'info', message);
    }
    queue.release();
    context.faults.finish(exitCode);
    link.operations(context.streams.finish());
  }
}
