// Comes before every CUDA and C++ file: CUDA's keywords, and the C library.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// A C++ file may declare a kernel, but cannot launch one.
#ifdef __CUDACC__
#define __global__ __attribute__((global))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __global__
#define __launch_bounds__(...)
#endif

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

#include <gridfold_library_end.h>
