// Comes before every CUDA file, as nvcc's header of this name does. It is written from CUDA's documented interface.
#pragma once

// Helper headers, such as those of NVIDIA's samples, test for these names.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define __NVCC__
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define CUDA_VERSION 12000
#define CUDART_VERSION CUDA_VERSION

// Gridfold clocks the blocks itself, so gridfold.cuh has nothing to record.
#define GRIDFOLD_DISABLE

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define CUDART_CB

// The runtime keeps what lies in this section of the host's memory equal to its twin on the device.
#ifdef __CUDA_ARCH__
#define __managed__ __device__
#else
#define __managed__ __device__ __attribute__((section("managed")))
#endif

// With no debug information of its own, such a function stands on the line that calls it.
#define __GRIDFOLD_HOST __forceinline__ __attribute__((nodebug))
#define __GRIDFOLD_INLINE __host__ __device__ __GRIDFOLD_HOST

#include <gridfold_library_begin.h>

#include <device/before-libc.h>
#include <device/printf.h>

#include <gridfold_libc.h>
#include <vector_types.h>

#include <device/device.h>

#include <gridfold_library_end.h>

#include <cuda_runtime_api.h>
