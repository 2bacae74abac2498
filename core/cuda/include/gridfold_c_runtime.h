// What a C file gets for any of CUDA's headers: the common calls of cuda_runtime_api.h.
#pragma once

#include <gridfold_tables.h>

typedef enum cudaError cudaError_t;
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum { cudaHostAllocDefault, cudaMemAttachGlobal };

const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);
__attribute__((nomerge)) cudaError_t
  cudaGetLastError(void), cudaPeekAtLastError(void), cudaDeviceSynchronize(void), cudaDeviceReset(void), cudaSetDevice(int),
  cudaGetDeviceProperties(struct cudaDeviceProp *, int), cudaDeviceGetAttribute(int *, enum cudaDeviceAttr, int),
  cudaMalloc(void **, size_t), cudaMallocManaged(void **, size_t, unsigned), cudaHostAlloc(void **, size_t, unsigned),
  cudaFree(void *), cudaFreeHost(void *), cudaMemGetInfo(size_t *, size_t *), cudaMemset(void *, int, size_t),
  cudaMemcpy(void *, const void *, size_t, enum cudaMemcpyKind),
  cudaMemcpyAsync(void *, const void *, size_t, enum cudaMemcpyKind, cudaStream_t),
  cudaStreamCreateWithFlags(cudaStream_t *, unsigned), cudaStreamSynchronize(cudaStream_t), cudaStreamDestroy(cudaStream_t),
  cudaEventCreateWithFlags(cudaEvent_t *, unsigned), cudaEventRecord(cudaEvent_t, cudaStream_t), cudaEventSynchronize(cudaEvent_t),
  cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t), cudaEventDestroy(cudaEvent_t);
__GRIDFOLD_HOST cudaError_t cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
__GRIDFOLD_HOST cudaError_t cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
__GRIDFOLD_HOST cudaError_t cudaMallocHost(void **p, size_t bytes) { return cudaHostAlloc(p, bytes, 0); }
__GRIDFOLD_HOST cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }
__GRIDFOLD_HOST cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }
