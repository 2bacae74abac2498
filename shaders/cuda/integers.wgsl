// Integers of 64 bits as vec2u, and of 128 bits as vec4u, lowest word first.

fn i64_add(a: vec2u, b: vec2u) -> vec2u {
  let low = a.x + b.x;
  return vec2u(low, a.y + b.y + u32(low < a.x));
}

fn i64_sub(a: vec2u, b: vec2u) -> vec2u {
  return vec2u(a.x - b.x, a.y - b.y - u32(a.x < b.x));
}

fn i64_neg(a: vec2u) -> vec2u {
  return i64_sub(vec2u(), a);
}

fn i64_neg_if(a: vec2u, negate: bool) -> vec2u {
  return select(a, i64_neg(a), negate);
}

fn i64_abs(a: vec2u) -> vec2u {
  return i64_neg_if(a, i32(a.y) < 0);
}

fn u64_is_zero(a: vec2u) -> bool {
  return (a.x | a.y) == 0u;
}

fn u64_lt(a: vec2u, b: vec2u) -> bool {
  return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x));
}

fn i64_lt(a: vec2u, b: vec2u) -> bool {
  return (i32(a.y) < i32(b.y)) | ((a.y == b.y) & (a.x < b.x));
}

fn u64_clz(a: vec2u) -> u32 {
  return select(countLeadingZeros(a.y), 32u + countLeadingZeros(a.x), a.y == 0u);
}

// The shifts take their count modulo 64. WGSL takes its own modulo 32, so a word is moved out in two steps.
fn i64_shl(a: vec2u, count: u32) -> vec2u {
  let high = (a.y << count) | ((a.x >> 1u) >> ~count);
  return select(vec2u(a.x << count, high), vec2u(0u, a.x << count), (count & 32u) != 0u);
}

fn u64_shr(a: vec2u, count: u32) -> vec2u {
  let low = (a.x >> count) | ((a.y << 1u) << ~count);
  return select(vec2u(low, a.y >> count), vec2u(a.y >> count, 0u), (count & 32u) != 0u);
}

fn i64_shr(a: vec2u, count: u32) -> vec2u {
  let sign = vec2u(u32(i32(a.y) >> 31u));
  return u64_shr(a ^ sign, count) ^ sign;
}

// Shifts by any count, and sets the lowest bit if a 1 was lost, which is all that rounding needs to know of it.
fn u64_shr_sticky(a: vec2u, count: u32) -> vec2u {
  let bounded = min(count, 63u);
  let kept = u64_shr(a, bounded);
  return kept | vec2u(u32(any(i64_shl(kept, bounded) != a)), 0u);
}

fn u32_mul_wide(a: u32, b: u32) -> vec2u {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn i64_mul(a: vec2u, b: vec2u) -> vec2u {
  return u32_mul_wide(a.x, b.x) + vec2u(0u, a.x * b.y + a.y * b.x);
}

fn u64_mul_wide(a: vec2u, b: vec2u) -> vec4u {
  let low = u32_mul_wide(a.x, b.x);
  let first = i64_add(u32_mul_wide(a.y, b.x), vec2u(low.y, 0u));
  let second = i64_add(u32_mul_wide(a.x, b.y), vec2u(first.x, 0u));
  let carried = i64_add(vec2u(first.y, 0u), vec2u(second.y, 0u));
  return vec4u(low.x, second.x, i64_add(u32_mul_wide(a.y, b.y), carried));
}

fn u64_mulhi(a: vec2u, b: vec2u) -> vec2u {
  return u64_mul_wide(a, b).zw;
}

fn i64_mulhi(a: vec2u, b: vec2u) -> vec2u {
  let excess = i64_add(select(vec2u(), b, i32(a.y) < 0), select(vec2u(), a, i32(b.y) < 0));
  return i64_sub(u64_mulhi(a, b), excess);
}

// As on NVIDIA, dividing by zero gives all ones, and the remainder is the dividend.
fn u32_div(a: u32, b: u32) -> u32 { return select(a / b, 0xffffffffu, b == 0u); }

fn u32_rem(a: u32, b: u32) -> u32 { return select(a % b, a, b == 0u); }

fn i32_div(a: u32, b: u32) -> u32 { return select(u32(i32(a) / i32(b)), 0xffffffffu, b == 0u); }

fn i32_rem(a: u32, b: u32) -> u32 { return select(u32(i32(a) % i32(b)), a, b == 0u); }

// The quotient, then the remainder.
fn u64_divide(a: vec2u, b: vec2u) -> vec4u {
  if (a.y | b.y) == 0u { return vec4u(u32_div(a.x, b.x), 0u, u32_rem(a.x, b.x), 0u); }
  if u64_is_zero(b) { return vec4u(~b, a); }
  var quotient = vec2u();
  var rest = a;
  for (var bit = i32(u64_clz(b)) - i32(u64_clz(a)); bit >= 0; bit--) {
    let part = i64_shl(b, u32(bit));
    let fits = !u64_lt(rest, part);
    rest = select(rest, i64_sub(rest, part), fits);
    quotient = i64_shl(quotient, 1u) | vec2u(u32(fits), 0u);
  }
  return vec4u(quotient, rest);
}

fn u64_div(a: vec2u, b: vec2u) -> vec2u {
  return u64_divide(a, b).xy;
}

fn u64_rem(a: vec2u, b: vec2u) -> vec2u {
  return u64_divide(a, b).zw;
}

fn i64_div(a: vec2u, b: vec2u) -> vec2u {
  let quotient = i64_neg_if(u64_div(i64_abs(a), i64_abs(b)), i32(a.y ^ b.y) < 0);
  return select(quotient, ~b, u64_is_zero(b) & (a.y != 0u));
}

fn i64_rem(a: vec2u, b: vec2u) -> vec2u {
  return i64_neg_if(u64_rem(i64_abs(a), i64_abs(b)), i32(a.y) < 0);
}

fn u128_add(a: vec4u, b: vec4u) -> vec4u {
  let low = i64_add(a.xy, b.xy);
  return vec4u(low, i64_add(i64_add(a.zw, b.zw), vec2u(u32(u64_lt(low, a.xy)), 0u)));
}

fn u128_neg_if(a: vec4u, negate: bool) -> vec4u {
  return select(a, u128_add(~a, vec4u(1u, 0u, 0u, 0u)), negate);
}

fn u128_shr_sticky(a: vec4u, count: u32) -> vec4u {
  if count >= 64u { return vec4u(u64_shr_sticky(a.zw, count - 64u) | vec2u(u32(!u64_is_zero(a.xy)), 0u), 0u, 0u); }
  let moved = i64_shl(i64_shl(a.zw, 1u), 63u - count);
  return vec4u(u64_shr_sticky(a.xy, count) | moved, u64_shr(a.zw, count));
}

// The first 1,216 bits of the fraction of 2 / pi.
const TWO_OVER_PI = array<u32, 38>(
  0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
  0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484,
  0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f,
  0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
  0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab,
);

// The 32 bits of 2 / pi that end with the `last`th after the point.
fn two_over_pi_bits(last: i32) -> u32 {
  let index = last >> 5u;
  let high = select(0u, TWO_OVER_PI[max(index - 1, 0)], index >= 1);
  let low = select(0u, TWO_OVER_PI[max(index, 0)], index >= 0);
  return i64_shl(vec2u(low, high), u32(last) & 31u).y;
}
