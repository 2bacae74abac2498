// `half` and `bfloat16`, as the low 16 bits of a u32. WGSL's own f16 is optional, and may flush or round otherwise.
// Each `half_` function is made twice, as `f16_` and `bf16_`, with that format's FRACTION bits and exponent BIAS.

fn f16_to_f32(a: u32) -> f32 {
  let magnitude = a & 0x7fffu;
  let finite = select((magnitude << 13u) + 0x38000000u, bitcast<u32>(f32(magnitude) * 0x1p-24f), magnitude < 0x400u);
  let bits = select(finite, F32_INFINITY, magnitude == 0x7c00u) | ((a & 0x8000u) << 16u);
  return bitcast<f32>(select(bits, 0x7fffffffu, magnitude > 0x7c00u));
}

// Adding a half makes a float's last place that of a subnormal f16.
fn f16_from_f32(x: f32) -> u32 {
  let magnitude = f32_magnitude(x);
  let normal = min((magnitude - 0x37fff001u + ((magnitude >> 13u) & 1u)) >> 13u, 0x7c00u);
  let subnormal = bitcast<u32>(bitcast<f32>(magnitude) + 0.5) - 0x3f000000u;
  return select(select(normal, subnormal, magnitude < 0x38800000u) | (f32_sign(x) >> 16u), 0x7fffu, f32_is_nan(x));
}

fn bf16_to_f32(a: u32) -> f32 { return bitcast<f32>(a << 16u); }

fn bf16_from_f32(x: f32) -> u32 {
  let bits = bitcast<u32>(x);
  return select((bits + 0x7fffu + ((bits >> 16u) & 1u)) >> 16u, 0x7fffu, f32_is_nan(x));
}

// A float has over twice the digits, so rounding to it first changes nothing.
fn f16_fadd(a: u32, b: u32) -> u32 { return f16_from_f32(f32_opaque(f16_to_f32(a)) + f32_opaque(f16_to_f32(b))); }

fn f16_fmul(a: u32, b: u32) -> u32 { return f16_from_f32(f32_opaque(f16_to_f32(a)) * f32_opaque(f16_to_f32(b))); }

// A subnormal bfloat16 is a subnormal float too, which a device may flush.
fn bf16_fadd(a: u32, b: u32) -> u32 { return bf16_fma(a, 0x3f80u, b); }

fn bf16_fmul(a: u32, b: u32) -> u32 { return bf16_fma(a, b, 0x8000u); }

fn half_fsub(a: u32, b: u32) -> u32 { return half_fadd(a, b ^ 0x8000u); }

fn half_fdiv(a: u32, b: u32) -> u32 { return half_from_f32(exact_fdiv(half_to_f32(a), half_to_f32(b))); }

// These are never part of an fma.
fn half_fadd_rn(a: u32, b: u32) -> u32 { return half_fadd(a, b); }

fn half_fsub_rn(a: u32, b: u32) -> u32 { return half_fsub(a, b); }

fn half_fmul_rn(a: u32, b: u32) -> u32 { return half_fmul(a, b); }

// The lowest bit is set where any was shifted out.
fn u32_shr_sticky(bits: u32, count: i32) -> u32 {
  let kept = bits >> u32(min(count, 31));
  return kept | u32((kept << u32(min(count, 31))) != bits);
}

const half_INFINITY = (2u * BIAS + 1u) << FRACTION;

// The magnitude nearest to significand × 2^exponent.
fn half_round(significand: u32, exponent: i32) -> u32 {
  let lead = countLeadingZeros(significand);
  let biased = exponent - i32(lead) + 31 + BIAS;
  let bits = u32_shr_sticky(significand << lead, 29 - FRACTION + max(1 - biased, 0));
  let packed = ((bits + 1u + ((bits >> 2u) & 1u)) >> 2u) + (u32(max(biased, 1) - 1) << FRACTION);
  return select(min(packed, half_INFINITY), 0u, significand == 0u);
}

fn half_fma(a: u32, b: u32, c: u32) -> u32 {
  let x = half_to_f32(a);
  let y = half_to_f32(b);
  let z = half_to_f32(c);
  let first = f32_parts(x);
  let second = f32_parts(y);
  let third = f32_parts(z);
  let productExponent = first.exponent + second.exponent + 18;
  let exponent = max(productExponent, third.exponent - 5);
  let product = i32(u32_shr_sticky((first.significand >> 9u) * (second.significand >> 9u), exponent - productExponent));
  let addend = i32(u32_shr_sticky(third.significand << 5u, exponent - third.exponent + 5));
  let sum = select(product, -product, (a ^ b) >= 0x8000u) + select(addend, -addend, c >= 0x8000u);
  let finite = half_round(u32(abs(sum)), exponent) | (select(u32(sum) >> 16u, (a ^ b) & c, sum == 0) & 0x8000u);
  let infinite = select(f32_opaque(f32_stand_in(x)) * f32_opaque(f32_stand_in(y)) + z, z, f32_is_finite(x) & f32_is_finite(y));
  return select(half_from_f32(infinite), finite, max(max(a & 0x7fffu, b & 0x7fffu), c & 0x7fffu) < half_INFINITY);
}

fn half_isnan(a: u32) -> bool { return (a & 0x7fffu) > half_INFINITY; }

fn half_fneg(a: u32) -> u32 { return select(a ^ 0x8000u, 0x7fffu, half_isnan(a)); }

fn half_fabs(a: u32) -> u32 { return select(a & 0x7fffu, 0x7fffu, half_isnan(a)); }

// An integer that sorts as the number does.
fn half_rank(a: u32) -> i32 { return select(i32(a), 0x8000 - i32(a), a >= 0x8000u); }

fn half_lt(a: u32, b: u32) -> bool { return !half_isnan(a) & !half_isnan(b) & (half_rank(a) < half_rank(b)); }

fn half_le(a: u32, b: u32) -> bool { return !half_isnan(a) & !half_isnan(b) & (half_rank(a) <= half_rank(b)); }

fn half_gt(a: u32, b: u32) -> bool { return half_lt(b, a); }

fn half_ge(a: u32, b: u32) -> bool { return half_le(b, a); }

fn half_eq(a: u32, b: u32) -> bool { return !half_isnan(a) & (half_rank(a) == half_rank(b)); }

fn half_ne(a: u32, b: u32) -> bool { return !half_eq(a, b); }

// A NaN loses, and -0 is below 0.
fn half_fmax(a: u32, b: u32) -> u32 {
  let larger = select(a, b, half_isnan(a) | half_lt(a, b) | ((a == 0x8000u) & (b == 0u)));
  return select(larger, 0x7fffu, half_isnan(larger));
}

fn half_fmin(a: u32, b: u32) -> u32 { return half_fneg(half_fmax(a ^ 0x8000u, b ^ 0x8000u)); }

fn half_saturate(a: u32) -> u32 { return select(min(a, BIAS << FRACTION), 0u, a > half_INFINITY); }

// A whole number near `a`, with the sign that a device may drop from 0.
fn half_whole(a: u32, whole: f32) -> u32 { return select(half_from_f32(whole) | (a & 0x8000u), 0x7fffu, half_isnan(a)); }

fn half_ceil(a: u32) -> u32 { return half_whole(a, ceil(f32_stand_in(half_to_f32(a)))); }

fn half_floor(a: u32) -> u32 { return half_whole(a, floor(f32_stand_in(half_to_f32(a)))); }

fn half_trunc(a: u32) -> u32 { return half_whole(a, trunc(half_to_f32(a))); }

fn half_rint(a: u32) -> u32 { return half_whole(a, round(half_to_f32(a))); }
