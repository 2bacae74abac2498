// The C library's functions of doubles. Each reduces its argument, and sums a Taylor series. The series are loops,
// because a shader's calls are all inlined, and one addition of doubles is already long.

// 1 + x / (first + 1) + x² / ((first + 1)(first + 2)) + …, with each divisor taken `stride` numbers at a time.
fn f64_factorial_series(x: vec2u, first: i32, stride: i32, terms: i32) -> vec2u {
  var sum = f64(1);
  for (var term = terms; term > 0; term--) {
    let last = first + term * stride;
    sum = f64_add(f64(1), f64_div(f64_mul(sum, x), f64_from_i32(select(last, last * (last - 1), stride == 2))));
  }
  return sum;
}

// x / 3 + x² / 5 + x³ / 7 + …
fn f64_odd_series(x: vec2u, terms: i32) -> vec2u {
  var sum = vec2u();
  for (var term = terms; term > 0; term--) {
    sum = f64_mul(x, f64_add(sum, f64_div(f64(1), f64_from_i32(2 * term + 1))));
  }
  return sum;
}

// e^x − 1, for |x| up to ln 2.
fn f64_small_expm1(x: vec2u) -> vec2u {
  return f64_mul(x, f64_factorial_series(x, 1, 1, 16));
}

// e^(x + low) × 2^power, where `low` holds digits that x had no room for.
fn f64_scaled_exp(x: vec2u, low: vec2u, power: i32) -> vec2u {
  if !f64_lt(libm_fabs(x), f64(1500)) { return select(select(F64_INFINITY, vec2u(), f64_sign(x) != 0u), x, f64_is_nan(x)); }
  let twos = libm_rint(f64_mul(x, f64(1.4426950408889634)));
  // ln 2 in two parts, of which the first is short enough to be multiplied exactly.
  let rough = f64_sub(x, f64_mul(twos, f64(0.6931471803691238)));
  let rest = f64_add(rough, f64_sub(low, f64_mul(twos, f64(1.9082149292705877e-10))));
  return libm_ldexp(f64_add(f64(1), f64_small_expm1(rest)), f64_to_i32(twos) + power);
}

fn libm_exp(x: vec2u) -> vec2u {
  return f64_scaled_exp(x, vec2u(), 0);
}

fn libm_exp2(x: vec2u) -> vec2u {
  let whole = clamp(f64_to_i32(x), -3000, 3000);
  return f64_scaled_exp(f64_mul(f64_sub(x, f64_from_i32(whole)), f64(0.6931471805599453)), vec2u(), whole);
}

fn libm_exp10(x: vec2u) -> vec2u {
  return libm_pow(f64(10), x);
}

fn libm_expm1(x: vec2u) -> vec2u {
  if f64_lt(libm_fabs(x), f64(0.69)) { return f64_small_expm1(x); }
  return f64_sub(libm_exp(x), f64(1));
}

// ln x = twos × ln 2 + rest.
struct F64Logarithm { twos: vec2u, rest: vec2u }

fn f64_logarithm(x: vec2u) -> F64Logarithm {
  if f64_is_zero(x) { return F64Logarithm(vec2u(), f64_neg(F64_INFINITY)); }
  if !u64_lt(x, F64_INFINITY) { return F64Logarithm(vec2u(), select(F64_NAN, x, all(x == F64_INFINITY))); }
  let parts = f64_normalized(x, 52u);
  let halved = i32(parts.significand.y > 0x16a09eu);
  let near1 = f64_round(0u, parts.significand, -52 - halved);
  // ln m = 2 atanh((m − 1) / (m + 1)), with m between √½ and √2.
  let ratio = f64_div(f64_sub(near1, f64(1)), f64_add(near1, f64(1)));
  let half = f64_add(ratio, f64_mul(ratio, f64_odd_series(f64_mul(ratio, ratio), 10)));
  return F64Logarithm(f64_from_i32(parts.exponent + 52 + halved), libm_ldexp(half, 1));
}

fn libm_log(x: vec2u) -> vec2u {
  let parts = f64_logarithm(x);
  return libm_fma(parts.twos, f64(0.6931471805599453), parts.rest);
}

fn libm_log2(x: vec2u) -> vec2u {
  let parts = f64_logarithm(x);
  return libm_fma(parts.rest, f64(1.4426950408889634), parts.twos);
}

fn libm_log10(x: vec2u) -> vec2u {
  let parts = f64_logarithm(x);
  let small = libm_fma(parts.rest, f64(0.4342944819032518), f64_mul(parts.twos, f64(-2.8037281277851704e-18)));
  return libm_fma(parts.twos, f64(0.3010299956639812), small);
}

// What rounding took from 1 + x is put back by the logarithm's slope.
fn libm_log1p(x: vec2u) -> vec2u {
  let sum = f64_add(f64(1), x);
  let lost = f64_div(f64_sub(x, f64_sub(sum, f64(1))), sum);
  return f64_add(libm_log(sum), select(vec2u(), lost, f64_is_finite(lost)));
}

fn libm_pow(x: vec2u, y: vec2u) -> vec2u {
  if f64_is_zero(y) | all(x == f64(1)) { return f64(1); }
  if f64_is_nan(x) | f64_is_nan(y) { return F64_NAN; }
  let whole = all(libm_trunc(y) == y);
  let count = f64_to_u64(libm_fabs(y));
  let negative = f64_sign(y) != 0u;
  // Squares and the like are exact wherever a double can hold them.
  if whole & u64_lt(count, vec2u(23u, 0u)) {
    var product = f64(1);
    for (var step = 0u; step < count.x; step++) { product = f64_mul(product, x); }
    // The inverse of a product that overflows may still be a subnormal.
    if !negative | f64_is_finite(product) | !f64_is_finite(x) { return select(product, f64_div(f64(1), product), negative); }
  }
  if !whole & f64_is_finite(x) & f64_lt(x, vec2u()) { return F64_NAN; }
  if all(y == f64(0.5)) { return libm_sqrt(libm_fabs(x)); }
  let parts = f64_logarithm(libm_fabs(x));
  let twos = select(f64_mul(y, parts.twos), vec2u(), f64_is_zero(parts.twos));
  let power = clamp(f64_to_i32(twos), -1000000, 1000000);
  let fraction = select(libm_fma(y, parts.twos, f64_from_i32(-power)), twos, !f64_is_finite(y));
  let rest = select(f64_mul(y, parts.rest), vec2u(), f64_is_zero(parts.rest));
  let exponent = select(libm_fma(fraction, f64(0.6931471805599453), rest), twos, !f64_is_finite(twos));
  let odd = whole & ((count.x & 1u) == 1u) & (count.y < 0x200000u);
  return f64_with_sign(f64_scaled_exp(exponent, vec2u(), power), select(0u, f64_sign(x), odd));
}

fn libm_rsqrt(x: vec2u) -> vec2u {
  return f64_div(f64(1), libm_sqrt(x));
}

fn libm_cbrt(x: vec2u) -> vec2u {
  if f64_is_zero(x) | !f64_is_finite(x) { return x; }
  let parts = f64_normalized(x, 52u);
  var root = libm_ldexp(libm_copysign(f64(1), x), (parts.exponent + 52) / 3);
  for (var step = 0; step < 8; step++) {
    root = f64_add(root, f64_div(f64_sub(f64_div(x, f64_mul(root, root)), root), f64(3)));
  }
  return root;
}

fn libm_hypot(x: vec2u, y: vec2u) -> vec2u {
  if all(libm_fabs(x) == F64_INFINITY) | all(libm_fabs(y) == F64_INFINITY) { return F64_INFINITY; }
  let scale = max(f64_parts(x).exponent, f64_parts(y).exponent);
  let a = libm_ldexp(x, -scale);
  let b = libm_ldexp(y, -scale);
  return libm_ldexp(libm_sqrt(libm_fma(a, a, f64_mul(b, b))), scale);
}

// An angle as a whole number of right angles, and a rest of at most half of one.
struct F64Angle { quadrant: u32, rest: vec2u }

// The product with 2 / pi is taken modulo 4 in fixed point, which is exact enough for any size of angle.
fn f64_angle(x: vec2u) -> F64Angle {
  if !f64_is_finite(x) { return F64Angle(0u, F64_NAN); }
  if f64_lt(libm_fabs(x), f64(0.785)) { return F64Angle(0u, x); }
  let parts = f64_parts(x);
  let last = parts.exponent + 126;
  let lowest = vec2u(two_over_pi_bits(last + 64), two_over_pi_bits(last + 32));
  let low = vec2u(two_over_pi_bits(last), two_over_pi_bits(last - 32));
  let high = vec2u(two_over_pi_bits(last - 64), two_over_pi_bits(last - 96));
  let ends = vec4u(u64_mulhi(parts.significand, lowest), i64_mul(parts.significand, high));
  let turns = u128_neg_if(u128_add(u64_mul_wide(parts.significand, low), ends), f64_sign(x) != 0u);
  let quadrant = (turns.w + 0x20000000u) >> 30u;
  let rest = turns - vec4u(0u, 0u, 0u, quadrant << 30u);
  let share = f64_round_wide(rest.w & F64_SIGN, u128_neg_if(rest, i32(rest.w) < 0), -126);
  return F64Angle(quadrant, f64_mul(share, f64(1.5707963267948966)));
}

fn f64_angle_of_half_turns(x: vec2u) -> F64Angle {
  let quarters = libm_ldexp(libm_fmod(x, f64(2)), 1);
  let whole = libm_rint(quarters);
  return F64Angle(u32(f64_to_i32(whole)), f64_mul(f64_sub(quarters, whole), f64(1.5707963267948966)));
}

// The sine of the angle after a further `quadrants` right angles.
fn f64_sine(angle: F64Angle, quadrants: u32) -> vec2u {
  let quadrant = angle.quadrant + quadrants;
  let cosine = (quadrant & 1u) == 1u;
  let series = f64_factorial_series(f64_neg(f64_mul(angle.rest, angle.rest)), i32(!cosine), 2, 9);
  let value = f64_mul(series, select(angle.rest, f64(1), cosine));
  return select(value, f64_neg(value), (quadrant & 2u) != 0u);
}

fn libm_sin(x: vec2u) -> vec2u {
  return f64_sine(f64_angle(x), 0u);
}

fn libm_cos(x: vec2u) -> vec2u {
  return f64_sine(f64_angle(x), 1u);
}

fn libm_tan(x: vec2u) -> vec2u {
  let angle = f64_angle(x);
  return f64_div(f64_sine(angle, 0u), f64_sine(angle, 1u));
}

fn libm_sinpi(x: vec2u) -> vec2u {
  return f64_sine(f64_angle_of_half_turns(x), 0u);
}

fn libm_cospi(x: vec2u) -> vec2u {
  return f64_sine(f64_angle_of_half_turns(x), 1u);
}

fn libm_atan2(y: vec2u, x: vec2u) -> vec2u {
  let steep = u64_lt(libm_fabs(x), libm_fabs(y));
  var slope = libm_fabs(f64_div(select(y, x, steep), select(x, y, steep)));
  if all(libm_fabs(x) == libm_fabs(y)) & !f64_is_nan(x) { slope = select(f64(1), vec2u(), f64_is_zero(x)); }
  // Past tan(pi / 8), the angle is measured from the diagonal.
  let diagonal = f64_lt(f64(0.4142135623730951), slope);
  slope = select(slope, f64_div(f64_sub(slope, f64(1)), f64_add(slope, f64(1))), diagonal);
  var angle = libm_fma(slope, f64_odd_series(f64_neg(f64_mul(slope, slope)), 21), slope);
  var eighths = i32(diagonal);
  if steep { eighths = 2 - eighths; angle = f64_neg(angle); }
  if f64_sign(x) != 0u { eighths = 4 - eighths; angle = f64_neg(angle); }
  return libm_copysign(libm_fma(f64_from_i32(eighths), f64(0.7853981633974483), angle), y);
}

fn libm_atan(x: vec2u) -> vec2u {
  return libm_atan2(x, f64(1));
}

fn libm_asin(x: vec2u) -> vec2u {
  return libm_atan2(x, libm_sqrt(libm_fma(f64_neg(x), x, f64(1))));
}

fn libm_acos(x: vec2u) -> vec2u {
  return libm_atan2(libm_sqrt(libm_fma(f64_neg(x), x, f64(1))), x);
}

fn libm_cosh(x: vec2u) -> vec2u {
  let half = f64_scaled_exp(libm_fabs(x), vec2u(), -1);
  return f64_add(half, f64_div(f64(0.25), half));
}

fn libm_sinh(x: vec2u) -> vec2u {
  if f64_lt(libm_fabs(x), f64(1)) { return f64_mul(x, f64_factorial_series(f64_mul(x, x), 1, 2, 9)); }
  let half = f64_scaled_exp(libm_fabs(x), vec2u(), -1);
  return libm_copysign(f64_sub(half, f64_div(f64(0.25), half)), x);
}

fn libm_tanh(x: vec2u) -> vec2u {
  let less1 = libm_expm1(f64_mul(libm_fabs(x), f64(-2)));
  return libm_copysign(f64_div(less1, f64_add(less1, f64(2))), x);
}

fn libm_asinh(x: vec2u) -> vec2u {
  let a = libm_fabs(x);
  let excess = f64_mul(a, f64_div(a, f64_add(f64(1), libm_hypot(a, f64(1)))));
  return select(x, libm_copysign(libm_log1p(f64_add(a, excess)), x), f64_is_finite(x));
}

fn libm_acosh(x: vec2u) -> vec2u {
  let over = f64_sub(x, f64(1));
  return libm_log1p(libm_fma(libm_sqrt(over), libm_sqrt(f64_add(x, f64(1))), over));
}

fn libm_atanh(x: vec2u) -> vec2u {
  let a = libm_fabs(x);
  return libm_copysign(libm_ldexp(libm_log1p(f64_div(libm_ldexp(a, 1), f64_sub(f64(1), a))), -1), x);
}

// erf(x) for x from 0 to 1.5, by a series of positive terms, and erfc(x) beyond, by Laplace's continued fraction.
fn f64_error_function(x: vec2u) -> vec2u {
  if f64_lt(f64(28), x) { return vec2u(); }
  let square = f64_mul(x, x);
  let bell = f64_mul(f64_scaled_exp(f64_neg(square), libm_fma(f64_neg(x), x, square), 0), f64(1.1283791670955126));
  let near = f64_lt(x, f64(1.5));
  var sum = x;
  for (var term = select(120, 26, near); term > 0; term--) {
    let above = select(libm_ldexp(f64_from_i32(term), -1), libm_ldexp(f64_mul(square, sum), 1), near);
    sum = f64_add(x, f64_div(above, select(sum, f64_from_i32(2 * term + 1), near)));
  }
  return select(f64_div(bell, libm_ldexp(sum, 1)), f64_mul(bell, sum), near);
}

fn libm_erf(x: vec2u) -> vec2u {
  let value = f64_error_function(libm_fabs(x));
  return libm_copysign(select(f64_sub(f64(1), value), value, f64_lt(libm_fabs(x), f64(1.5))), x);
}

fn libm_erfc(x: vec2u) -> vec2u {
  let value = libm_copysign(f64_error_function(libm_fabs(x)), x);
  if f64_lt(libm_fabs(x), f64(1.5)) { return f64_sub(f64(1), value); }
  return select(value, f64_add(f64(2), value), f64_sign(x) != 0u);
}

fn libm_normcdf(x: vec2u) -> vec2u {
  return libm_ldexp(libm_erfc(f64_mul(x, f64(-0.7071067811865476))), -1);
}
