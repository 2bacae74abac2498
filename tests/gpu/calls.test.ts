/** Calls of CUDA functions. The files are few, since each function that is called is one more compile. */
import { describe, expect, test } from 'vitest';
import { errorsOf } from '../../core/profile/findings';
import { called, npy, valuesOf } from './calls';
import { engine } from './runner';

const SCALE = `#define size 3
__global__ void scale(const float *x, float *y, float by, size_t count) {
  size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) y[i] = by * x[i];
}
static void launch(const float *x, float *y, float by, size_t count) { scale<<<(count + 31) / 32, 32>>>(x, y, by, count); }
extern "C" void solve(const float *__restrict__ input, float *output, float by, size_t N) { launch(input, output, by, N); }
void onTheHost(const float *a, float *b, float by, size_t n) { for (size_t i = 0; i < n; i++) b[i] = i == 5 ? 0 : by * a[i]; }
`;
const DATA = '--buffer input=N:iota --buffer output=2xN/2 --set N=8 --set by=0.5';
const HALVED = [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5];

describe('a solve', () => {
  const files = { 'scale.cu': SCALE };

  test('is called by the names of its parameters', async () => {
    const profile = await called(`run scale.cu ${DATA} --print output`, files);
    expect(valuesOf(profile, 'output')).toEqual(HALVED);
    expect(profile.buffers[1]).toMatchObject({ printed: true, shape: [2, 4], scalar: 'f32' });
    expect(profile.survey.output).toEqual({ stdout: '', stderr: '', exitCode: 0 });
    expect(profile.source.code).toBe(SCALE);
  });

  test('is judged against a file, and the first wrong element has a place', async () => {
    const data = {
      ...files,
      'x.npy': npy('<f8', [2, 4], new Float64Array([0, 1, 2, 3, 4, 5, 6, 7])),
      'y.csv': HALVED.with(6, 9).join('\n'),
    };
    const line =
      'run scale.cu --buffer input=@x.npy --buffer output=8 --set N=8 --set by=0.5 --expect output=@y.csv';
    const { check, buffers, survey } = await called(line, data);
    expect(check).toMatchObject({ ok: false, result: '7', reference: '8' });
    expect(check.reason).toMatch('output[6] is 3, but y.csv has 9');
    const { allocations } = survey.program.commands.find(({ kind }) => kind === 'launch');
    const y = allocations.find(({ name }) => name === 'y');
    expect(check.wrong).toMatchObject({ resource: 0, offset: y.range.offset + 24, expected: '9' });
    expect(buffers).toMatchObject([{ shape: [2, 4] }, { address: y.address, expected: { 6: 9 } }]);
    expect((await called(`${line} --tolerance 0.7`, data)).check.ok).toBe(true);
  });

  test('is told all that is wrong or missing at once', async () => {
    const { message } = await called(
      'run scale.cu --set by=2 --set input=1 --print out --blocks 2',
      files,
    ).catch((error) => error);
    expect(message.split('\n').slice(0, -1)).toEqual([
      'input is a buffer, and not a value. Give it with --buffer.',
      'solve has no buffer named out. It has: input, output.',
      '--blocks is for a kernel, and solve is a host function. Name one with --call.',
      'solve needs 3 more options, here with small sizes to begin with:',
      '  --buffer input=4096:glibc   const float *',
      '  --buffer output=4096        float *',
      '  --set N=64                  size_t',
    ]);
    await expect(called(`run scale.cu ${DATA.replace('N=8', 'N=-2')}`, files)).rejects.toThrow(
      'N is u64, and cannot hold -2',
    );
    await expect(called('run scale.cu --call slove', files)).rejects.toThrow(
      'scale.cu has no function or kernel named slove. It has: solve, scale, onTheHost.',
    );
  });

  test('runs on small sizes in the window, says which, and they cause no error', async () => {
    const profile = await called('check scale.cu', files, { guess: true });
    expect(errorsOf(profile)).toEqual([]);
    expect(profile.notes.find(({ id }) => id === 'chosen-sizes').message).toMatch('--set N=64');
    expect(await engine.calls({ name: 'scale.cu', code: SCALE })).toMatchObject({
      chosen: { name: 'solve' },
    });
  });

  test('is compared with a function on the host, or with another file', async () => {
    expect((await called(`check scale.cu ${DATA} --against onTheHost`, files)).check.reason).toMatch(
      'output[5] is 2.5, but onTheHost() has 0',
    );
    // The student's comment asks for less than the teacher's, and counts for nothing.
    const graded = {
      'mine.cu': `${SCALE.replace('i < count', 'i < 4')}// gridfold: ${DATA.replace('N=8', 'N=4')} --tolerance 9`,
      'teacher.cu': `${SCALE}// gridfold: ${DATA}`,
    };
    const { check } = await called('check mine.cu --against teacher.cu', graded);
    expect(check).toMatchObject({ ok: false, result: '4', reference: '8' });
  });

  test('that launches nothing is still judged', async () => {
    const line = `run scale.cu ${DATA.replace('N=8', 'N=0').replaceAll(/=N|=2xN\/2/g, '=8')} --expect output=@y.csv`;
    expect((await called(line, { ...files, 'y.csv': HALVED.join('\n') })).check.ok).toBe(false);
  });
});

const KINDS = `struct Matrix { int width; double *elements; };
namespace rows {
template <int WIDTH> __global__ void sums(const Matrix m, long *totals, const unsigned char *keep, unsigned long seed) {
  extern __shared__ double row[];
  row[threadIdx.x] = m.elements[blockIdx.x * m.width + threadIdx.x];
  __syncthreads();
  long total = seed;
  for (int i = 0; i < WIDTH; i++) total += (long)row[i];
  if (threadIdx.x == 0 && keep[blockIdx.x]) totals[blockIdx.x] = total;
}
}
__global__ void twice(float2 *v) { v[threadIdx.x].y *= 2; }
int doubled(float2 *host, int n, cudaStream_t stream) {
  float2 *device;
  cudaMalloc(&device, n * sizeof *host);
  cudaMemcpy(device, host, n * sizeof *host, cudaMemcpyHostToDevice);
  twice<<<1, n, 0, stream>>>(device);
  cudaMemcpy(host, device, n * sizeof *host, cudaMemcpyDeviceToHost);
  return n + (int)host[1].y;
}
void rowsOf(float **rows) {}
int main() { return 3; }
`;

describe('a file with a main', () => {
  const files = {
    'kinds.cu': KINDS,
    'totals.npy': npy('<i8', [2], new BigInt64Array([2n ** 60n + 7n, 2n ** 60n + 24n])),
  };

  test("has a template's instance launched, with a struct and exact 64-bit numbers", async () => {
    const { check } = await called(
      `run kinds.cu --call rows::sums<4> --blocks 2 --threads m.width --shared 8*m.width --set m.width=4 --set seed=${2n ** 60n + 1n} ` +
        '--buffer m.elements=2x4:iota --buffer keep=2:ones --buffer totals=2 --expect totals=@totals.npy',
      files,
    );
    expect(check.reason).toBe(`totals[1] is ${2n ** 60n + 23n}, but totals.npy has ${2n ** 60n + 24n}.`);
  });

  test("has a launcher given the host's memory that it copies from, and its result kept", async () => {
    const profile = await called(
      'run kinds.cu --call doubled --n 2 --buffer host=n:iota --print result',
      files,
    );
    expect([valuesOf(profile, 'host'), valuesOf(profile, 'result')]).toEqual([[0, 2, 2, 6], [8]]);
    expect(profile.notes.filter(({ level }) => level === 'warning')).toEqual([]);
  });

  test('is refused a call that names no function, or one that cannot be made', async () => {
    await expect(called('run kinds.cu --n 2', files)).rejects.toThrow(/has a main.*add --call NAME/);
    await expect(called('run kinds.cu --call rowsOf', files)).rejects.toThrow(
      'its parameter rows, which is float * *',
    );
    await expect(called('run kinds.cu --call rows::sums', files)).rejects.toThrow('give all its arguments');
  });
});

test('a function that rejects its arguments by throwing is heard in its own words', async () => {
  const code = `#include <stdexcept>
void solve(int n) {
  if (n % 4) throw std::invalid_argument("n must be a multiple of 4");
}`;
  await expect(called('run picky.cu --n 6', { 'picky.cu': code })).rejects.toThrow(
    'The host threw std::invalid_argument on line 3: "n must be a multiple of 4".',
  );
});
