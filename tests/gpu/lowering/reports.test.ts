/** What the lowering tells its users: refusals, output, notes, and the descriptions that views are drawn from. */
import { describe, expect, test } from 'vitest';
import { DEVICE_FAULTS } from '../../../core/cuda/abi';
import { compile, launch, lower } from './launch';

const SOURCE = `struct Image { int width; float4 *pixels; };
__device__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
__device__ int elsewhere(int);
__global__ void refused(int *out, long double wide) {
  out[0] = factorial(out[0]);
  asm volatile("mov.u32 %0, %%smid;" : "=r"(out[1]));
  out = (int *)malloc(4);
  out[2] = elsewhere(1);
  out[3] = tgammaf(out[3]);
  }
__global__ void prints(int *out) {
  if (threadIdx.x == 33) printf("first");
  if (threadIdx.x % 32 < 2) printf("second %d %f %lld", -1, 0.5f, 1ll << 40);
  __syncthreads();
  if (threadIdx.x == 0) printf("third");
}
__global__ void asserts(int *out) {
  assert(threadIdx.x != 2);
  out[threadIdx.x] = 1;
}
template <class T> __global__ void __launch_bounds__(128) described(char flag, Image image, const T *scale) {
  __shared__ unsigned short tile[3][5];
  extern __shared__ char bytes[];
  double *sums = (double *)bytes;
  tile[threadIdx.y][threadIdx.x] = flag;
  __syncthreads();
  sums[threadIdx.x] = __shfl_down_sync(~0u, *scale, 1) * tile[0][1];
  image.pixels[0] = image.pixels[1];
  atomicAdd(&image.pixels->x, 1);
}
template __global__ void described(char, Image, const double *);
__global__ void large(int *out) {
  __shared__ int slots[8192];
  slots[threadIdx.x] = 1;
  __syncthreads();
  *out = slots[5];
}
__global__ void hoards(int *out) {
  int own[20000];
  own[out[0]] = 1;
  *out = own[out[1]];
}`;

const module = await compile(SOURCE);
const lineOf = (text: string) => SOURCE.slice(0, SOURCE.indexOf(text)).split('\n').length;

test('what kernels may not use is refused by name and line', () => {
  const expected = [
    ['n * factorial', /^Recursion .* factorial calls itself/],
    ['__global__ void refused', /^long double is not supported/],
    ['asm volatile', /^Inline PTX/],
    ['malloc', /cannot allocate memory with malloc/],
    ['elsewhere(1)', /^elsewhere is called in a kernel, but is not defined/],
    ['tgammaf', /^tgammaf is not supported/],
  ] as const;
  expect(module.refusals).toMatchObject(
    expected.map(([text, message]) => ({
      source: 'test.cu',
      line: lineOf(text),
      message: expect.stringMatching(message),
    })),
  );
});

test('too much shared or local memory is refused with both sizes', () => {
  expect(() => lower(module, 'large')).toThrow(
    /large needs 32768 bytes of shared memory\. This device gives a block 16384/,
  );
  expect(lower(module, 'large', { limits: { maxComputeWorkgroupStorageSize: 32_768 } }).notes).toEqual([]);
  expect(() => lower(module, 'hoards')).toThrow(/80000 bytes of local arrays .* limit is 65536/);
});

test('printf gives its values, in the order of warps in lockstep', async () => {
  const { records, text } = await launch(module, 'prints', { threads: 40, blocks: 2 });
  const ofBlock = ['second 0', 'second 1', 'first 33', 'second 32', 'second 33', 'third 0'];
  expect(
    records.map(({ format, block, thread }) => `${block} ${text(format).split(' ')[0]} ${thread}`),
  ).toEqual([0, 1].flatMap((block) => ofBlock.map((each) => `${block} ${each}`)));
  expect(records[0]!.values).toEqual([
    { bits: 0xffff_ffffn, byteLength: 4 },
    { bits: 0x3fe0_0000_0000_0000n, byteLength: 8 },
    { bits: 1n << 40n, byteLength: 8 },
  ]);
});

test('a failed assert ends its thread and says where', async () => {
  const { out, fault, records, text } = await launch(module, 'asserts', { threads: 4 });
  const [condition, file, line] = records[0]!.values.map(({ bits }) => bits);
  expect([...out.slice(0, 4), fault, records.length, records[0]!.thread]).toEqual([
    1,
    1,
    0,
    1,
    DEVICE_FAULTS.assert,
    1,
    2,
  ]);
  expect([text(condition!), text(file!), Number(line)]).toEqual([
    'threadIdx.x != 2',
    'test.cu',
    lineOf('assert('),
  ]);
});

describe('a kernel is described in the user’s words', () => {
  const name = 'described<double>';
  const { module: lowered, notes } = lower(module, name, { threads: [5, 3, 1], dynamicSharedBytes: 40 });
  const { sites, shared, end } = lowered.probed!;

  test('its parameters and bounds', () => {
    expect(module.kernels.find((kernel) => kernel.name === name)).toMatchObject({
      maxThreads: 128,
      staticSharedBytes: 32,
      argumentBytes: 16,
      reports: false,
      parameters: [
        { name: 'flag', offset: 0, byteLength: 1, pointers: [] },
        {
          name: 'image',
          offset: 4,
          pointers: [{ name: 'image.pixels', offset: 8, element: { name: 'float4', byteLength: 16 } }],
        },
        { name: 'scale', offset: 12, pointers: [{ element: { numbers: [{ type: 'f64', offset: 0 }] } }] },
      ],
    });
  });

  test('its shared variables, a dynamic one by the type that it is used as', () => {
    expect(shared).toMatchObject([
      { name: 'bytes', offset: 32, byteLength: 40, shape: [5], dynamic: true, element: { name: 'double' } },
      { name: 'tile', offset: 0, byteLength: 30, shape: [3, 5], element: { numbers: [{ type: 'u16' }] } },
    ]);
  });

  test('its sites, with those of our own headers on the line that calls them', () => {
    const shuffle = { kind: 'warp', operation: '__shfl_down_sync', line: lineOf('__shfl_down') };
    const told = sites.filter(({ kind }) => ['read', 'write', 'update', 'barrier', 'warp'].includes(kind));
    expect(told).toMatchObject([
      { kind: 'write', byteLength: 2, variable: 1, line: lineOf('= flag') },
      { kind: 'barrier', operation: '__syncthreads' },
      { kind: 'read', byteLength: 8, numbers: [{ type: 'f64' }] },
      ...[shuffle, shuffle],
      { kind: 'read', byteLength: 2, variable: 1 },
      { kind: 'write', byteLength: 8, variable: 0 },
      { kind: 'read', byteLength: 16, copy: true },
      { kind: 'write', byteLength: 16, copy: true },
      { kind: 'update', operation: 'add', numbers: [{ type: 'f32' }], line: lineOf('atomicAdd') },
    ]);
    expect(end).toEqual({ source: 'test.cu', line: lineOf('atomicAdd') + 1 });
  });

  test('its generated lines, and what is emulated', () => {
    const lines = lowered.code.split('\n');
    expect(lowered.map!.lines).toHaveLength(lines.length);
    expect(lowered.map!.lines[lines.findIndex((line) => line.includes('  queue_0_add('))]?.line).toBe(
      lineOf('atomicAdd'),
    );
    expect(notes.map(({ id }) => id)).toEqual(['emulated-double', `resumable:${name}`]);
  });
});
