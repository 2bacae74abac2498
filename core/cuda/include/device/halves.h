// A 16-bit float, its pair, and their functions. cuda_fp16.h and cuda_bf16.h each read this once, with their own names:
// __H for the number, __H2 for the pair, and __NAMED for a function that has the format's name within its own.
#include "half-primitives.h"

#define __OP __gridfold_halves::__GRIDFOLD_FORMAT

struct __GRIDFOLD_JOIN(__H, _raw) { unsigned short x; };
struct alignas(4) __GRIDFOLD_JOIN(__H2, _raw) { unsigned short x, y; };

struct __H {
  typedef __GRIDFOLD_JOIN(__H, _raw) Raw;
  __OP::Bits __x;

  __H() = default;
  __GRIDFOLD_INLINE constexpr __H(Raw raw) : __x(__OP::bitcast(raw.x)) {}
  __GRIDFOLD_INLINE __H(float x) : __x(__OP::from_f32(x)) {}
  __GRIDFOLD_INLINE __H(double x) : __x(__OP::convert(x, __gridfold_halves::rn)) {}
  template <class Integer, typename __gridfold_if<__is_integral(Integer), int>::type = 0>
  __GRIDFOLD_INLINE __H(Integer n) : __x(__OP::convert(n, __gridfold_halves::rn)) {}
  template <class Other, class = decltype(Other::__x)> __GRIDFOLD_INLINE explicit __H(const Other &other) : __H(float(other)) {}
  __GRIDFOLD_INLINE static __H __of(__OP::Bits bits) {
    __H made;
    made.__x = bits;
    return made;
  }

  // A volatile one is reached only through its raw form.
  template <class = void> __GRIDFOLD_INLINE __H &operator=(const Raw &raw) { return *this = __H(raw); }
  template <class = void> __GRIDFOLD_INLINE void operator=(const Raw &raw) volatile { __x = __OP::bitcast(raw.x); }
  __GRIDFOLD_INLINE operator Raw() const volatile { return {__OP::raw(__x)}; }
  __GRIDFOLD_INLINE operator float() const { return __OP::to_f32(__x); }
  __GRIDFOLD_INLINE operator bool() const { return __OP::raw(__x) & 0x7fff; }
#define __GRIDFOLD_TO(I) __GRIDFOLD_INLINE operator I() const { return __gridfold_halves::convert<I>(__OP::to_f32(__x)); }
  __GRIDFOLD_TO(char) __GRIDFOLD_TO(signed char) __GRIDFOLD_TO(unsigned char) __GRIDFOLD_TO(short) __GRIDFOLD_TO(unsigned short)
  __GRIDFOLD_TO(int) __GRIDFOLD_TO(unsigned) __GRIDFOLD_TO(long long) __GRIDFOLD_TO(unsigned long long)
};

struct alignas(4) __H2 {
  typedef __GRIDFOLD_JOIN(__H2, _raw) Raw;
  __H x, y;

  __H2() = default;
  __GRIDFOLD_INLINE constexpr __H2(const __H &x, const __H &y) : x(x), y(y) {}
  __GRIDFOLD_INLINE __H2(Raw raw) : x(__H::Raw{raw.x}), y(__H::Raw{raw.y}) {}
  __GRIDFOLD_INLINE operator Raw() const { return {__OP::raw(x.__x), __OP::raw(y.__x)}; }
};

// Conversions
#define __GRIDFOLD_ROUNDED(From, from, mode) \
  __GRIDFOLD_INLINE __H __NAMED(__##from##2, _##mode)(From x) { return __H::__of(__OP::convert(x, __gridfold_halves::mode)); }
#define __GRIDFOLD_WHOLE(I, name, mode, whole) \
  __GRIDFOLD_DEVICE I __NAMED(__, 2##name##_##mode)(__H a) { return whole(a); }
#define __GRIDFOLD_INTEGER(I, name)                                                                                               \
  __GRIDFOLD_ROUNDED(I, name, rn) __GRIDFOLD_ROUNDED(I, name, rz) __GRIDFOLD_ROUNDED(I, name, ru) __GRIDFOLD_ROUNDED(I, name, rd) \
  __GRIDFOLD_WHOLE(I, name, rn, hrint) __GRIDFOLD_WHOLE(I, name, ru, hceil) __GRIDFOLD_WHOLE(I, name, rd, hfloor)                 \
  __GRIDFOLD_INLINE I __NAMED(__, 2##name##_rz)(__H a) { return a; }

__GRIDFOLD_INLINE __H __NAMED(__float2, )(float x) { return x; }
__GRIDFOLD_INLINE __H __NAMED(__float2, _rn)(float x) { return x; }
__GRIDFOLD_ROUNDED(float, float, rz) __GRIDFOLD_ROUNDED(float, float, ru) __GRIDFOLD_ROUNDED(float, float, rd)
__GRIDFOLD_INLINE __H __NAMED(__double2, )(double x) { return x; }
__GRIDFOLD_INLINE float __NAMED(__, 2float)(__H a) { return __OP::to_f32(a.__x); }
__GRIDFOLD_INLINE signed char __NAMED(__, 2char_rz)(__H a) { return a; }
__GRIDFOLD_INLINE unsigned char __NAMED(__, 2uchar_rz)(__H a) { return a; }
__GRIDFOLD_INLINE short __NAMED(__, _as_short)(__H a) { return __OP::raw(a.__x); }
__GRIDFOLD_INLINE unsigned short __NAMED(__, _as_ushort)(__H a) { return __OP::raw(a.__x); }
__GRIDFOLD_INLINE __H __NAMED(__short_as_, )(short bits) { return __H::__of(__OP::bitcast(bits)); }
__GRIDFOLD_INLINE __H __NAMED(__ushort_as_, )(unsigned short bits) { return __H::__of(__OP::bitcast(bits)); }

// Pairs
__GRIDFOLD_INLINE __H2 __NAMED(make_, 2)(__H x, __H y) { return {x, y}; }
__GRIDFOLD_INLINE __H2 __NAMED(__halves2, 2)(__H x, __H y) { return {x, y}; }
__GRIDFOLD_INLINE __H2 __GRIDFOLD_JOIN(__NAMED(__, 2), __NAMED(, 2))(__H a) { return {a, a}; }
__GRIDFOLD_INLINE __H2 __NAMED(__float2, 2_rn)(float x) { return {x, x}; }
__GRIDFOLD_INLINE __H2 __NAMED(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__GRIDFOLD_INLINE __H2 __NAMED(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__GRIDFOLD_INLINE float2 __NAMED(__, 22float2)(__H2 a) { return {a.x, a.y}; }
__GRIDFOLD_INLINE float __low2float(__H2 a) { return a.x; }
__GRIDFOLD_INLINE float __high2float(__H2 a) { return a.y; }
__GRIDFOLD_INLINE __H __NAMED(__low2, )(__H2 a) { return a.x; }
__GRIDFOLD_INLINE __H __NAMED(__high2, )(__H2 a) { return a.y; }
__GRIDFOLD_INLINE __H2 __NAMED(__low2, 2)(__H2 a) { return {a.x, a.x}; }
__GRIDFOLD_INLINE __H2 __NAMED(__high2, 2)(__H2 a) { return {a.y, a.y}; }
__GRIDFOLD_INLINE __H2 __NAMED(__lows2, 2)(__H2 a, __H2 b) { return {a.x, b.x}; }
__GRIDFOLD_INLINE __H2 __NAMED(__highs2, 2)(__H2 a, __H2 b) { return {a.y, b.y}; }
__GRIDFOLD_INLINE __H2 __lowhigh2highlow(__H2 a) { return {a.y, a.x}; }

// A function of one, two or three, and its twin for pairs. The value is an expression of the bits a, b and c.
#define __GRIDFOLD_UNARY(space, name, twin, ...)                                 \
  space __H name(__H x) { __OP::Bits a = x.__x; return __H::__of(__VA_ARGS__); } \
  space __H2 twin(__H2 a) { return {name(a.x), name(a.y)}; }
#define __GRIDFOLD_BINARY(name, twin, ...)                                                                     \
  __GRIDFOLD_INLINE __H name(__H x, __H y) { __OP::Bits a = x.__x, b = y.__x; return __H::__of(__VA_ARGS__); } \
  __GRIDFOLD_INLINE __H2 twin(__H2 a, __H2 b) { return {name(a.x, b.x), name(a.y, b.y)}; }
#define __GRIDFOLD_FMA(suffix, ...)                           \
  __GRIDFOLD_DEVICE __H __hfma##suffix(__H a, __H b, __H c) { \
    __OP::Bits sum = __OP::fma(a.__x, b.__x, c.__x);          \
    return __H::__of(__VA_ARGS__);                            \
  }                                                           \
  __GRIDFOLD_DEVICE __H2 __hfma2##suffix(__H2 a, __H2 b, __H2 c) { return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; }
#define __GRIDFOLD_FORMS(name)                                                 \
  __GRIDFOLD_BINARY(__h##name, __h##name##2, __OP::f##name(a, b))              \
  __GRIDFOLD_BINARY(__h##name##_rn, __h##name##2_rn, __OP::f##name##_rn(a, b)) \
  __GRIDFOLD_BINARY(__h##name##_sat, __h##name##2_sat, __OP::saturate(__OP::f##name(a, b)))
#define __GRIDFOLD_BOUND(name)                                    \
  __GRIDFOLD_BINARY(__h##name, __h##name##2, __OP::f##name(a, b)) \
  __GRIDFOLD_BINARY(__h##name##_nan, __h##name##2_nan, __OP::isnan(a) || __OP::isnan(b) ? __OP::bitcast(0x7fff) : __OP::f##name(a, b))
#define __GRIDFOLD_MATHS(name)                                          \
  namespace __OP { __device__ Bits name(Bits) __GRIDFOLD_LABEL(name); } \
  __GRIDFOLD_UNARY(__GRIDFOLD_DEVICE, h##name, h2##name, __OP::name(a))

__GRIDFOLD_FORMS(add) __GRIDFOLD_FORMS(sub) __GRIDFOLD_FORMS(mul) __GRIDFOLD_BOUND(max) __GRIDFOLD_BOUND(min)
__GRIDFOLD_BINARY(__hdiv, __h2div, __OP::fdiv(a, b))
__GRIDFOLD_UNARY(__GRIDFOLD_INLINE, __hneg, __hneg2, __OP::fneg(a))
__GRIDFOLD_UNARY(__GRIDFOLD_INLINE, __habs, __habs2, __OP::fabs(a))
__GRIDFOLD_UNARY(__GRIDFOLD_DEVICE, hrcp, h2rcp, __OP::fdiv(__OP::from_f32(1), a))
__GRIDFOLD_FMA(, sum)
__GRIDFOLD_FMA(_sat, __OP::saturate(sum))
__GRIDFOLD_FMA(_relu, __OP::isnan(sum) ? sum : __OP::fmax(sum, __OP::from_f32(0)))
__GRIDFOLD_DEVICE __H2 __hcmadd(__H2 a, __H2 b, __H2 c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}
__GRIDFOLD_MATHS(exp) __GRIDFOLD_MATHS(exp2) __GRIDFOLD_MATHS(exp10) __GRIDFOLD_MATHS(log) __GRIDFOLD_MATHS(log2)
__GRIDFOLD_MATHS(log10) __GRIDFOLD_MATHS(sin) __GRIDFOLD_MATHS(cos) __GRIDFOLD_MATHS(tanh) __GRIDFOLD_MATHS(sqrt)
__GRIDFOLD_MATHS(rsqrt) __GRIDFOLD_MATHS(ceil) __GRIDFOLD_MATHS(floor) __GRIDFOLD_MATHS(trunc) __GRIDFOLD_MATHS(rint)

__GRIDFOLD_INTEGER(short, short) __GRIDFOLD_INTEGER(unsigned short, ushort) __GRIDFOLD_INTEGER(int, int)
__GRIDFOLD_INTEGER(unsigned, uint) __GRIDFOLD_INTEGER(long long, ll) __GRIDFOLD_INTEGER(unsigned long long, ull)

// Comparisons. Those that end in u also hold of a NaN.
#define __GRIDFOLD_TEST(name, ...)                                                                                         \
  __GRIDFOLD_INLINE bool __h##name(__H x, __H y) { __OP::Bits a = x.__x, b = y.__x; return __VA_ARGS__; }                  \
  __GRIDFOLD_INLINE __H2 __h##name##2(__H2 a, __H2 b) { return {float(__h##name(a.x, b.x)), float(__h##name(a.y, b.y))}; } \
  __GRIDFOLD_INLINE bool __hb##name##2(__H2 a, __H2 b) { return __h##name(a.x, b.x) & __h##name(a.y, b.y); }               \
  __GRIDFOLD_INLINE unsigned __h##name##2_mask(__H2 a, __H2 b) { return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u; }

__GRIDFOLD_TEST(eq, __OP::eq(a, b)) __GRIDFOLD_TEST(ne, __OP::lt(a, b) | __OP::gt(a, b))
__GRIDFOLD_TEST(equ, !(__OP::lt(a, b) | __OP::gt(a, b))) __GRIDFOLD_TEST(neu, __OP::ne(a, b))
__GRIDFOLD_TEST(lt, __OP::lt(a, b)) __GRIDFOLD_TEST(le, __OP::le(a, b)) __GRIDFOLD_TEST(gt, __OP::gt(a, b)) __GRIDFOLD_TEST(ge, __OP::ge(a, b))
__GRIDFOLD_TEST(ltu, !__OP::ge(a, b)) __GRIDFOLD_TEST(leu, !__OP::gt(a, b)) __GRIDFOLD_TEST(gtu, !__OP::le(a, b)) __GRIDFOLD_TEST(geu, !__OP::lt(a, b))
__GRIDFOLD_INLINE bool __hisnan(__H a) { return __OP::isnan(a.__x); }
__GRIDFOLD_INLINE __H2 __hisnan2(__H2 a) { return {float(__hisnan(a.x)), float(__hisnan(a.y))}; }
__GRIDFOLD_INLINE int __hisinf(__H a) { return (__OP::raw(a.__x) == __OP::infinity) - (__OP::raw(a.__x) == (__OP::infinity | 0x8000)); }

// Programs for older cards, or for PyTorch, define the rest for themselves, and a function is chosen before a template.
#define __GRIDFOLD_OPERATOR template <class = void> __GRIDFOLD_INLINE
#define __GRIDFOLD_SIGN(T, sign, function)                                               \
  __GRIDFOLD_OPERATOR T operator sign(const T &a, const T &b) { return function(a, b); } \
  __GRIDFOLD_OPERATOR T &operator sign##=(T &a, const T &b) { return a = function(a, b); }
#define __GRIDFOLD_RELATION(sign, name)                                                          \
  __GRIDFOLD_OPERATOR bool operator sign(const __H &a, const __H &b) { return __h##name(a, b); } \
  __GRIDFOLD_OPERATOR bool operator sign(const __H2 &a, const __H2 &b) { return __hb##name##2(a, b); }
#define __GRIDFOLD_STEP(T, step, sign, one)                             \
  __GRIDFOLD_OPERATOR T &operator step(T &a) { return a = a sign one; } \
  __GRIDFOLD_OPERATOR T operator step(T &a, int) { T before = a; return step a, before; }
#define __GRIDFOLD_SIGNS(T, twin, divide, one)                            \
  __GRIDFOLD_SIGN(T, +, __hadd##twin) __GRIDFOLD_SIGN(T, -, __hsub##twin) \
  __GRIDFOLD_SIGN(T, *, __hmul##twin) __GRIDFOLD_SIGN(T, /, divide)       \
  __GRIDFOLD_STEP(T, ++, +, one) __GRIDFOLD_STEP(T, --, -, one)           \
  __GRIDFOLD_OPERATOR T operator+(const T &a) { return a; }               \
  __GRIDFOLD_OPERATOR T operator-(const T &a) { return __hneg##twin(a); }

__GRIDFOLD_SIGNS(__H, , __hdiv, __H(1.0f))
__GRIDFOLD_SIGNS(__H2, 2, __h2div, __H2(1.0f, 1.0f))
__GRIDFOLD_RELATION(==, eq) __GRIDFOLD_RELATION(!=, neu) __GRIDFOLD_RELATION(<, lt)
__GRIDFOLD_RELATION(<=, le) __GRIDFOLD_RELATION(>, gt) __GRIDFOLD_RELATION(>=, ge)

// As on NVIDIA, each half of a pair is added atomically by itself.
template <class = void> __device__ __H atomicAdd(__H *sum, __H x) { return __H::__of(__OP::update(&sum->__x, x.__x)); }
template <class = void> __device__ __H2 atomicAdd(__H2 *sum, __H2 x) { return {atomicAdd<>(&sum->x, x.x), atomicAdd<>(&sum->y, x.y)}; }

// A number a shuffle, so that the data flow keeps the two of a pair apart.
__GRIDFOLD_DEVICE __H __gridfold_shuffle(unsigned mask, __H a, unsigned lane) {
  return __H::__of(__OP::bitcast(__gridfold_exchange(mask, __OP::raw(a.__x), lane)));
}
__GRIDFOLD_DEVICE __H2 __gridfold_shuffle(unsigned mask, __H2 a, unsigned lane) {
  return {__gridfold_shuffle(mask, a.x, lane), __gridfold_shuffle(mask, a.y, lane)};
}

#undef __H
#undef __H2
#undef __NAMED
#undef __GRIDFOLD_FORMAT
#undef __GRIDFOLD_FRACTION
