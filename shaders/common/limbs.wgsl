// A wide integer as four limbs, each worth 2^22 times the one before. The spare bits of each
// limb let a whole subgroup be added limb by limb before anything is carried.
alias Sum = vec4u;

const LIMB = 0x3fffffu;

fn toLimbs(words: vec3u) -> Sum {
  let y = (words.x >> 22u) | (words.y << 10u);
  let z = (words.y >> 12u) | (words.z << 20u);
  return Sum(words.x & LIMB, y & LIMB, z & LIMB, words.z >> 2u);
}

fn add(a: Sum, b: Sum) -> Sum {
  var sum = a + b;
  sum.y += sum.x >> 22u;
  sum.z += sum.y >> 22u;
  sum.w += sum.z >> 22u;
  return Sum(sum.xyz & vec3u(LIMB), sum.w);
}
