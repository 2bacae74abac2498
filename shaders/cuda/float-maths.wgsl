// The C library's functions of floats. WGSL's own are far less exact than CUDA's (its sine may be off by 2^-11), and
// need not heed infinity or NaN, so those are told by their bits.

const F32_SIGN = 0x80000000u;
const F32_INFINITY = 0x7f800000u;

// A constant expression may not be infinite or NaN, but an argument is no constant.
fn f32_from_bits(bits: u32) -> f32 {
  return bitcast<f32>(bits);
}

// A 0 that no compiler foresees.
fn opaque_zero() -> u32 {
  return u32(arrayLength(&heap) == 1u);
}

// The same number, which a compiler can neither fold nor fuse with what it came from.
fn f32_opaque(x: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(x) ^ opaque_zero());
}

fn f32_infinity() -> f32 {
  return f32_from_bits(F32_INFINITY);
}

fn f32_nan() -> f32 {
  return f32_from_bits(0x7fffffffu);
}

fn f32_magnitude(x: f32) -> u32 {
  return bitcast<u32>(x) & ~F32_SIGN;
}

fn f32_sign(x: f32) -> u32 {
  return bitcast<u32>(x) & F32_SIGN;
}

fn f32_is_nan(x: f32) -> bool {
  return f32_magnitude(x) > F32_INFINITY;
}

// NVIDIA's NaN has no sign, and a CPU's has one.
fn f32_plain_nan(x: f32) -> f32 {
  return select(x, f32_nan(), f32_is_nan(x));
}

fn f32_is_finite(x: f32) -> bool {
  return f32_magnitude(x) < F32_INFINITY;
}

// The magnitude of a normal float is its significand × 2^(its biased exponent − 150).
fn f32_significand(x: f32) -> u32 {
  return (bitcast<u32>(x) & 0x7fffffu) | 0x800000u;
}

fn f32_biased_exponent(x: f32) -> i32 {
  return i32(f32_magnitude(x) >> 23u);
}

fn f32_is_normal(x: f32) -> bool {
  return u32(f32_biased_exponent(x) - 1) < 254u;
}

// The magnitude of any finite float: significand × 2^exponent, with the first 1 at bit 23. Zero has a very low exponent.
struct F32Parts { significand: u32, exponent: i32 }

fn f32_parts(x: f32) -> F32Parts {
  let bits = select(f32_significand(x), f32_magnitude(x), f32_biased_exponent(x) == 0);
  let shift = countLeadingZeros(bits) - 8u;
  return F32Parts(bits << shift, select(max(f32_biased_exponent(x), 1) - 150 - i32(shift), -1000, bits == 0u));
}

// The float nearest to significand × 2^exponent.
fn f32_round(sign: u32, significand: vec2u, exponent: i32) -> f32 {
  let lead = u64_clz(significand);
  let biased = exponent - i32(lead) + 190;
  let bits = u64_shr_sticky(i64_shl(significand, lead), 32u + u32(max(1 - biased, 0))).x;
  let up = (bits & 0xffu) + ((bits >> 8u) & 1u) > 0x80u;
  let packed = (bits >> 8u) + u32(up) + (u32(max(biased, 1) - 1) << 23u);
  return bitcast<f32>(select(select(packed, F32_INFINITY, biased >= 255), 0u, lead == 64u) | sign);
}

fn f32_from_u32(a: u32) -> f32 { return f32(a); }

fn f32_from_i32(a: i32) -> f32 { return f32(a); }

fn f32_from_u64(a: vec2u) -> f32 {
  return f32_round(0u, a, 0);
}

fn f32_from_i64(a: vec2u) -> f32 {
  return f32_round(a.y & F32_SIGN, i64_abs(a), 0);
}

// WGSL's own conversions stop short of the largest integer, where CUDA's reach it, and make anything of a NaN.
fn f32_to_u32(x: f32) -> u32 { return select(select(u32(x), 0xffffffffu, x >= 4294967296.0), 0u, f32_is_nan(x)); }

fn f32_to_i32(x: f32) -> i32 { return select(select(i32(x), 0x7fffffff, x >= 2147483648.0), 0, f32_is_nan(x)); }

fn f32_to_u64(x: f32) -> vec2u {
  return f64_to_u64(f64_from_f32(x));
}

fn f32_to_i64(x: f32) -> vec2u {
  return f64_to_i64(f64_from_f32(x));
}

// The integer nearest to a float below 2^22. It takes two additions, where a GPU's conversions are eight times slower.
fn f32_nearest(x: f32) -> i32 {
  return bitcast<i32>(x + 12582912.0) - bitcast<i32>(12582912.0f);
}

// Correctly rounded, where WGSL's may be off by 2.5 ulp: the exact remainder corrects the device's quotient.
fn f32_div(a: f32, b: f32) -> f32 {
  let divisor = i32(f32_significand(b));
  let doubled = u32(f32_significand(a) < f32_significand(b));
  let biased = f32_biased_exponent(a) - f32_biased_exponent(b) + 127 - i32(doubled);
  if !(f32_is_normal(a) & f32_is_normal(b) & (u32(biased - 1) < 254u)) { return f32_plain_nan(a / b); }
  let dividend = i32(f32_significand(a) << doubled);
  // As floats, the significands lie between 1 and 2, and so does their quotient.
  let inverse = 1.0 / bitcast<f32>(divisor + (126 << 23u));
  var quotient = bitcast<i32>(bitcast<f32>(f32_significand(a) + ((126u + doubled) << 23u)) * inverse) - (126 << 23u);
  quotient += f32_nearest(f32((dividend << 23u) - quotient * divisor) * inverse * 0x1p-23);
  let twiceRest = 2 * ((dividend << 23u) - quotient * divisor);
  quotient += i32(twiceRest > divisor) - i32(twiceRest < -divisor);
  return bitcast<f32>((f32_sign(a) ^ f32_sign(b)) | u32(((biased - 1) << 23u) + quotient));
}

// Correctly rounded, in the same way.
fn libm_sqrtf(x: f32) -> f32 {
  if !f32_is_normal(x) | (x < 0.0) { return select(sqrt(x), f32_nan(), x < 0.0); }
  let biased = f32_biased_exponent(x);
  let significand = i32(f32_significand(x) << u32(~biased & 1));
  var root = i32(sqrt(f32(significand) * 8388608.0));
  root += i32(round(f32((significand << 23u) - root * root) / f32(2 * root)));
  let rest = (significand << 23u) - root * root;
  root += i32(rest > root) - i32(rest <= -root);
  return bitcast<f32>((((biased + 125) >> 1u) << 23u) + root);
}

fn libm_rsqrtf(x: f32) -> f32 { return f32_plain_nan(inverseSqrt(x)); }

fn libm_fabsf(x: f32) -> f32 { return bitcast<f32>(f32_magnitude(x)); }

fn libm_copysignf(x: f32, y: f32) -> f32 { return bitcast<f32>(f32_magnitude(x) | f32_sign(y)); }

fn libm_fmaf(x: f32, y: f32, z: f32) -> f32 { return fma(x, y, z); }

fn f32_saturate(x: f32) -> f32 { return select(select(x, 1.0, x > 1.0), 0.0, bitcast<u32>(x) > F32_INFINITY); }

fn f32_are_zeros(negative: f32, positive: f32) -> bool {
  return (bitcast<u32>(negative) == F32_SIGN) & (bitcast<u32>(positive) == 0u);
}

fn libm_fminf(x: f32, y: f32) -> f32 { return select(x, y, f32_is_nan(x) | (y < x) | f32_are_zeros(y, x)); }

fn libm_fmaxf(x: f32, y: f32) -> f32 { return select(x, y, f32_is_nan(x) | (y > x) | f32_are_zeros(x, y)); }

fn libm_fdimf(x: f32, y: f32) -> f32 { return select(x - y, 0.0, x <= y); }

fn libm_floorf(x: f32) -> f32 { return floor(x); }

fn libm_ceilf(x: f32) -> f32 { return ceil(x); }

fn libm_truncf(x: f32) -> f32 { return trunc(x); }

fn libm_rintf(x: f32) -> f32 { return round(x); }

fn libm_nearbyintf(x: f32) -> f32 { return round(x); }

fn libm_roundf(x: f32) -> f32 { return trunc(x + libm_copysignf(0.49999997, x)); }

fn libm_fmodf(x: f32, y: f32) -> f32 { return f64_to_f32(libm_fmod(f64_from_f32(x), f64_from_f32(y))); }

fn libm_ldexpf(x: f32, power: i32) -> f32 {
  let parts = f32_parts(x);
  return select(x, f32_round(f32_sign(x), vec2u(parts.significand, 0u), parts.exponent + clamp(power, -400, 400)), f32_is_finite(x));
}

fn libm_scalbnf(x: f32, power: i32) -> f32 { return libm_ldexpf(x, power); }

// e^x − 1, for |x| up to half of ln 2.
fn f32_small_expm1(x: f32) -> f32 {
  return x + x * x * (0.5 + x * (1.0 / 6 + x * (1.0 / 24 + x * (1.0 / 120 + x * (1.0 / 720 + x * (1.0 / 5040))))));
}

// e^x × 2^twos, for such an x.
fn f32_scaled_exp(x: f32, twos: f32) -> f32 {
  let power = i32(clamp(twos, -200.0, 200.0));
  let bits = bitcast<i32>(1.0 + f32_small_expm1(x));
  let biased = (bits >> 23u) + power;
  // A subnormal's bits count its units of 2^-149.
  let subnormal = u32(round(bitcast<f32>(bits + ((power + 149) << 23u))));
  return bitcast<f32>(select(min(u32(bits + (power << 23u)), F32_INFINITY), subnormal, biased < 1));
}

fn libm_expf(x: f32) -> f32 {
  let bounded = clamp(x, -120.0, 120.0);
  let twos = round(bounded * 1.442695041);
  // ln 2 in two parts, of which the first is short enough to be multiplied exactly.
  let rest = fma(twos, 2.12194440e-4, fma(twos, -0.693359375, bounded));
  return select(f32_scaled_exp(rest, twos), x, f32_is_nan(x));
}

fn libm_exp2f(x: f32) -> f32 {
  let bounded = clamp(x, -200.0, 200.0);
  return select(f32_scaled_exp((bounded - round(bounded)) * 0.693147181, round(bounded)), x, f32_is_nan(x));
}

fn libm_exp10f(x: f32) -> f32 { return libm_powf(10.0, x); }

fn libm_expm1f(x: f32) -> f32 { return select(libm_expf(x) - 1.0, f32_small_expm1(x), abs(x) < 0.35); }

// (twos, rest) with ln x = twos × ln 2 + rest.
fn f32_logarithm(x: f32) -> vec2f {
  if f32_is_zero(x) { return vec2f(0.0, -f32_infinity()); }
  if bitcast<u32>(x) >= F32_INFINITY { return vec2f(0.0, select(x, f32_nan(), f32_sign(x) != 0u)); }
  // ln m = 2 atanh((m − 1) / (m + 1)), with m between √½ and √2.
  let bits = select(bitcast<i32>(x), bitcast<i32>(f32(bitcast<u32>(x))) - (149 << 23u), f32_is_subnormal(x));
  let twos = (bits - 0x3f3504f3) >> 23u;
  let over = bitcast<f32>(bits - (twos << 23u)) - 1.0;
  let ratio = over / (over + 2.0);
  let square = ratio * ratio;
  let series = square * (2.0 / 3 + square * (2.0 / 5 + square * (2.0 / 7 + square * (2.0 / 9))));
  return vec2f(f32(twos), over - ratio * (over - series));
}

fn libm_logf(x: f32) -> f32 { return dot(f32_logarithm(x), vec2f(0.693147181, 1.0)); }

fn libm_log2f(x: f32) -> f32 { return dot(f32_logarithm(x), vec2f(1.0, 1.442695041)); }

fn libm_log10f(x: f32) -> f32 { return dot(f32_logarithm(x), vec2f(0.301029996, 0.434294482)); }

// The device's own, but for what WGSL leaves open.
fn f32_fast_log2(x: f32) -> f32 {
  if bitcast<u32>(x) - 0x800000u >= 0x7f000000u { return libm_log2f(x); }
  return log2(x);
}

fn f32_fast_div(a: f32, b: f32) -> f32 { return a / b; }

fn f32_fast_exp2(x: f32) -> f32 {
  if f32_magnitude(x) >= bitcast<u32>(126.0f) { return f32_plain_nan(libm_exp2f(x)); }
  return exp2(x);
}

fn libm_log1pf(x: f32) -> f32 {
  let ratio = x / (x + 2.0);
  let square = ratio * ratio;
  let series = square * (2.0 / 3 + square * (2.0 / 5 + square * (2.0 / 7 + square * (2.0 / 9 + square * (2.0 / 11)))));
  return select(libm_logf(1.0 + x), x - ratio * (x - series), (x > -0.35) & (x < 0.55));
}

fn libm_powf(x: f32, y: f32) -> f32 {
  if (f32_magnitude(y) == 0u) | (bitcast<u32>(x) == bitcast<u32>(1.0f)) { return 1.0; }
  if f32_is_nan(x) | f32_is_nan(y) { return f32_nan(); }
  let whole = trunc(y) == y;
  // Squares and the like are exact wherever a float can hold them.
  if whole & (abs(y) <= 10.0) {
    var product = 1.0;
    for (var step = 0; step < i32(abs(y)); step++) { product *= x; }
    let exact = select(product, f32_div(1.0, product), y < 0.0);
    if f32_is_normal(exact) { return exact; }
  }
  if !whole & f32_is_finite(x) & (f32_rank(x) < 0) { return f32_nan(); }
  if (y == 0.5) & f32_is_normal(x) { return libm_sqrtf(x); }
  let sign = select(0u, f32_sign(x), whole & (abs(y) < 16777216.0) & ((i32(y) & 1) == 1));
  let parts = f32_logarithm(libm_fabsf(x));
  let power = clamp(f32_stand_in(y), -1e20, 1e20);
  let rough = clamp(power * (parts.x + parts.y * 1.442695041), -300.0, 300.0);
  // The upper half of the exponent, times the twos, is exact.
  let upper = bitcast<f32>(bitcast<u32>(power) & 0xfffff000u);
  let rest = (upper * parts.x - round(rough) + (power - upper) * parts.x) * 0.693147181 + power * parts.y;
  return bitcast<f32>(bitcast<u32>(f32_scaled_exp(select(rest, 0.0, abs(rough) > 200.0), round(rough))) | sign);
}

fn libm_cbrtf(x: f32) -> f32 {
  let rough = libm_copysignf(libm_exp2f(libm_log2f(abs(x)) / 3.0), x);
  return select(x, rough + (f32_div(x, rough * rough) - rough) / 3.0, f32_is_normal(x));
}

fn libm_hypotf(x: f32, y: f32) -> f32 {
  if (f32_magnitude(x) == F32_INFINITY) | (f32_magnitude(y) == F32_INFINITY) { return f32_infinity(); }
  let biased = clamp(max(f32_biased_exponent(x), f32_biased_exponent(y)), 1, 253);
  let scaled = vec2f(x, y) * bitcast<f32>((254 - biased) << 23u);
  return libm_sqrtf(dot(scaled, scaled)) * bitcast<f32>(biased << 23u);
}

// An angle as a whole number of right angles, and a rest of at most half of one.
struct F32Angle { quadrant: u32, rest: f32 }

// The product with 2 / pi is taken modulo 4 in fixed point, which is exact enough for any size of angle.
fn f32_angle(x: f32) -> F32Angle {
  if !f32_is_finite(x) { return F32Angle(0u, f32_nan()); }
  if abs(x) < 0.785 { return F32Angle(0u, x); }
  let significand = f32_significand(x);
  let last = f32_biased_exponent(x) - 88;
  let ends = vec2u(u32_mul_wide(significand, two_over_pi_bits(last + 32)).y, significand * two_over_pi_bits(last - 32));
  let turns = i64_neg_if(i64_add(u32_mul_wide(significand, two_over_pi_bits(last)), ends), x < 0.0);
  let quadrant = (turns.y + 0x20000000u) >> 30u;
  let rest = turns - vec2u(0u, quadrant << 30u);
  let size = vec2f(i64_abs(rest));
  return F32Angle(quadrant, (size.y + size.x * 0x1p-32) * select(1.570796327, -1.570796327, i32(rest.y) < 0) * 0x1p-30);
}

fn f32_angle_of_half_turns(x: f32) -> F32Angle {
  let quarters = 2.0 * (x - 2.0 * trunc(x * 0.5));
  return F32Angle(u32(i32(round(quarters))), (quarters - round(quarters)) * 1.570796327);
}

// The sine of the angle after a further `quadrants` right angles.
fn f32_sine(angle: F32Angle, quadrants: u32) -> f32 {
  let quadrant = angle.quadrant + quadrants;
  let x = angle.rest;
  let s = x * x;
  let sine = libm_copysignf(x + x * s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880)))), x);
  let cosine = 1.0 + s * (-0.5 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320 + s * (-1.0 / 3628800)))));
  let value = select(sine, cosine, (quadrant & 1u) == 1u);
  return select(value, -value, (quadrant & 2u) != 0u);
}

fn libm_sinf(x: f32) -> f32 { return f32_sine(f32_angle(x), 0u); }

fn libm_cosf(x: f32) -> f32 { return f32_sine(f32_angle(x), 1u); }

fn libm_sinpif(x: f32) -> f32 { return f32_sine(f32_angle_of_half_turns(x), 0u); }

fn libm_cospif(x: f32) -> f32 { return f32_sine(f32_angle_of_half_turns(x), 1u); }

fn libm_tanf(x: f32) -> f32 {
  let angle = f32_angle(x);
  return f32_div(f32_sine(angle, 0u), f32_sine(angle, 1u));
}

fn libm_atan2f(y: f32, x: f32) -> f32 {
  if f32_is_nan(x) | f32_is_nan(y) { return f32_nan(); }
  let steep = abs(x) < abs(y);
  var slope = abs(f32_div(select(y, x, steep), select(x, y, steep)));
  if abs(x) == abs(y) { slope = f32(x != 0.0); }
  // Past tan(pi / 8), the angle is measured from the diagonal.
  let diagonal = slope > 0.41421356;
  slope = select(slope, f32_div(slope - 1.0, slope + 1.0), diagonal);
  var series = 0.0;
  for (var term = 9; term > 0; term--) { series = -slope * slope * (series + 1.0 / f32(2 * term + 1)); }
  var angle = slope + slope * series;
  var eighths = f32(diagonal);
  if steep { eighths = 2.0 - eighths; angle = -angle; }
  if f32_sign(x) != 0u { eighths = 4.0 - eighths; angle = -angle; }
  return libm_copysignf(fma(eighths, 0.785398163, angle), y);
}

fn libm_atanf(x: f32) -> f32 { return libm_atan2f(x, 1.0); }

fn libm_asinf(x: f32) -> f32 { return libm_atan2f(x, libm_sqrtf((1.0 - x) * (1.0 + x))); }

fn libm_acosf(x: f32) -> f32 { return libm_atan2f(libm_sqrtf((1.0 - x) * (1.0 + x)), x); }

fn libm_coshf(x: f32) -> f32 {
  let root = libm_expf(abs(x) * 0.5);
  let half = 0.5 * root * root;
  return half + 0.25 / half;
}

fn libm_sinhf(x: f32) -> f32 {
  let less1 = libm_expm1f(abs(x));
  return libm_copysignf(select(libm_coshf(x), 0.5 * (less1 + less1 / (less1 + 1.0)), abs(x) < 10.0), x);
}

fn libm_tanhf(x: f32) -> f32 {
  let less1 = libm_expm1f(-2.0 * abs(x));
  return libm_copysignf(f32_div(less1, less1 + 2.0), x);
}

fn libm_asinhf(x: f32) -> f32 {
  let a = abs(x);
  return select(x, libm_copysignf(libm_log1pf(a + a * (a / (1.0 + libm_hypotf(a, 1.0)))), x), f32_is_finite(x));
}

fn libm_acoshf(x: f32) -> f32 { return libm_log1pf(x - 1.0 + libm_sqrtf(x - 1.0) * libm_sqrtf(x + 1.0)); }

fn libm_atanhf(x: f32) -> f32 { return libm_copysignf(0.5 * libm_log1pf(2.0 * abs(x) / (1.0 - abs(x))), x); }

// erf(x) for x from 0 to 1.25, by a series of positive terms, and erfc(x) beyond, by Laplace's continued fraction.
fn f32_error_function(x: f32) -> f32 {
  if x > 11.0 { return 0.0; }
  let upper = bitcast<f32>(bitcast<u32>(x) & 0xfffff000u);
  let bell = libm_expf(-upper * upper) * libm_expf((upper - x) * (upper + x)) * 1.128379167;
  var sum = x;
  if x < 1.25 {
    for (var term = 13; term > 0; term--) { sum = x + x * x * sum * (2.0 / f32(2 * term + 1)); }
    return bell * sum;
  }
  for (var term = 36; term > 0; term--) { sum = x + 0.5 * f32(term) / sum; }
  return 0.5 * bell / sum;
}

fn libm_erff(x: f32) -> f32 {
  let value = f32_error_function(abs(x));
  return libm_copysignf(select(1.0 - value, value, abs(x) < 1.25), x);
}

fn libm_erfcf(x: f32) -> f32 {
  let value = libm_copysignf(f32_error_function(abs(x)), x);
  return select(select(value, 2.0 + value, x < 0.0), 1.0 - value, abs(x) < 1.25);
}

fn libm_normcdff(x: f32) -> f32 { return 0.5 * libm_erfcf(x * -0.707106781); }
