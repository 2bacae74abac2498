// Floats with their subnormals, which devices flush to zero: tests that tell where one is lost, and arithmetic that
// keeps them. See core/cuda/lowering/floats.ts.

var<private> flushed: bool;

fn f32_is_zero(x: f32) -> bool { return f32_magnitude(x) == 0u; }

fn f32_is_subnormal(x: f32) -> bool { return f32_magnitude(x) - 1u < 0x7fffffu; }

// Below 2^-100, where a subnormal can still change a sum.
fn f32_is_tiny(x: f32) -> bool { return f32_biased_exponent(x) < 27; }

fn flushes_comparison(a: f32, b: f32) -> bool {
  return f32_is_tiny(a) & f32_is_tiny(b) & (f32_is_subnormal(a) | f32_is_subnormal(b));
}

fn flushes_fadd(sum: f32, a: f32, b: f32) -> bool {
  return flushes_comparison(a, b) | (f32_is_zero(sum) & (f32_magnitude(a) != f32_magnitude(b)));
}

fn flushes_fsub(difference: f32, a: f32, b: f32) -> bool { return flushes_fadd(difference, a, b); }

// A product that is far below the addend, or below 2^-150, counts for nothing on NVIDIA either.
fn flushes_fma(sum: f32, a: f32, b: f32, c: f32) -> bool {
  let counts = !f32_is_zero(a) & !f32_is_zero(b) & (f32_biased_exponent(a) + f32_biased_exponent(b) > 101 + f32_biased_exponent(c));
  let lost = f32_is_subnormal(a) | f32_is_subnormal(b) | (f32_is_zero(sum) & f32_is_tiny(c));
  return (counts & lost) | (f32_is_subnormal(c) & f32_is_tiny(sum));
}

fn flushes_fmul(product: f32, a: f32, b: f32) -> bool { return flushes_fma(product, a, b, 0.0); }

fn flushes_fdiv(quotient: f32, a: f32, b: f32) -> bool {
  return f32_is_subnormal(a) | f32_is_subnormal(b) | (f32_is_zero(quotient) & !f32_is_zero(a) & f32_is_finite(b));
}

// A normal float of the same sign in place of a subnormal, for results that depend on no more than that.
fn f32_stand_in(x: f32) -> f32 { return bitcast<f32>(bitcast<u32>(x) | (u32(f32_is_subnormal(x)) << 23u)); }

fn exact_fma(a: f32, b: f32, c: f32) -> f32 {
  let first = f32_parts(a);
  let second = f32_parts(b);
  let third = f32_parts(c);
  let productExponent = first.exponent + second.exponent - 14;
  let addendExponent = third.exponent - 38;
  let exponent = max(productExponent, addendExponent);
  let product = u64_shr_sticky(i64_shl(u32_mul_wide(first.significand, second.significand), 14u), u32(exponent - productExponent));
  let addend = u64_shr_sticky(vec2u(0u, third.significand << 6u), u32(exponent - addendExponent));
  let sign = f32_sign(a) ^ f32_sign(b);
  let sum = i64_add(i64_neg_if(product, sign != 0u), i64_neg_if(addend, f32_sign(c) != 0u));
  let finite = f32_round(select(sum.y & F32_SIGN, sign & f32_sign(c), u64_is_zero(sum)), i64_abs(sum), exponent);
  let infinite = f32_opaque(f32_stand_in(a)) * f32_opaque(f32_stand_in(b)) + c;
  return f32_plain_nan(select(infinite, select(c, finite, f32_is_finite(c)), f32_is_finite(a) & f32_is_finite(b)));
}

fn exact_fneg(a: f32) -> f32 { return f32_plain_nan(bitcast<f32>(bitcast<u32>(a) ^ F32_SIGN)); }

fn exact_fadd(a: f32, b: f32) -> f32 { return exact_fma(a, 1.0, b); }

fn exact_fsub(a: f32, b: f32) -> f32 { return exact_fadd(a, exact_fneg(b)); }

fn exact_fmul(a: f32, b: f32) -> f32 { return exact_fma(a, b, f32_from_bits(F32_SIGN)); }

fn exact_fdiv(a: f32, b: f32) -> f32 {
  let dividend = f32_parts(a);
  let divisor = f32_parts(b);
  var rest = dividend.significand;
  var quotient = 0u;
  for (var step = 0; step < 4; step++) {
    rest <<= 7u;
    quotient = (quotient << 7u) + rest / divisor.significand;
    rest %= divisor.significand;
  }
  let finite = f32_round(f32_sign(a) ^ f32_sign(b), vec2u(quotient | u32(rest != 0u), 0u), dividend.exponent - divisor.exponent - 28);
  return select(f32_plain_nan(f32_stand_in(a) / f32_opaque(f32_stand_in(b))), finite, f32_is_finite(a) & f32_is_finite(b) & !f32_is_zero(b));
}

// An integer that sorts as the number does.
fn f32_rank(x: f32) -> i32 { return select(1, -1, f32_sign(x) != 0u) * i32(f32_magnitude(x)); }

fn exact_fle(a: f32, b: f32) -> bool { return !f32_is_nan(a) & !f32_is_nan(b) & (f32_rank(a) <= f32_rank(b)); }

fn exact_feq(a: f32, b: f32) -> bool { return !f32_is_nan(a) & (f32_rank(a) == f32_rank(b)); }

fn exact_flt(a: f32, b: f32) -> bool { return exact_fle(a, b) & !exact_feq(a, b); }
