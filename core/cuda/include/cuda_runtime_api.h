// The runtime's functions. Those with no body are the host's imports, which core/cuda/runtime carries out.
#pragma once

#include <driver_types.h>

// Calls on different lines stay apart, so that each can be traced to its own.
#define __GRIDFOLD_IMPORT extern "C" __attribute__((nomerge)) cudaError_t
#define __GRIDFOLD_API __GRIDFOLD_HOST cudaError_t

// Errors
__GRIDFOLD_IMPORT cudaGetLastError();
__GRIDFOLD_IMPORT cudaPeekAtLastError();
extern "C" const char *cudaGetErrorName(cudaError_t);
extern "C" const char *cudaGetErrorString(cudaError_t);

// The one device
__GRIDFOLD_IMPORT cudaSetDevice(int device);
__GRIDFOLD_IMPORT cudaGetDeviceProperties(cudaDeviceProp *, int device);
__GRIDFOLD_IMPORT cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int device);
__GRIDFOLD_IMPORT cudaDeviceSynchronize();
__GRIDFOLD_IMPORT cudaDeviceReset();
__GRIDFOLD_IMPORT cudaDeviceSetLimit(cudaLimit, size_t value);
__GRIDFOLD_IMPORT cudaDeviceGetLimit(size_t *value, cudaLimit);
__GRIDFOLD_API cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
__GRIDFOLD_API cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
__GRIDFOLD_API cudaChooseDevice(int *device, const cudaDeviceProp *) { return cudaGetDevice(device); }
__GRIDFOLD_API cudaDriverGetVersion(int *version) { return *version = CUDA_VERSION, cudaSuccess; }
__GRIDFOLD_API cudaRuntimeGetVersion(int *version) { return *version = CUDA_VERSION, cudaSuccess; }
__GRIDFOLD_IMPORT cudaDeviceCanAccessPeer(int *can, int device, int peer);
__GRIDFOLD_IMPORT cudaDeviceEnablePeerAccess(int peer, unsigned flags);
__GRIDFOLD_API cudaDeviceDisablePeerAccess(int) { return cudaErrorInvalidDevice; }
__GRIDFOLD_API cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
__GRIDFOLD_API cudaThreadExit() { return cudaDeviceReset(); }

// Hints, which change no result
__GRIDFOLD_IMPORT cudaSetDeviceFlags(unsigned);
__GRIDFOLD_API cudaGetDeviceFlags(unsigned *flags) { return *flags = cudaDeviceMapHost, cudaSuccess; }
__GRIDFOLD_API cudaProfilerStart() { return cudaSuccess; }
__GRIDFOLD_API cudaProfilerStop() { return cudaSuccess; }
__GRIDFOLD_API cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
__GRIDFOLD_API cudaDeviceGetCacheConfig(cudaFuncCache *config) { return *config = cudaFuncCachePreferNone, cudaSuccess; }
__GRIDFOLD_API cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
__GRIDFOLD_API cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return *config = cudaSharedMemBankSizeFourByte, cudaSuccess;
}
template <class F> __GRIDFOLD_API cudaFuncSetCacheConfig(F *, cudaFuncCache) { return cudaSuccess; }
template <class F> __GRIDFOLD_API cudaFuncSetSharedMemConfig(F *, cudaSharedMemConfig) { return cudaSuccess; }
__GRIDFOLD_API cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0) { return cudaSuccess; }
__GRIDFOLD_API cudaMemPrefetchAsync(const void *, size_t, cudaMemLocation, unsigned, cudaStream_t = 0) { return cudaSuccess; }
__GRIDFOLD_API cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
__GRIDFOLD_API cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }
__GRIDFOLD_API cudaStreamAttachMemAsync(cudaStream_t, void *, size_t = 0, unsigned = cudaMemAttachSingle) { return cudaSuccess; }

// Allocation
__GRIDFOLD_IMPORT cudaMalloc(void **, size_t);
__GRIDFOLD_IMPORT cudaMallocManaged(void **, size_t, unsigned flags = cudaMemAttachGlobal);
__GRIDFOLD_IMPORT cudaMallocPitch(void **, size_t *pitch, size_t width, size_t height);
__GRIDFOLD_IMPORT cudaHostAlloc(void **, size_t, unsigned flags);
__GRIDFOLD_IMPORT cudaHostRegister(void *, size_t, unsigned flags);
__GRIDFOLD_IMPORT cudaHostUnregister(void *);
__GRIDFOLD_IMPORT cudaHostGetDevicePointer(void **, void *host, unsigned flags);
__GRIDFOLD_IMPORT cudaFree(void *);
__GRIDFOLD_IMPORT cudaFreeAsync(void *, cudaStream_t);
__GRIDFOLD_IMPORT cudaFreeHost(void *);
__GRIDFOLD_IMPORT cudaMemGetInfo(size_t *free, size_t *total);
__GRIDFOLD_IMPORT cudaPointerGetAttributes(cudaPointerAttributes *, const void *);
template <class T> __GRIDFOLD_API cudaMalloc(T **p, size_t bytes) { return cudaMalloc((void **)p, bytes); }
template <class T> __GRIDFOLD_API cudaMallocAsync(T **p, size_t bytes, cudaStream_t) { return cudaMalloc(p, bytes); }
template <class T> __GRIDFOLD_API cudaMallocManaged(T **p, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)p, bytes, flags);
}
template <class T> __GRIDFOLD_API cudaMallocPitch(T **p, size_t *pitch, size_t width, size_t height) {
  return cudaMallocPitch((void **)p, pitch, width, height);
}
template <class T> __GRIDFOLD_API cudaHostAlloc(T **p, size_t bytes, unsigned flags) { return cudaHostAlloc((void **)p, bytes, flags); }
template <class T> __GRIDFOLD_API cudaMallocHost(T **p, size_t bytes, unsigned flags = 0) { return cudaHostAlloc(p, bytes, flags); }
template <class T> __GRIDFOLD_API cudaHostGetDevicePointer(T **p, void *host, unsigned flags) {
  return cudaHostGetDevicePointer((void **)p, host, flags);
}
__GRIDFOLD_API cudaMalloc3D(cudaPitchedPtr *p, cudaExtent size) {
  p->xsize = size.width, p->ysize = size.height;
  return cudaMallocPitch(&p->ptr, &p->pitch, size.width, size.height * size.depth);
}

// Copies
__GRIDFOLD_IMPORT cudaMemcpy(void *to, const void *from, size_t, cudaMemcpyKind);
__GRIDFOLD_IMPORT cudaMemcpyAsync(void *to, const void *from, size_t, cudaMemcpyKind, cudaStream_t = 0);
__GRIDFOLD_IMPORT cudaMemcpy2D(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height, cudaMemcpyKind);
__GRIDFOLD_IMPORT cudaMemset(void *, int byte, size_t);
__GRIDFOLD_IMPORT cudaMemset2D(void *, size_t pitch, int byte, size_t width, size_t height);
__GRIDFOLD_IMPORT cudaMemsetAsync(void *, int byte, size_t, cudaStream_t = 0);
__GRIDFOLD_IMPORT cudaMemset2DAsync(void *, size_t pitch, int byte, size_t width, size_t height, cudaStream_t = 0);
__GRIDFOLD_IMPORT cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch, size_t width, size_t height, cudaMemcpyKind,
                                    cudaStream_t = 0);
__GRIDFOLD_API cudaMemcpyPeer(void *to, int, const void *from, int, size_t bytes) {
  return cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice);
}
__GRIDFOLD_API cudaMemcpyPeerAsync(void *to, int, const void *from, int, size_t bytes, cudaStream_t stream = 0) {
  return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}
__GRIDFOLD_HOST char *__gridfold_slice(cudaPitchedPtr p, cudaPos at, size_t z) {
  return (char *)p.ptr + ((at.z + z) * p.ysize + at.y) * p.pitch + at.x;
}
__GRIDFOLD_API cudaMemcpy3D(const cudaMemcpy3DParms *p) {
  cudaError_t status = cudaSuccess;
  for (size_t z = 0; z < p->extent.depth && !status; z++)
    status = cudaMemcpy2D(__gridfold_slice(p->dstPtr, p->dstPos, z), p->dstPtr.pitch, __gridfold_slice(p->srcPtr, p->srcPos, z),
                          p->srcPtr.pitch, p->extent.width, p->extent.height, p->kind);
  return status;
}
__GRIDFOLD_API cudaMemset3D(cudaPitchedPtr p, int byte, cudaExtent size) {
  cudaError_t status = cudaSuccess;
  for (size_t z = 0; z < size.depth && !status; z++)
    status = cudaMemset2D(__gridfold_slice(p, {}, z), p.pitch, byte, size.width, size.height);
  return status;
}

// Symbols. A __device__ variable is known by the address of its stand-in on the host.
__GRIDFOLD_IMPORT cudaGetSymbolAddress(void **, const void *symbol);
__GRIDFOLD_IMPORT cudaGetSymbolSize(size_t *, const void *symbol);
__GRIDFOLD_IMPORT cudaMemcpyToSymbol(const void *symbol, const void *from, size_t, size_t offset = 0,
                                     cudaMemcpyKind = cudaMemcpyHostToDevice);
__GRIDFOLD_IMPORT cudaMemcpyFromSymbol(void *to, const void *symbol, size_t, size_t offset = 0,
                                       cudaMemcpyKind = cudaMemcpyDeviceToHost);
__GRIDFOLD_IMPORT cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t, size_t offset, cudaMemcpyKind, cudaStream_t = 0);
__GRIDFOLD_IMPORT cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t, size_t offset, cudaMemcpyKind, cudaStream_t = 0);
template <class T> __GRIDFOLD_API cudaGetSymbolAddress(void **p, const T &symbol) { return cudaGetSymbolAddress(p, (const void *)&symbol); }
template <class T> __GRIDFOLD_API cudaGetSymbolSize(size_t *size, const T &symbol) { return cudaGetSymbolSize(size, (const void *)&symbol); }
template <class T>
__GRIDFOLD_API cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&symbol, from, bytes, offset, kind);
}
template <class T>
__GRIDFOLD_API cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void *)&symbol, bytes, offset, kind);
}
template <class T>
__GRIDFOLD_API cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void *)&symbol, from, bytes, offset, kind, stream);
}
template <class T>
__GRIDFOLD_API cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                         cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, bytes, offset, kind, stream);
}

// Streams. All work runs in the order that it was issued, which is one of the orders that streams allow.
__GRIDFOLD_IMPORT cudaStreamCreateWithFlags(cudaStream_t *, unsigned flags);
__GRIDFOLD_IMPORT cudaStreamDestroy(cudaStream_t);
__GRIDFOLD_IMPORT cudaStreamSynchronize(cudaStream_t);
__GRIDFOLD_IMPORT cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned flags = 0);
__GRIDFOLD_IMPORT cudaStreamQuery(cudaStream_t);
__GRIDFOLD_API cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, cudaStreamDefault); }
__GRIDFOLD_API cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int) { return cudaStreamCreateWithFlags(stream, flags); }
__GRIDFOLD_API cudaStreamGetPriority(cudaStream_t, int *priority) { return *priority = 0, cudaSuccess; }
__GRIDFOLD_API cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least) *least = 0;
  if (greatest) *greatest = 0;
  return cudaSuccess;
}
__GRIDFOLD_API cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned) {
  return callback(stream, cudaStreamSynchronize(stream), data), cudaSuccess;
}
__GRIDFOLD_API cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  cudaError_t status = cudaStreamSynchronize(stream);
  if (!status) function(data);
  return status;
}

// Events
__GRIDFOLD_IMPORT cudaEventCreateWithFlags(cudaEvent_t *, unsigned flags);
__GRIDFOLD_IMPORT cudaEventDestroy(cudaEvent_t);
__GRIDFOLD_IMPORT cudaEventRecord(cudaEvent_t, cudaStream_t = 0);
__GRIDFOLD_IMPORT cudaEventSynchronize(cudaEvent_t);
__GRIDFOLD_IMPORT cudaEventQuery(cudaEvent_t);
__GRIDFOLD_IMPORT cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end);
__GRIDFOLD_API cudaEventCreate(cudaEvent_t *event, unsigned flags = 0) { return cudaEventCreateWithFlags(event, flags); }
__GRIDFOLD_API cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream = 0, unsigned = 0) { return cudaEventRecord(event, stream); }

// Launches. Clang turns kernel<<<...>>>(...) into a call of the first, and then of a stub that calls the second.
extern "C" __attribute__((nomerge)) unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t sharedBytes = 0, cudaStream_t = 0);
__GRIDFOLD_IMPORT cudaLaunchKernel(const void *kernel, dim3 blocks, dim3 threads, void **arguments, size_t sharedBytes, cudaStream_t);
__GRIDFOLD_IMPORT cudaFuncGetAttributes(cudaFuncAttributes *, const void *kernel);
__GRIDFOLD_IMPORT cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute, int value);
__GRIDFOLD_IMPORT cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads, size_t sharedBytes);
__GRIDFOLD_IMPORT cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, const void *kernel, size_t sharedBytes, int mostThreads);
template <class F>
__GRIDFOLD_API cudaLaunchKernel(F *kernel, dim3 blocks, dim3 threads, void **arguments, size_t sharedBytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void *)kernel, blocks, threads, arguments, sharedBytes, stream);
}
template <class F> __GRIDFOLD_API cudaFuncGetAttributes(cudaFuncAttributes *to, F *kernel) { return cudaFuncGetAttributes(to, (const void *)kernel); }
template <class F> __GRIDFOLD_API cudaFuncSetAttribute(F *kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class F> __GRIDFOLD_API cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, F kernel, int threads, size_t sharedBytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads, sharedBytes);
}
template <class F>
__GRIDFOLD_API cudaOccupancyMaxPotentialBlockSize(int *blocks, int *threads, F kernel, size_t sharedBytes = 0, int mostThreads = 0) {
  return cudaOccupancyMaxPotentialBlockSize(blocks, threads, (const void *)kernel, sharedBytes, mostThreads);
}

// A host that has managed or pinned memory is compiled to call these at each load and store: see runtime/host-watch.ts.
#ifndef __CUDA_ARCH__
struct __cudaWatched {
  unsigned from, length;
  struct { unsigned from, to, writes, repeats; } runs[8];
};
extern "C" void __cudaTouched(__cudaWatched *, unsigned address, unsigned bytes, unsigned writes);
extern "C" void __cudaPolled();
// Until the runtime knows where this is, everything is watched.
inline __cudaWatched __gridfold_watched = {0, ~0u};

// It is kept apart, so that what is left is small enough to inline.
inline __attribute__((noinline, nomerge, nodebug, no_sanitize("coverage"))) void __gridfold_watch(unsigned address, unsigned bytes, unsigned writes) {
  for (auto &run : __gridfold_watched.runs) {
    if (run.writes != writes || address > run.to || address + bytes < run.from) continue;
    if (address < run.from) run.from = address;
    else if (address + bytes > run.to) run.to = address + bytes;
    else if (!writes && run.to - run.from <= 8 && ++run.repeats == 1 << 16) __cudaPolled();
    return;
  }
  __cudaTouched(&__gridfold_watched, address, bytes, writes);
}
#define __GRIDFOLD_WATCH(access, bytes, writes) \
  extern "C" inline __attribute__((used, always_inline, nodebug)) void __sanitizer_cov_##access##bytes(void *p) { \
    if ((unsigned)p - __gridfold_watched.from < __gridfold_watched.length) __gridfold_watch((unsigned)p, bytes, writes); \
  }
#define __GRIDFOLD_WATCH_BOTH(bytes) __GRIDFOLD_WATCH(load, bytes, 0) __GRIDFOLD_WATCH(store, bytes, 1)
__GRIDFOLD_WATCH_BOTH(1) __GRIDFOLD_WATCH_BOTH(2) __GRIDFOLD_WATCH_BOTH(4) __GRIDFOLD_WATCH_BOTH(8) __GRIDFOLD_WATCH_BOTH(16)
#endif
