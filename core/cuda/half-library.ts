/** The number library's functions of `half` and `bfloat16`. */
import halves from '../../shaders/cuda/halves.wgsl?raw';
import { halfBits, numberFromBits } from '../profile/numbers';
import type { HalfType } from '../profile/sites';

const FORMATS = [
  { type: 'f16', fraction: 10, bias: 15 },
  { type: 'bf16', fraction: 7, bias: 127 },
] as const;

export const HALF_DECLARATIONS = FORMATS.map(({ type, fraction, bias }) =>
  halves.replaceAll('half_', `${type}_`).replaceAll('FRACTION', `${fraction}`).replaceAll('BIAS', `${bias}`),
);

/** Near 0 a function may be a power of its argument, of this `degree`. */
const MATHS: Record<string, [exact: (x: number) => number, degree?: number]> = {
  exp: [Math.exp],
  exp2: [(x) => 2 ** x],
  exp10: [(x) => 10 ** x],
  log: [Math.log],
  log2: [Math.log2],
  log10: [Math.log10],
  sin: [Math.sin, 1],
  cos: [Math.cos],
  tanh: [Math.tanh, 1],
  sqrt: [Math.sqrt, 1 / 2],
  rsqrt: [(x) => 1 / Math.sqrt(x), -1 / 2],
};

/** The float functions are at least this exact on every device, as a share of their result. */
const FLOAT_ERROR = 2 ** -21;

/** Tiny arguments are scaled by 2 to this power, which makes normal floats of them. */
const TINY_SCALE = 48;

/**
 * A function that is correctly rounded, as NVIDIA's is. It rounds the float function's result. For a few dozen arguments
 * that lies so near to a tie that its last digits would decide, and those are listed.
 */
function roundedFunction(type: HalfType, name: string): string {
  const [exact, degree] = MATHS[name]!;
  const cases: string[] = [];
  for (let bits = 0; bits < 2 ** 16; bits++) {
    const result = exact(numberFromBits(type, bits));
    if (halfBits(type, result * (1 - FLOAT_ERROR)) !== halfBits(type, result * (1 + FLOAT_ERROR)))
      cases.push(`case ${bits}u { return ${halfBits(type, result)}u; }`);
  }
  const scaled = (real: string, power: number): string =>
    `libm_ldexpf(${real}, select(0, ${power}, f32_is_tiny(x)))`;
  const result =
    type === 'bf16' && degree
      ? scaled(`libm_${name}f(${scaled('x', TINY_SCALE)})`, -degree * TINY_SCALE)
      : `libm_${name}f(x)`;
  return `fn ${type}_${name}(a: u32) -> u32 {
  switch a { ${cases.join(' ')} default {} }
  let x = ${type}_to_f32(a);
  return ${type}_from_f32(${result});
}`;
}

/** By name. Each is written when it is first needed. */
export const HALF_MATHS = FORMATS.flatMap(({ type }) =>
  Object.keys(MATHS).map((name) => [`${type}_${name}`, () => roundedFunction(type, name)] as const),
);
