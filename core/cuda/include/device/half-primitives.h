// The operations that halves.h is written in, for one format. In kernels they are the number library's, on one of Clang's
// own 16-bit floats, so that the data flow knows their type. The host works on the bits.

#ifndef __GRIDFOLD_JOIN
#define __GRIDFOLD_PASTE(a, b) a##b
#define __GRIDFOLD_JOIN(a, b) __GRIDFOLD_PASTE(a, b)
#define __GRIDFOLD_QUOTE(word) #word
#define __GRIDFOLD_TEXT(word) __GRIDFOLD_QUOTE(word)
#define __GRIDFOLD_LABEL(name) asm("library." __GRIDFOLD_TEXT(__GRIDFOLD_FORMAT) "_" #name)
#ifdef __CUDA_ARCH__
#define __GRIDFOLD_PRIMITIVE(Result, name, parameters, ...) __host__ __device__ Result name parameters __GRIDFOLD_LABEL(name);
#else
#define __GRIDFOLD_PRIMITIVE(Result, name, parameters, ...) __GRIDFOLD_INLINE Result name parameters { __VA_ARGS__; }
#endif

// Whatever is called `convert` is one conversion in the data flow.
namespace __gridfold_halves {
enum Rounding { rn, rz, ru, rd };

// These give the float of the two nearest whose last bit is 1, which can be rounded again with no harm.
__GRIDFOLD_INLINE float odd(float x) { return x; }
__GRIDFOLD_INLINE float odd(double x) {
  float nearest = x;
  if (nearest == x || x != x) return nearest;
  return __builtin_bit_cast(float, (__builtin_bit_cast(unsigned, nearest) - (x < 0 ? nearest < x : nearest > x)) | 1);
}
template <class Integer> __GRIDFOLD_INLINE float odd(Integer n) {
  typedef __make_unsigned(decltype(+n)) Unsigned;
  Unsigned magnitude = n < 0 ? -Unsigned(n) : n;
  int dropped = max(0, 40 - __builtin_clzll(magnitude | 1));
  unsigned kept = magnitude >> dropped | (magnitude >> dropped << dropped != magnitude);
  return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, float(kept)) + (dropped << 23) + (unsigned(n < 0) << 31));
}

template <class Integer> __GRIDFOLD_INLINE Integer convert(float x) {
  constexpr Integer least = Integer(-1) < 0 ? Integer(1ull << (8 * sizeof(Integer) - 1)) : 0, most = ~least;
  if (__builtin_isnan(x)) return sizeof(Integer) == 8 ? Integer(1ull << 63) : 0;
  return x <= least - 1.0f ? least : x >= most ? most : Integer(x);
}
}
#endif

namespace __gridfold_halves::__GRIDFOLD_FORMAT {
typedef __GRIDFOLD_JOIN(__gridfold_, __GRIDFOLD_FORMAT) Bits;
constexpr unsigned fraction = __GRIDFOLD_FRACTION, bias = 0x3fff >> fraction, infinity = 0x7fff >> fraction << fraction;

__GRIDFOLD_INLINE constexpr Bits bitcast(unsigned short bits) { return __builtin_bit_cast(Bits, bits); }
__GRIDFOLD_INLINE constexpr unsigned short raw(Bits a) { return __builtin_bit_cast(unsigned short, a); }

__GRIDFOLD_PRIMITIVE(float, to_f32, (Bits a),
  if (bias == 127) return __builtin_bit_cast(float, unsigned(a) << 16);
  unsigned magnitude = a & 0x7fff;
  if (magnitude > infinity) return __builtin_nanf("");
  float x = magnitude == infinity ? __builtin_inff() : __builtin_bit_cast(float, magnitude << 13) * 0x1p112f;
  return a & 0x8000 ? -x : x)

__GRIDFOLD_PRIMITIVE(Bits, from_f32, (float x),
  unsigned bits = __builtin_bit_cast(unsigned, x), magnitude = bits & 0x7fffffff, sign = bits >> 16 & 0x8000, dropped = 23 - fraction;
  if (x != x) return 0x7fff;
  if (bias == 15 && magnitude < 0x38800000) return sign | unsigned(__builtin_rintf(__builtin_fabsf(x) * 0x1p24f));
  return sign | min(infinity, (magnitude - ((127 - bias) << 23) + (1 << (dropped - 1)) - 1 + (magnitude >> dropped & 1)) >> dropped))

#define __GRIDFOLD_ARITHMETIC(name, sign) \
  __GRIDFOLD_PRIMITIVE(Bits, name, (Bits a, Bits b), return from_f32(to_f32(a) sign to_f32(b)))
__GRIDFOLD_ARITHMETIC(fadd, +) __GRIDFOLD_ARITHMETIC(fsub, -) __GRIDFOLD_ARITHMETIC(fmul, *) __GRIDFOLD_ARITHMETIC(fdiv, /)
__GRIDFOLD_ARITHMETIC(fadd_rn, +) __GRIDFOLD_ARITHMETIC(fsub_rn, -) __GRIDFOLD_ARITHMETIC(fmul_rn, *)

#define __GRIDFOLD_COMPARISON(name, sign) __GRIDFOLD_PRIMITIVE(bool, name, (Bits a, Bits b), return to_f32(a) sign to_f32(b))
__GRIDFOLD_COMPARISON(eq, ==) __GRIDFOLD_COMPARISON(ne, !=) __GRIDFOLD_COMPARISON(lt, <)
__GRIDFOLD_COMPARISON(le, <=) __GRIDFOLD_COMPARISON(gt, >) __GRIDFOLD_COMPARISON(ge, >=)

__GRIDFOLD_PRIMITIVE(bool, isnan, (Bits a), return (a & 0x7fff) > infinity)
__GRIDFOLD_PRIMITIVE(Bits, fneg, (Bits a), return isnan(a) ? 0x7fff : a ^ 0x8000)
__GRIDFOLD_PRIMITIVE(Bits, fabs, (Bits a), return isnan(a) ? 0x7fff : a & 0x7fff)
__GRIDFOLD_PRIMITIVE(Bits, fmax, (Bits a, Bits b), return eq(a, b) ? a & b : from_f32(__builtin_fmaxf(to_f32(a), to_f32(b))))
__GRIDFOLD_PRIMITIVE(Bits, fmin, (Bits a, Bits b), return eq(a, b) ? a | b : from_f32(__builtin_fminf(to_f32(a), to_f32(b))))
__GRIDFOLD_PRIMITIVE(Bits, saturate, (Bits a), return a > infinity ? 0 : min(unsigned(a), bias << fraction))

__device__ Bits fma(Bits, Bits, Bits) __GRIDFOLD_LABEL(fma);
__device__ Bits update(Bits *, Bits) asm("gridfold.atomic.add." __GRIDFOLD_TEXT(__GRIDFOLD_FORMAT));

template <class Number> __GRIDFOLD_INLINE Bits convert(Number number, Rounding mode) {
  // What a float cannot hold of an integer is beyond any f16.
  float x = bias == 15 && __is_integral(Number) ? float(number) : odd(number);
  unsigned short nearest = raw(from_f32(x));
  if (mode == rn || __builtin_isnan(x)) return bitcast(nearest);
  unsigned wanted = __builtin_bit_cast(unsigned, x) << 1, got = __builtin_bit_cast(unsigned, to_f32(bitcast(nearest))) << 1;
  return bitcast(mode == (nearest & 0x8000 ? rd : ru) ? nearest + (got < wanted) : nearest - (got > wanted));
}
}
