// half and half2. They are written from CUDA's documented interface.
#pragma once

#ifdef __CUDA_ARCH__
typedef _Float16 __gridfold_f16;
#else
typedef unsigned short __gridfold_f16;
#endif

#define __H __half
#define __H2 __half2
#define __NAMED(before, after) before##half##after
#define __GRIDFOLD_FORMAT f16
#define __GRIDFOLD_FRACTION 10
#include <device/halves.h>

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
