// CUDA's own functions of numbers and bits.
#pragma once

// The built-in is one operation in the data flow, where a conditional would be a branch of the caller's.
#define __GRIDFOLD_PICK(name, first, T, A, B)                                                          \
  __GRIDFOLD_INLINE constexpr T name(A a, B b) {                                                       \
    return __builtin_is_constant_evaluated() ? ((T)a first(T) b ? a : b) : __builtin_elementwise_##name((T)a, (T)b); \
  }
#define __GRIDFOLD_MIN_MAX(T, A, B) __GRIDFOLD_PICK(min, <=, T, A, B) __GRIDFOLD_PICK(max, >=, T, A, B)
#define __GRIDFOLD_INTEGER_MIN_MAX(T)                    \
  __GRIDFOLD_MIN_MAX(T, T, T)                            \
  __GRIDFOLD_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  __GRIDFOLD_MIN_MAX(unsigned T, T, unsigned T)          \
  __GRIDFOLD_MIN_MAX(unsigned T, unsigned T, T)
#define __GRIDFOLD_FLOAT_MIN_MAX(T, A, B)                        \
  __GRIDFOLD_INLINE T min(A a, B b) { return fmin(T(a), T(b)); } \
  __GRIDFOLD_INLINE T max(A a, B b) { return fmax(T(a), T(b)); }

__GRIDFOLD_INTEGER_MIN_MAX(int)
__GRIDFOLD_INTEGER_MIN_MAX(long)
__GRIDFOLD_INTEGER_MIN_MAX(long long)
__GRIDFOLD_FLOAT_MIN_MAX(float, float, float)
__GRIDFOLD_FLOAT_MIN_MAX(double, double, double)
__GRIDFOLD_FLOAT_MIN_MAX(double, float, double)
__GRIDFOLD_FLOAT_MIN_MAX(double, double, float)

__GRIDFOLD_INLINE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
__GRIDFOLD_INLINE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
__GRIDFOLD_INLINE long long llmin(long long a, long long b) { return min(a, b); }
__GRIDFOLD_INLINE long long llmax(long long a, long long b) { return max(a, b); }
__GRIDFOLD_INLINE unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
__GRIDFOLD_INLINE unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

// nvcc gives these to the host as well.
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }

__device__ int __popc(unsigned) asm("wgsl.countOneBits");
__device__ int __clz(int) asm("wgsl.countLeadingZeros");
__device__ unsigned __brev(unsigned) asm("wgsl.reverseBits");
__device__ unsigned __gridfold_lowest_bit(unsigned) asm("wgsl.firstTrailingBit");
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long) asm("library.u64_mulhi");
__device__ long long __mul64hi(long long, long long) asm("library.i64_mulhi");
__GRIDFOLD_DEVICE int __ffs(int x) { return __gridfold_lowest_bit(x) + 1; }
__GRIDFOLD_DEVICE int __popcll(unsigned long long x) { return __popc(x) + __popc(x >> 32); }
__GRIDFOLD_DEVICE int __clzll(long long x) { return x >> 32 ? __clz(x >> 32) : 32 + __clz(x); }
__GRIDFOLD_DEVICE int __ffsll(long long x) { return int(x) || !x ? __ffs(x) : 32 + __ffs(x >> 32); }
__GRIDFOLD_DEVICE unsigned long long __brevll(unsigned long long x) {
  return (unsigned long long)__brev(x) << 32 | __brev(x >> 32);
}
__GRIDFOLD_DEVICE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
__GRIDFOLD_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
__GRIDFOLD_DEVICE int __mul24(int a, int b) { return (a << 8 >> 8) * (b << 8 >> 8); }
__GRIDFOLD_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__GRIDFOLD_DEVICE int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
#define __GRIDFOLD_DOT_OF_BYTES(T, Bytes)                                                                                   \
  __GRIDFOLD_DEVICE T __dp4a(Bytes a, Bytes b, T sum) { return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }       \
  __GRIDFOLD_DEVICE T __dp4a(T a, T b, T sum) { return __dp4a(__builtin_bit_cast(Bytes, a), __builtin_bit_cast(Bytes, b), sum); }
__GRIDFOLD_DOT_OF_BYTES(int, char4)
__GRIDFOLD_DOT_OF_BYTES(unsigned, uchar4)
__GRIDFOLD_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
__GRIDFOLD_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }
__GRIDFOLD_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) << shift % 32 >> 32;
}
__GRIDFOLD_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) >> shift % 32;
}
__GRIDFOLD_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (unsigned(bytes >> 8 * (selector >> 4 * i & 7)) & 255) << 8 * i;
  return result;
}

// The fast forms are the GPU's own instructions, as on NVIDIA.
__device__ float __gridfold_exp2(float) asm("library.f32_fast_exp2");
__device__ float __gridfold_divide(float, float) asm("library.f32_fast_div");
__device__ float __log2f(float) asm("library.f32_fast_log2");
__device__ float __sinf(float) asm("wgsl.sin");
__device__ float __cosf(float) asm("wgsl.cos");
__device__ float __tanf(float) asm("wgsl.tan");
__device__ float __saturatef(float) asm("library.f32_saturate");
__GRIDFOLD_DEVICE float __expf(float x) { return __gridfold_exp2(x * 1.44269504f); }
__GRIDFOLD_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
__GRIDFOLD_DEVICE float __powf(float x, float y) { return __gridfold_exp2(y * __log2f(x)); }
__GRIDFOLD_DEVICE float __exp10f(float x) { return __gridfold_exp2(x * 3.32192809f); }
__GRIDFOLD_DEVICE float __log10f(float x) { return __log2f(x) * 0.30103f; }
__GRIDFOLD_DEVICE void __sincosf(float x, float *sine, float *cosine) { *sine = __sinf(x), *cosine = __cosf(x); }
__GRIDFOLD_DEVICE float __fdividef(float a, float b) { return fabsf(b) > 0x1p126f ? a * copysignf(0, b) : __gridfold_divide(a, b); }
__GRIDFOLD_DEVICE float fdividef(float a, float b) { return a / b; }
__GRIDFOLD_DEVICE float __frsqrt_rn(float x) { return rsqrt(double(x)); }
__GRIDFOLD_DEVICE float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
__GRIDFOLD_DEVICE double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

// These round by themselves, and are never part of an fma.
__device__ float __gridfold_opaque(float) asm("library.f32_opaque");
__device__ double __gridfold_opaque(double) asm("library.f64_opaque");
#define __GRIDFOLD_NEAREST(T, t)                                    \
  __GRIDFOLD_DEVICE T __##t##add_rn(T a, T b) { return __gridfold_opaque(a) + __gridfold_opaque(b); } \
  __GRIDFOLD_DEVICE T __##t##sub_rn(T a, T b) { return __gridfold_opaque(a) - __gridfold_opaque(b); } \
  __GRIDFOLD_DEVICE T __##t##mul_rn(T a, T b) { return __gridfold_opaque(a * b); } \
  __GRIDFOLD_DEVICE T __##t##div_rn(T a, T b) { return a / b; }     \
  __GRIDFOLD_DEVICE T __##t##rcp_rn(T x) { return 1 / x; }          \
  __GRIDFOLD_DEVICE T __##t##sqrt_rn(T x) { return sqrt(x); }

__GRIDFOLD_NEAREST(float, f)
__GRIDFOLD_NEAREST(double, d)

#define __GRIDFOLD_CONVERSIONS(F, name, I)                             \
  __GRIDFOLD_DEVICE I __##F##2##name##_rn(F x) { return rint(x); }     \
  __GRIDFOLD_DEVICE I __##F##2##name##_rz(F x) { return x; }           \
  __GRIDFOLD_DEVICE I __##F##2##name##_ru(F x) { return ceil(x); }     \
  __GRIDFOLD_DEVICE I __##F##2##name##_rd(F x) { return floor(x); }    \
  __GRIDFOLD_DEVICE F __##name##2##F##_rn(I x) { return x; }

__GRIDFOLD_CONVERSIONS(float, int, int)
__GRIDFOLD_CONVERSIONS(float, uint, unsigned)
__GRIDFOLD_CONVERSIONS(float, ll, long long)
__GRIDFOLD_CONVERSIONS(float, ull, unsigned long long)
__GRIDFOLD_CONVERSIONS(double, int, int)
__GRIDFOLD_CONVERSIONS(double, uint, unsigned)
__GRIDFOLD_CONVERSIONS(double, ll, long long)
__GRIDFOLD_CONVERSIONS(double, ull, unsigned long long)

__GRIDFOLD_DEVICE float __double2float_rn(double x) { return x; }
__GRIDFOLD_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
__GRIDFOLD_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
__GRIDFOLD_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
__GRIDFOLD_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
__GRIDFOLD_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
__GRIDFOLD_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
__GRIDFOLD_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__GRIDFOLD_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
__GRIDFOLD_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double((unsigned long long)high << 32 | unsigned(low));
}
