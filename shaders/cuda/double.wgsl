// IEEE 754 doubles as vec2u, low word first, in integer arithmetic. Every result here is correctly rounded, to nearest.

const F64_SIGN = 0x80000000u;
const F64_INFINITY = vec2u(0u, 0x7ff00000u);
const F64_NAN = vec2u(0u, 0x7ff80000u);

// The magnitude of a finite number: significand × 2^exponent.
struct F64Parts { significand: vec2u, exponent: i32 }

fn f64_sign(a: vec2u) -> u32 {
  return a.y & F64_SIGN;
}

fn f64_with_sign(a: vec2u, sign: u32) -> vec2u {
  return vec2u(a.x, (a.y & ~F64_SIGN) | sign);
}

fn libm_fabs(a: vec2u) -> vec2u {
  return f64_with_sign(a, 0u);
}

fn libm_copysign(a: vec2u, b: vec2u) -> vec2u {
  return f64_with_sign(a, f64_sign(b));
}

// The same number, which is not fused with what it came from.
fn f64_opaque(a: vec2u) -> vec2u {
  return a;
}

fn f64_neg(a: vec2u) -> vec2u {
  return vec2u(a.x, a.y ^ F64_SIGN);
}

fn f64_is_nan(a: vec2u) -> bool {
  return u64_lt(F64_INFINITY, libm_fabs(a));
}

fn f64_is_finite(a: vec2u) -> bool {
  return libm_fabs(a).y < F64_INFINITY.y;
}

fn f64_is_zero(a: vec2u) -> bool {
  return u64_is_zero(libm_fabs(a));
}

// An integer that sorts as the number does.
fn f64_rank(a: vec2u) -> vec2u {
  return i64_neg_if(libm_fabs(a), f64_sign(a) != 0u);
}

fn f64_lt(a: vec2u, b: vec2u) -> bool {
  return !f64_is_nan(a) & !f64_is_nan(b) & i64_lt(f64_rank(a), f64_rank(b));
}

fn f64_le(a: vec2u, b: vec2u) -> bool {
  return !f64_is_nan(a) & !f64_is_nan(b) & !i64_lt(f64_rank(b), f64_rank(a));
}

fn f64_eq(a: vec2u, b: vec2u) -> bool {
  return !f64_is_nan(a) & all(f64_rank(a) == f64_rank(b));
}

fn f64_parts(a: vec2u) -> F64Parts {
  let biased = (a.y >> 20u) & 0x7ffu;
  return F64Parts(vec2u(a.x, (a.y & 0xfffffu) | (u32(biased != 0u) << 20u)), i32(max(biased, 1u)) - 1075);
}

// The parts of a number that is not zero, with the significand's first 1 at `bit`.
fn f64_normalized(a: vec2u, bit: u32) -> F64Parts {
  let parts = f64_parts(a);
  let shift = u64_clz(parts.significand) + bit - 63u;
  return F64Parts(i64_shl(parts.significand, shift), parts.exponent - i32(shift));
}

// The double nearest to significand × 2^exponent.
fn f64_round(sign: u32, significand: vec2u, exponent: i32) -> vec2u {
  let lead = u64_clz(significand);
  let biased = exponent - i32(lead) + 1086;
  let bits = u64_shr_sticky(i64_shl(significand, lead), u32(max(1 - biased, 0)));
  let kept = u64_shr(bits, 11u);
  let up = (bits.x & 0x7ffu) + (kept.x & 1u) > 0x400u;
  // The leading 1 adds itself to the exponent, and so does a carry out of the fraction.
  let packed = i64_add(kept, vec2u(u32(up), u32(max(biased, 1) - 1) << 20u));
  return select(select(packed, F64_INFINITY, biased >= 2047), vec2u(), lead == 64u) | vec2u(0u, sign);
}

fn f64_round_wide(sign: u32, significand: vec4u, exponent: i32) -> vec2u {
  let shift = 64u - u64_clz(significand.zw);
  return f64_round(sign, u128_shr_sticky(significand, shift).xy, exponent + i32(shift));
}

fn f64_add(a: vec2u, b: vec2u) -> vec2u {
  let swap = u64_lt(libm_fabs(a), libm_fabs(b));
  let large = select(a, b, swap);
  let small = select(b, a, swap);
  if !f64_is_finite(large) { return select(large, F64_NAN, all(large == f64_neg(small))); }
  let first = f64_parts(large);
  let second = f64_parts(small);
  let aligned = u64_shr_sticky(i64_shl(second.significand, 10u), u32(first.exponent - second.exponent));
  let sum = i64_add(i64_shl(first.significand, 10u), i64_neg_if(aligned, f64_sign(a ^ b) != 0u));
  return f64_round(f64_sign(select(large, a & b, u64_is_zero(sum))), sum, first.exponent - 10);
}

fn f64_sub(a: vec2u, b: vec2u) -> vec2u {
  return f64_add(a, f64_neg(b));
}

fn f64_mul(a: vec2u, b: vec2u) -> vec2u {
  let sign = f64_sign(a ^ b);
  if !(f64_is_finite(a) & f64_is_finite(b)) {
    let undefined = f64_is_nan(a) | f64_is_nan(b) | f64_is_zero(a) | f64_is_zero(b);
    return select(f64_with_sign(F64_INFINITY, sign), F64_NAN, undefined);
  }
  let first = f64_normalized(a, 63u);
  let second = f64_normalized(b, 63u);
  let product = u64_mul_wide(first.significand, second.significand);
  let sticky = vec2u(u32(!u64_is_zero(product.xy)), 0u);
  return f64_round(sign, product.zw | sticky, first.exponent + second.exponent + 64);
}

fn f64_div(a: vec2u, b: vec2u) -> vec2u {
  let sign = f64_sign(a ^ b);
  let infinite = !f64_is_finite(a) | f64_is_zero(b);
  let zero = !f64_is_finite(b) | f64_is_zero(a);
  if f64_is_nan(a) | f64_is_nan(b) | (infinite & zero) { return F64_NAN; }
  if infinite | zero { return f64_with_sign(select(vec2u(), F64_INFINITY, infinite), sign); }
  let dividend = f64_normalized(a, 52u);
  let divisor = f64_normalized(b, 52u);
  // Long division in digits of 15 bits. A float guesses each digit, too small by at most one.
  let inverse = 0.999999 / f32(u64_shr(divisor.significand, 29u).x);
  var rest = dividend.significand;
  var quotient = vec2u();
  for (var step = 0; step < 4; step++) {
    let digit = u32(f32(u64_shr(rest, 23u).x) * inverse * 512.0);
    rest = i64_sub(i64_shl(rest, 15u), i64_mul(divisor.significand, vec2u(digit, 0u)));
    let more = !u64_lt(rest, divisor.significand);
    rest = select(rest, i64_sub(rest, divisor.significand), more);
    quotient = i64_add(i64_shl(quotient, 15u), vec2u(digit + u32(more), 0u));
  }
  let sticky = vec2u(u32(!u64_is_zero(rest)), 0u);
  return f64_round(sign, quotient | sticky, dividend.exponent - divisor.exponent - 60);
}

fn libm_sqrt(a: vec2u) -> vec2u {
  if f64_is_zero(a) | all(a == F64_INFINITY) { return a; }
  if !f64_is_finite(a) | (f64_sign(a) != 0u) { return F64_NAN; }
  let parts = f64_normalized(a, 63u);
  let odd = parts.exponent & 1;
  var digits = u64_shr(parts.significand, u32(odd));
  var root = vec2u();
  var rest = vec2u();
  // As by hand: each two bits of the number give one of its root.
  for (var step = 0; step < 56; step++) {
    rest = i64_shl(rest, 2u) | vec2u(digits.y >> 30u, 0u);
    digits = i64_shl(digits, 2u);
    let trial = i64_shl(root, 2u) | vec2u(1u, 0u);
    let fits = !u64_lt(rest, trial);
    rest = select(rest, i64_sub(rest, trial), fits);
    root = i64_shl(root, 1u) | vec2u(u32(fits), 0u);
  }
  return f64_round(0u, root | vec2u(u32(!u64_is_zero(rest)), 0u), (parts.exponent + odd) / 2 - 24);
}

fn libm_fma(a: vec2u, b: vec2u, c: vec2u) -> vec2u {
  let finite = f64_is_finite(a) & f64_is_finite(b);
  if finite & !f64_is_finite(c) { return c; }
  if !finite | f64_is_zero(a) | f64_is_zero(b) { return f64_add(f64_mul(a, b), c); }
  let first = f64_normalized(a, 62u);
  let second = f64_normalized(b, 62u);
  let third = f64_normalized(c, 61u);
  let productExponent = first.exponent + second.exponent;
  let addendExponent = select(third.exponent - 64, productExponent, f64_is_zero(c));
  let exponent = max(productExponent, addendExponent);
  let product = u128_shr_sticky(u64_mul_wide(first.significand, second.significand), u32(exponent - productExponent));
  let addend = u128_shr_sticky(vec4u(0u, 0u, third.significand), u32(exponent - addendExponent));
  let sum = u128_add(u128_neg_if(product, f64_sign(a ^ b) != 0u), u128_neg_if(addend, f64_sign(c) != 0u));
  return f64_round_wide(sum.w & F64_SIGN, u128_neg_if(sum, i32(sum.w) < 0), exponent);
}

fn libm_ldexp(a: vec2u, power: i32) -> vec2u {
  let parts = f64_parts(a);
  return select(a, f64_round(f64_sign(a), parts.significand, parts.exponent + clamp(power, -4000, 4000)), f64_is_finite(a));
}

fn libm_fmod(a: vec2u, b: vec2u) -> vec2u {
  if !f64_is_finite(a) | f64_is_nan(b) | f64_is_zero(b) { return F64_NAN; }
  if u64_lt(libm_fabs(a), libm_fabs(b)) { return a; }
  let dividend = f64_normalized(a, 52u);
  let divisor = f64_normalized(b, 52u);
  var rest = dividend.significand;
  for (var bit = dividend.exponent; bit >= divisor.exponent; bit--) {
    rest = i64_shl(select(i64_sub(rest, divisor.significand), rest, u64_lt(rest, divisor.significand)), 1u);
  }
  return f64_round(f64_sign(a), rest, divisor.exponent - 1);
}

fn f64_from_u64(a: vec2u) -> vec2u {
  return f64_round(0u, a, 0);
}

fn f64_from_i64(a: vec2u) -> vec2u {
  return f64_round(a.y & F64_SIGN, i64_abs(a), 0);
}

fn f64_from_u32(a: u32) -> vec2u {
  return f64_from_u64(vec2u(a, 0u));
}

fn f64_from_i32(a: i32) -> vec2u {
  return f64_from_i64(vec2u(u32(a), u32(a >> 31u)));
}

fn f64_from_f32(a: f32) -> vec2u {
  let bits = bitcast<u32>(a);
  let biased = (bits >> 23u) & 0xffu;
  if biased == 0xffu { return select(F64_INFINITY, F64_NAN, f32_is_nan(a)) | vec2u(0u, bits & F64_SIGN); }
  let significand = (bits & 0x7fffffu) | (u32(biased != 0u) << 23u);
  return f64_round(bits & F64_SIGN, vec2u(significand, 0u), i32(max(biased, 1u)) - 150);
}

fn f64_to_f32(a: vec2u) -> f32 {
  let parts = f64_parts(a);
  return select(f32_round(f64_sign(a), parts.significand, parts.exponent), f32_from_bits(0x7fc00000u | f64_sign(a)), f64_is_nan(a));
}

// Conversions to integers cut off the fraction and stop at the type's ends, and a NaN gives the top bit, as on NVIDIA.
fn f64_to_u64(a: vec2u) -> vec2u {
  let parts = f64_normalized(a, 63u);
  if f64_is_nan(a) { return vec2u(0u, F64_SIGN); }
  if (f64_sign(a) != 0u) | (parts.exponent < -63) { return vec2u(); }
  return select(u64_shr(parts.significand, u32(-parts.exponent)), vec2u(0xffffffffu), parts.exponent > 0);
}

fn f64_to_i64(a: vec2u) -> vec2u {
  let magnitude = f64_to_u64(libm_fabs(a));
  let negative = f64_sign(a) != 0u;
  let end = select(vec2u(0xffffffffu, 0x7fffffffu), vec2u(0u, F64_SIGN), negative | f64_is_nan(a));
  return select(i64_neg_if(magnitude, negative), end, i32(magnitude.y) < 0);
}

fn f64_to_u32(a: vec2u) -> u32 {
  let wide = f64_to_u64(a);
  return select(select(wide.x, 0xffffffffu, wide.y != 0u), F64_SIGN, f64_is_nan(a));
}

fn f64_to_i32(a: vec2u) -> i32 {
  let magnitude = f64_to_u32(libm_fabs(a));
  return i32(select(min(magnitude, 0x7fffffffu), 0u - min(magnitude, F64_SIGN), (f64_sign(a) != 0u) | f64_is_nan(a)));
}

fn libm_trunc(a: vec2u) -> vec2u {
  let fractionBits = u32(max(-f64_parts(a).exponent, 0));
  return select(i64_shl(u64_shr(a, fractionBits), fractionBits), vec2u(0u, f64_sign(a)), fractionBits > 52u);
}

fn libm_floor(a: vec2u) -> vec2u {
  let whole = libm_trunc(a);
  return select(whole, f64_sub(whole, f64(1)), f64_lt(a, whole));
}

fn libm_ceil(a: vec2u) -> vec2u {
  return f64_neg(libm_floor(f64_neg(a)));
}

fn libm_round(a: vec2u) -> vec2u {
  return libm_trunc(f64_add(a, libm_copysign(f64(0.49999999999999994), a)));
}

// From 2^52 on a double has no fraction, so adding that rounds to a whole number.
fn libm_rint(a: vec2u) -> vec2u {
  let whole = f64_sub(f64_add(libm_fabs(a), f64(4503599627370496)), f64(4503599627370496));
  return select(libm_copysign(whole, a), a, f64_parts(a).exponent >= 0);
}

fn libm_nearbyint(a: vec2u) -> vec2u {
  return libm_rint(a);
}

fn libm_scalbn(a: vec2u, power: i32) -> vec2u {
  return libm_ldexp(a, power);
}

// Of two zeros, the negative one is the less.
fn libm_fmin(a: vec2u, b: vec2u) -> vec2u {
  return select(select(a, b, f64_is_nan(a) | f64_lt(b, a)), a | b, f64_eq(a, b));
}

fn libm_fmax(a: vec2u, b: vec2u) -> vec2u {
  return select(select(a, b, f64_is_nan(a) | f64_lt(a, b)), a & b, f64_eq(a, b));
}

fn libm_fdim(a: vec2u, b: vec2u) -> vec2u {
  return select(f64_sub(a, b), vec2u(), f64_le(a, b));
}
