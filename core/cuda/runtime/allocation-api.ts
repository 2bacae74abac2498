/** The runtime's functions that allocate and free. */
import { DEVICE_BIT } from '../abi';
import { isShared, type HeapBlock } from './blocks';
import type { CudaContext } from './context';
import { CudaError } from './error-codes';
import type { HostImports } from './process';
import { sizeWords } from './properties';

const PITCH_STEP = 512;
/** `cudaHostAllocMapped` and `cudaInvalidDeviceId` */
const MAPPED = 2;
const NO_DEVICE = -2;
/** `cudaMemoryType` */
const MEMORY_TYPES = { unregistered: 0, pinned: 1, registered: 1, device: 2, global: 2, managed: 3 };

export function allocationApi(context: CudaContext): HostImports {
  const { host, heap } = context;

  /** The pointer is null unless the allocation is made. */
  function give(to: number, byteLength: number, allocate: () => HeapBlock): void {
    if (to === 0)
      throw new CudaError('cudaErrorInvalidValue', 'it needs the address of a pointer, and was given null');
    host.setWords(to, 0);
    if (byteLength > 0) host.setWords(to, allocate().address);
  }

  function malloc(to: number, byteLength: number, pitch?: number): void {
    give(to, byteLength, () => {
      const block = heap.allocate('device', byteLength, host.place());
      host.link.allocate(block.offset, byteLength, block.place);
      return Object.assign(block, { pitch });
    });
  }

  function liveAt(pointer: number): HeapBlock | undefined {
    const block = heap.find(pointer);
    return block?.freed ? undefined : block;
  }

  function free(pointer: number, kinds: HeapBlock['kind'][], giver: string, waits = true): void {
    if (pointer === 0) return;
    const block = heap.find(pointer);
    if (block?.address !== pointer || !kinds.includes(block.kind))
      throw new CudaError('cudaErrorInvalidValue', `the pointer is not one that ${giver} gave`);
    if (block.freed) throw new CudaError('cudaErrorInvalidValue', 'the memory had been freed already');
    context.free(block);
    if (waits) context.synchronize();
  }

  return context.api({
    cudaMalloc: (to, byteLength) => malloc(to, byteLength),
    cudaMallocPitch(to, pitchAt, width, height) {
      const pitch = Math.ceil(width / PITCH_STEP) * PITCH_STEP;
      host.setWords(pitchAt, ...sizeWords(pitch));
      malloc(to, pitch * height, pitch);
    },
    cudaMallocManaged(to, byteLength) {
      give(to, byteLength, () => {
        const block = heap.allocateShared('managed', byteLength, true);
        host.bytes(block.address, byteLength).fill(0);
        return block;
      });
    },
    cudaHostAlloc: (to, byteLength, flags) =>
      give(to, byteLength, () => heap.allocateShared('pinned', byteLength, (flags & MAPPED) !== 0)),
    cudaHostRegister(pointer, byteLength) {
      const taken = heap.find(pointer, byteLength);
      if (taken?.kind === 'registered')
        throw new CudaError('cudaErrorHostMemoryAlreadyRegistered', 'it is pinned already');
      if (taken || pointer === 0 || byteLength === 0 || pointer + byteLength > host.view.byteLength)
        throw new CudaError('cudaErrorInvalidValue', "it is not the host's own memory");
      heap.adopt('registered', pointer, byteLength, host.place());
    },
    cudaHostUnregister(pointer) {
      const block = heap.find(pointer);
      if (block?.address !== pointer || block.kind !== 'registered')
        throw new CudaError(
          'cudaErrorHostMemoryNotRegistered',
          'the pointer was not given to cudaHostRegister',
        );
      context.synchronize();
      context.free(block);
    },
    cudaHostGetDevicePointer(to, pointer) {
      if (pointer >= DEVICE_BIT || !liveAt(pointer))
        throw new CudaError('cudaErrorInvalidValue', 'the memory is not pinned');
      host.setWords(to, pointer);
    },
    cudaFree: (pointer) => free(pointer, ['device', 'managed'], 'cudaMalloc'),
    cudaFreeAsync: (pointer) => free(pointer, ['device', 'managed'], 'cudaMalloc', false),
    cudaFreeHost: (pointer) => free(pointer, ['pinned'], 'cudaMallocHost'),
    cudaMemGetInfo(freeAt, totalAt) {
      host.setWords(freeAt, ...sizeWords(heap.freeBytes));
      host.setWords(totalAt, ...sizeWords(heap.limit));
      const message =
        "WebGPU does not reveal the device's memory. cudaMemGetInfo gives the most that one buffer may have.";
      host.note('assumed-memory', 'info', message);
    },
    cudaPointerGetAttributes(to, pointer) {
      const block = liveAt(pointer);
      const kind = block?.kind === 'global' && isShared(block) ? 'managed' : (block?.kind ?? 'unregistered');
      const [device, onDevice] = block ? [0, pointer] : [NO_DEVICE, 0];
      host.setWords(to, MEMORY_TYPES[kind], device, onDevice, pointer < DEVICE_BIT ? pointer : 0);
    },
  });
}
