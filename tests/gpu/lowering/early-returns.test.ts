/** Random kernels that return before barriers. The direct form must give what the probed form gives in rounds. */
import { expect, test } from 'vitest';
import { Random } from './generate';
import { compile, launch } from './launch';

/** `u` is the same for a block's threads, and `v` is each one's own. */
class ReturnGenerator extends Random {
  private varying(): string {
    return this.pick(`v % 7 == ${this.below(7)}`, `t > ${10 + this.below(20)}`, '(t & 5) == 5 && v % 3');
  }

  private own(depth: number, returns: boolean): string {
    const inner = () => this.own(depth - 1, returns);
    return this.pick(
      () => this.pick('v = v * 3 + u;', 'o[t] += v;', 'for (int j = 0; j < (v & 3); j++) o[t] ^= j + 1;'),
      () => (depth ? `if (${this.varying()}) { ${inner()} ${inner()} } else { ${inner()} }` : 'v++;'),
      () => (returns ? `if (${this.varying()}) { ${this.pick('o[t] += 77;', '')} return; }` : 'v--;'),
    )();
  }

  private block(depth: number, returns: boolean): string {
    const statement = () =>
      this.pick(
        () => this.own(2, returns),
        () => `s[t] = v; __syncthreads(); v += s[(t + ${this.below(9)}) % 32]; __syncthreads();`,
        () =>
          depth ? `if (u & ${1 << this.below(3)}) { ${this.block(depth - 1, returns)} }` : 'u = u * 5 + 1;',
        () =>
          depth ? `for (int i = 0; i < gridDim.x + (u & 1); i++) { ${this.block(depth - 1, false)} }` : '',
      )();
    return Array.from({ length: 3 + this.below(3) }, statement).join('\n');
  }

  kernel(name: string): string {
    return `__global__ void ${name}(int *out) {
      __shared__ unsigned s[32];
      unsigned t = threadIdx.x, v = s[t] = t * 13, u = blockIdx.x + gridDim.x;
      int *o = out + 32 * blockIdx.x;
      ${this.block(2, true)}
      if (!(${this.varying()})) { ${this.block(1, true)} o[t] += v; }
    }`;
  }
}

const generator = new ReturnGenerator(11);
const names = Array.from({ length: 8 }, (_, i) => `k${i}`);
const module = await compile(names.map((name) => generator.kernel(name)).join('\n'));

test.each(names)('%s needs no rounds, and computes what they do', async (name) => {
  const direct = await launch(module, name, { threads: 32, blocks: 2 });
  const inRounds = await launch(module, name, { threads: 32, blocks: 2, probed: true });
  expect(direct.notes).toEqual([]);
  expect(direct.out.slice(0, 64)).toEqual(inRounds.out.slice(0, 64));
  expect(direct.out.some(Boolean)).toBe(true);
});
