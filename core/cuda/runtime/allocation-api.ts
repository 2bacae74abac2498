/** The runtime's functions that allocate and free. */
import { DEVICE_BIT } from '../abi';
import type { CudaContext } from './context';
import { CudaError } from './error-codes';
import type { HostImports } from './process';
import { sizeWords } from './properties';

const PITCH_STEP = 512;
const PAGE_BYTES = 4096;
/** `cudaMemoryType` */
const MEMORY_TYPES = { unregistered: 0, pinned: 1, device: 2, global: 2, managed: 3 };

export function allocationApi(context: CudaContext): HostImports {
  const { host, heap, mirrors, pinned } = context;
  /** The pinned ranges that `cudaHostAlloc` made. The others belong to the program. */
  const owned = new Set<number>();

  /** The pointer is null unless the allocation is made. */
  function give(to: number, byteLength: number, allocate: () => number): void {
    if (to === 0)
      throw new CudaError('cudaErrorInvalidValue', 'it needs the address of a pointer, and was given null');
    host.setWords(to, 0);
    if (byteLength > 0) host.setWords(to, allocate());
  }

  function malloc(to: number, byteLength: number): void {
    give(to, byteLength, () => {
      const { address, offset, place } = heap.allocate('device', byteLength, host.place());
      host.link.allocate(offset, byteLength, place);
      return address;
    });
  }

  function free(pointer: number): void {
    if (pointer === 0) return;
    const block = heap.find(pointer);
    if (block?.address !== pointer || block.kind === 'global' || block.kind === 'pinned')
      throw new CudaError('cudaErrorInvalidValue', 'the pointer is not one that cudaMalloc gave');
    if (block.freed) throw new CudaError('cudaErrorInvalidValue', 'the memory had been freed already');
    block.freed = true;
    if (block.kind === 'managed') mirrors.remove(mirrors.find(pointer)!);
  }

  function unpin(pointer: number): void {
    context.synchronize();
    pinned.delete(pointer);
    const mirror = mirrors.find(pointer);
    if (mirror) mirrors.remove(mirror);
  }

  return context.api({
    cudaMalloc: malloc,
    cudaMallocPitch(to, pitchAt, width, height) {
      const pitch = Math.ceil(width / PITCH_STEP) * PITCH_STEP;
      host.setWords(pitchAt, ...sizeWords(pitch));
      malloc(to, pitch * height);
    },
    cudaMallocManaged(to, byteLength) {
      give(to, byteLength, () => {
        const block = heap.allocate('managed', byteLength, host.place(), context.managedRange);
        host.bytes(block.address, byteLength).fill(0);
        mirrors.all.push({ host: block.address, block });
        return block.address;
      });
    },
    cudaHostAlloc(to, byteLength) {
      give(to, byteLength, () => {
        const pointer = host.exports.aligned_alloc(
          PAGE_BYTES,
          Math.ceil(byteLength / PAGE_BYTES) * PAGE_BYTES,
        );
        if (pointer === 0) throw new CudaError('cudaErrorMemoryAllocation', 'the host has no room');
        pinned.set(pointer, byteLength);
        owned.add(pointer);
        return pointer;
      });
    },
    cudaHostRegister(pointer, byteLength) {
      if (pinned.has(pointer))
        throw new CudaError('cudaErrorHostMemoryAlreadyRegistered', 'it is pinned already');
      if (pointer === 0 || pointer >= DEVICE_BIT)
        throw new CudaError('cudaErrorInvalidValue', "it is not the host's");
      pinned.set(pointer, byteLength);
    },
    cudaHostUnregister(pointer) {
      if (!pinned.has(pointer) || owned.has(pointer))
        throw new CudaError(
          'cudaErrorHostMemoryNotRegistered',
          'the pointer was not given to cudaHostRegister',
        );
      unpin(pointer);
    },
    cudaHostGetDevicePointer(to, pointer) {
      const twin = context.devicePointer(pointer);
      if (twin === undefined) throw new CudaError('cudaErrorInvalidValue', 'the memory is not pinned');
      host.setWords(to, twin);
    },
    cudaFree(pointer) {
      free(pointer);
      if (pointer !== 0) context.synchronize();
    },
    cudaFreeAsync: free,
    cudaFreeHost(pointer) {
      if (pointer === 0) return;
      if (!owned.delete(pointer))
        throw new CudaError('cudaErrorInvalidValue', 'the pointer is not one that cudaMallocHost gave');
      unpin(pointer);
      host.exports.free(pointer);
    },
    cudaMemGetInfo(freeAt, totalAt) {
      host.setWords(freeAt, ...sizeWords(heap.freeBytes));
      host.setWords(totalAt, ...sizeWords(heap.limit));
      const message =
        "WebGPU does not reveal the device's memory. cudaMemGetInfo gives the most that one buffer may have.";
      host.note('assumed-memory', 'info', message);
    },
    cudaPointerGetAttributes(to, pointer) {
      const block = heap.find(pointer);
      const kind = context.pinnedRange(pointer)
        ? 'pinned'
        : block && !block.freed
          ? block.kind
          : 'unregistered';
      const onDevice = kind === 'unregistered' ? 0 : pointer;
      host.setWords(to, MEMORY_TYPES[kind], 0, onDevice, pointer < DEVICE_BIT ? pointer : 0);
    },
  });
}
