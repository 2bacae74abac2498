// What CUDA gives a kernel: its place in the grid, barriers, atomics, warp functions and intrinsics.
#pragma once

#include "atomics.h"
#include "intrinsics.h"
#include "warps.h"

// The lowering knows these by name, and gives their values wherever they are read.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

__device__ void __gridfold_barrier() asm("gridfold.barrier");
#define __syncthreads() __gridfold_barrier()
__device__ void __threadfence_block() asm("gridfold.fence.block");
__device__ void __threadfence() asm("gridfold.fence.device");
__device__ void __threadfence_system() asm("gridfold.fence.device");
[[noreturn]] __device__ void __trap() asm("gridfold.trap");
__GRIDFOLD_DEVICE void __nanosleep(unsigned) {}

__GRIDFOLD_DEVICE int __syncthreads_count(int predicate) {
  // The count only grows, so it needs no clearing: a call's result is how much it grew.
  __shared__ unsigned __gridfold_count;
  __syncthreads();
  unsigned before = __gridfold_count;
  __syncthreads();
  if (predicate) atomicAdd(&__gridfold_count, 1u);
  __syncthreads();
  return __gridfold_count - before;
}
__GRIDFOLD_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__GRIDFOLD_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }

// Hints to NVIDIA's caches, which WebGPU has no words for.
template <class T> __device__ T __ldg(const T *address) { return *address; }
template <class T> __device__ T __ldca(const T *address) { return *address; }
template <class T> __device__ T __ldcg(const T *address) { return *address; }
template <class T> __device__ T __ldcs(const T *address) { return *address; }
template <class T> __device__ T __ldlu(const T *address) { return *address; }
template <class T, class U = T> __device__ void __stwb(T *address, U value) { *address = value; }
template <class T, class U = T> __device__ void __stwt(T *address, U value) { *address = value; }
template <class T, class U = T> __device__ void __stcg(T *address, U value) { *address = value; }
template <class T, class U = T> __device__ void __stcs(T *address, U value) { *address = value; }
