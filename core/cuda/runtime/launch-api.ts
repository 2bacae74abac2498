/** Launching kernels, and what a program may ask about them. */
import { formatCount } from '../../profile/format';
import { volume, type Dim3 } from '../../profile/launch';
import type { SourcePlace } from '../../profile/source';
import { WARP_SIZE, type DeviceKernel } from '../abi';
import type { CudaContext } from './context';
import { CudaError, type CudaErrorName } from './error-codes';
import { Guard } from './guard';
import type { HostImports } from './process';
import { ASSUMED, MAX_BLOCK, MAX_GRID, MAX_SHARED_BYTES, MAX_THREADS, sizeWords } from './properties';
import { reachOf } from './reach';

/** `cudaFuncAttributeMaxDynamicSharedMemorySize` */
const DYNAMIC_SHARED_ATTRIBUTE = 8;
/** What an H100 allows a kernel that asks for it. */
const MOST_SHARED_BYTES = 227 << 10;
const ASSUMED_REGISTERS = 32;

interface RegisteredKernel extends DeviceKernel {
  index: number;
  maxDynamicBytes: number;
}

/** What `<<<>>>` gave: the grid, the block, the shared bytes and the stream. */
interface Configuration {
  words: number[];
  place?: SourcePlace;
}

/** That of a kernel which is called through a pointer, as if it were the host's function. */
const UNCONFIGURED: Configuration = { words: Array<number>(8).fill(0) };

/** Why CUDA would reject a launch. */
function rejection(
  kernel: RegisteredKernel,
  blocks: Dim3,
  threads: Dim3,
  sharedBytes: number,
): [CudaErrorName, string] | undefined {
  const over = (count: number, what: string, limit: number): string =>
    `${formatCount(count)} ${what} is over CUDA's limit of ${formatCount(limit)}`;
  const shape = 'cudaErrorInvalidConfiguration';
  if (volume(blocks) === 0) return [shape, 'its grid has no blocks'];
  if (volume(threads) === 0) return [shape, 'its blocks have no threads'];
  if (volume(threads) > MAX_THREADS) return [shape, over(volume(threads), 'threads a block', MAX_THREADS)];
  for (const [axis, name] of [...'xyz'].entries()) {
    if (threads[axis]! > MAX_BLOCK[axis]!)
      return [shape, over(threads[axis]!, `threads along ${name}`, MAX_BLOCK[axis]!)];
    if (blocks[axis]! > MAX_GRID[axis]!)
      return [shape, over(blocks[axis]!, `blocks along ${name}`, MAX_GRID[axis]!)];
  }
  const { maxThreads = MAX_THREADS, maxDynamicBytes } = kernel;
  if (volume(threads) > maxThreads)
    return [
      'cudaErrorInvalidValue',
      `${formatCount(volume(threads))} threads a block is over its __launch_bounds__ of ${maxThreads}`,
    ];
  if (sharedBytes > maxDynamicBytes)
    return ['cudaErrorInvalidValue', over(sharedBytes, 'bytes of dynamic shared memory', maxDynamicBytes)];
  return undefined;
}

function residentBlocks(
  { staticSharedBytes, maxThreads = MAX_THREADS }: DeviceKernel,
  threads: number,
  sharedBytes: number,
): number {
  if (threads > maxThreads) return 0;
  const byThreads = ASSUMED.threadsPerMultiprocessor / (Math.ceil(threads / WARP_SIZE) * WARP_SIZE);
  const byMemory = ASSUMED.sharedBytesPerMultiprocessor / (staticSharedBytes + sharedBytes);
  return Math.floor(Math.min(ASSUMED.blocksPerMultiprocessor, byThreads, byMemory));
}

export function launchApi(context: CudaContext): HostImports {
  const { host, reports, faults, streams } = context;
  const guard = new Guard(context);
  /** By the addresses of their stubs. */
  const kernels = new Map<number, RegisteredKernel>();
  /** An argument may hold a launch of its own, so these are a stack. */
  const configurations: Configuration[] = [];
  const prepared = new Map<string, number>();
  /** The launch under way was written with `<<<>>>`, and so gives its error to no one. */
  let bracketed: Configuration | undefined;
  let launches = 0;

  const dimAt = (pointer: number): Dim3 => [
    host.word(pointer),
    host.word(pointer + 4),
    host.word(pointer + 8),
  ];

  function kernelAt(stub: number): RegisteredKernel {
    const kernel = kernels.get(stub);
    if (kernel) return kernel;
    throw new CudaError(
      'cudaErrorInvalidDeviceFunction',
      'the function is not a kernel that was compiled for the device',
    );
  }

  function prepare({ index }: RegisteredKernel, threads: Dim3, sharedBytes: number): number {
    const key = `${index} ${threads} ${sharedBytes}`;
    if (!prepared.has(key))
      prepared.set(
        key,
        host.untimed(() => host.link.prepare(index, threads, sharedBytes)),
      );
    return prepared.get(key)!;
  }

  function launch(
    stub: number,
    blocksAt: number,
    threadsAt: number,
    list: number,
    sharedBytes: number,
    stream: number,
  ): void {
    const kernel = kernelAt(stub);
    const [blocks, threads, place] = [dimAt(blocksAt), dimAt(threadsAt), bracketed?.place ?? host.place()];
    const seen = { kernel: kernel.name, launch: launches, place };
    const silent = bracketed !== undefined;
    const unconfigured =
      bracketed === UNCONFIGURED &&
      (['cudaErrorMissingConfiguration', 'it was called without <<<…>>>'] as const);
    bracketed = undefined;
    const rejected = streams.has(stream)
      ? unconfigured || rejection(kernel, blocks, threads, sharedBytes)
      : (['cudaErrorInvalidResourceHandle', 'its stream was never created, or has been destroyed'] as const);
    if (rejected) {
      if (silent) faults.rejected(seen, rejected[1]);
      throw new CudaError(rejected[0], silent ? '' : rejected[1]);
    }

    const argumentBytes = new Uint8Array(kernel.argumentBytes);
    for (const [index, { offset, byteLength }] of kernel.parameters.entries())
      argumentBytes.set(host.bytes(host.word(list + 4 * index), byteLength), offset);
    const running = { ...seen, blocks, threads };
    if (kernel.reports) reports.expect(running);
    if (reports.fault) return;
    const reach = reachOf(context, kernel, argumentBytes, place);
    if (!kernel.followed || reach.strays.length > 0) reports.watchForNull(running);
    const index = prepare(kernel, threads, sharedBytes);
    context.mirrors.toDevice(reach.shared, place);
    streams.issue({ kind: 'launch', stream: streams.laneOf(stream), place }, reach.shared);
    guard.launch(
      { kernel: index, blocks, argumentBytes, allocations: reach.allocations, place },
      running,
      reach,
    );
    faults.launched(seen);
    launches++;
  }

  function noteOccupancy(): void {
    const { multiprocessors, threadsPerMultiprocessor } = ASSUMED;
    const card = `${multiprocessors} multiprocessors of ${formatCount(threadsPerMultiprocessor)} threads`;
    host.note(
      'assumed-occupancy',
      'info',
      `WebGPU does not reveal occupancy. It is modelled on an assumed ${card}, with no limit from registers.`,
    );
  }

  return {
    // A file's binary holds only the suffix of its symbols (see compiler/link-ir.ts), and serves as its handle.
    __cudaRegisterFatBinary: (wrapper) => host.word(wrapper + 8),
    __cudaRegisterFatBinaryEnd: () => undefined,
    __cudaUnregisterFatBinary: () => undefined,
    __cudaRegisterFunction(suffixAt, stub, nameAt) {
      const name = host.string(nameAt) + host.string(suffixAt);
      const index = host.program.kernels.findIndex(({ symbol }) => symbol === name);
      const kernel = host.program.kernels[index];
      if (kernel)
        kernels.set(stub, { ...kernel, index, maxDynamicBytes: MAX_SHARED_BYTES - kernel.staticSharedBytes });
    },
    __cudaPushCallConfiguration(blocksAt, threadsAt, sharedBytes, stream) {
      configurations.push({
        words: [...dimAt(blocksAt), ...dimAt(threadsAt), sharedBytes, stream],
        place: host.place(),
      });
    },
    __cudaPopCallConfiguration(blocksAt, threadsAt, sharedAt, streamAt) {
      bracketed = configurations.pop() ?? UNCONFIGURED;
      const { words } = bracketed;
      host.setWords(blocksAt, ...words.slice(0, 3));
      host.setWords(threadsAt, ...words.slice(3, 6));
      host.setWords(sharedAt, words[6]!);
      host.setWords(streamAt, words[7]!);
    },
    ...context.api({
      cudaLaunchKernel: launch,
      cudaFuncGetAttributes(to, stub) {
        const { staticSharedBytes, maxThreads = MAX_THREADS, maxDynamicBytes } = kernelAt(stub);
        host.setWords(
          to,
          ...[staticSharedBytes, 0, 0].flatMap(sizeWords),
          maxThreads,
          ASSUMED_REGISTERS,
          75,
          75,
          maxDynamicBytes,
        );
        const assumed = `${ASSUMED_REGISTERS} registers, and no local or constant memory`;
        host.note(
          'assumed-attributes',
          'info',
          `WebGPU does not reveal what a kernel uses. cudaFuncGetAttributes assumes ${assumed}.`,
        );
      },
      cudaFuncSetAttribute(stub, attribute, value) {
        const kernel = kernelAt(stub);
        if (attribute !== DYNAMIC_SHARED_ATTRIBUTE) return;
        if (kernel.staticSharedBytes + value > MOST_SHARED_BYTES)
          throw new CudaError('cudaErrorInvalidValue', 'no card has that much shared memory for a block');
        kernel.maxDynamicBytes = value;
      },
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(to, stub, threads, sharedBytes) {
        if ((threads | 0) <= 0) throw new CudaError('cudaErrorInvalidValue', 'a block needs threads');
        host.setWords(to, residentBlocks(kernelAt(stub), threads, sharedBytes));
        noteOccupancy();
      },
      cudaOccupancyMaxPotentialBlockSize(blocksAt, threadsAt, stub, sharedBytes, mostThreads) {
        const kernel = kernelAt(stub);
        const most = Math.min(mostThreads || MAX_THREADS, kernel.maxThreads ?? MAX_THREADS);
        const resident = (threads: number): number => threads * residentBlocks(kernel, threads, sharedBytes);
        let best = most;
        for (let threads = most - (most % WARP_SIZE); threads > 0; threads -= WARP_SIZE)
          if (resident(threads) > resident(best)) best = threads;
        host.setWords(blocksAt, residentBlocks(kernel, best, sharedBytes) * ASSUMED.multiprocessors);
        host.setWords(threadsAt, best);
        noteOccupancy();
      },
    }),
  };
}
