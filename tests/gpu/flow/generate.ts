/** Random kernels, each in both languages. They have no race, and their control flow ignores their data. */
import { randomLcg } from 'd3';

export const THREADS = 32;

export function generate(seed: number, type: 'int' | 'float') {
  const random = randomLcg(seed * 7919);
  const below = (count) => Math.floor(random() * count);
  const pick = (items) => items[below(items.length)];
  const T = type === 'int' ? 'i32' : 'f32';
  const index = (length) => `(t * ${1 + 2 * below(3)} + ${below(length)}) % ${length}`;
  const leaves = () => [
    'a',
    'b',
    `x[${index(THREADS)}]`,
    `own[${index(4)}]`,
    `own[${below(4)}]`,
    'pair.first',
    'pair.second',
    'v.x',
    'v.y',
  ];
  const suffix = type === 'int' ? '' : '.5f';
  const expression = (depth, more = []) => {
    if (depth === 0) return pick([...leaves(), ...more, ...more]);
    const [p, q] = [expression(below(depth), more), expression(below(depth), more)];
    const forms = [
      `(${p} + ${q})`,
      `(${p} - ${q})`,
      `(${p} * ${below(3)}${suffix})`,
      `max(${p}, ${q})`,
      `min(${p}, ${q})`,
      `mix2(${p}, ${q})`,
      `(-${p})`,
    ];
    return pick(
      type === 'int'
        ? [...forms, `(${p} ^ ${q})`, `(${p} & ${q})`, `(${p} * ${q})`, `(${p} >> ${below(3)}u)`]
        : forms,
    );
  };
  const target = () => pick(['a', 'b', `own[${index(4)}]`, 'pair.first', 'pair.second', 'v.x', 'v.y']);
  const same = (text) => [text, text];
  const assignment = () => `${target()} ${pick(['=', '+=', '-='])} ${expression(2)};`;
  const statements = [
    () => same(assignment()),
    () => same(`if (t % ${2 + below(3)} == 0) { ${assignment()} } else { ${assignment()} }`),
    () =>
      ['int', 'var'].map(
        (
          (count, body) => (word) =>
            `for (${word} k = 0; k < ${count}; k++) { ${body} }`
        )(1 + below(3), assignment()),
      ),
    () => same(`bump(&${pick(['a', 'b'])}, ${expression(1)});`),
    () => [
      '{ Pair other = pair; pair.first = other.second; a = other.first; }',
      '{ let other = pair; pair.first = other.second; a = other.first; }',
    ],
    () => {
      const [stored, taken] = [expression(1), `${target()} = ${expression(2, [`s[${index(THREADS)}]`])};`];
      return ['__syncthreads();', 'workgroupBarrier();'].map(
        (barrier) => `${barrier} s[t] = ${stored}; ${barrier} ${taken}`,
      );
    },
    () => {
      const [value, mask] = [expression(1), 1 + below(3)];
      return [
        `b += __shfl_xor_sync(0xffffffff, ${value}, ${mask});`,
        `b += subgroupShuffleXor(${value}, ${mask}u);`,
      ];
    },
    () => same(`y[t] = ${expression(1)}; a += y[t];`),
    () => {
      const [p, q] = [expression(1), expression(1)];
      return [`a = t < 9 ? ${p} : ${q};`, `a = select(${q}, ${p}, t < 9);`];
    },
  ];
  const body = [...statements, ...Array.from({ length: 5 }, () => pick(statements))]
    .map((make) => ({ make, order: random() }))
    .sort((p, q) => p.order - q.order)
    .map(({ make }) => make());
  const ending = 'y[t] = a + b + own[t % 4] + pair.first + pair.second + v.x + v.y;';
  const cuda = `struct Pair { ${type} first, second; };
__device__ ${type} mix2(${type} p, ${type} q) { ${type} r = p + p; return r - q; }
__device__ __forceinline__ void bump(${type} *p, ${type} by) { *p += by; }
__global__ void generated(const ${type} *x, ${type} *y) {
  __shared__ ${type} s[${THREADS}];
  int t = threadIdx.x;
  ${type} a = x[t], b = 1, own[4] = {a, 2, b, x[0]};
  Pair pair = {a, x[1]};
  ${type}2 v = make_${type}2(x[2], a);
  ${body.map(([text]) => text).join('\n  ')}
  ${ending}
}
int main(int, char **argv) {
  ${type} host[${THREADS}], *x, *y;
  for (int i = 0; i < ${THREADS}; i++) host[i] = argv[1][0] == 'z' ? 0 : argv[1][0] == 'o' ? 1 : i;
  cudaMalloc(&x, sizeof host); cudaMalloc(&y, sizeof host);
  cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
  generated<<<1, ${THREADS}>>>(x, y);
}`;
  const wgsl = `enable subgroups;
@group(0) @binding(0) var<storage> x: array<${T}>;
@group(0) @binding(1) var<storage, read_write> y: array<${T}>;
var<workgroup> s: array<${T}, ${THREADS}>;
struct Pair { first: ${T}, second: ${T} }
fn mix2(p: ${T}, q: ${T}) -> ${T} { let r = p + p; return r - q; }
fn bump(p: ptr<function, ${T}>, by: ${T}) { *p += by; }
@compute @workgroup_size(${THREADS}) fn main(@builtin(local_invocation_index) t: u32) {
  var a = x[t]; var b = ${T}(1); var own = array(a, 2, b, x[0]);
  var pair = Pair(a, x[1]);
  var v = vec2(x[2], a);
  ${body.map(([, text]) => text).join('\n  ')}
  ${ending}
}`;
  return { cuda, wgsl };
}
