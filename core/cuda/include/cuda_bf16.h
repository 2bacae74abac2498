// bfloat16 and bfloat162. They are written from CUDA's documented interface.
#pragma once

#include <cuda_fp16.h>

#ifdef __CUDA_ARCH__
typedef __bf16 __gridfold_bf16;
#else
typedef unsigned short __gridfold_bf16;
#endif

#define __H __nv_bfloat16
#define __H2 __nv_bfloat162
#define __NAMED(before, after) before##bfloat16##after
#define __GRIDFOLD_FORMAT bf16
#define __GRIDFOLD_FRACTION 7
#include <device/halves.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
