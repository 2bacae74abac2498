/** Random kernels of warp operations on 32 and 64 bits, each with what it must compute by CUDA's guide. */
import { Random } from './generate';

export const WARP_THREADS = 64;

/** Every thread's `a`, of 32 bits, and `b`, of 64. */
type State = Record<'a' | 'b', bigint[]>;

/** A statement, and what it does to the threads that are `active`. */
interface Step {
  text: string;
  run(state: State, active: number[]): void;
}

const sameWarp = (t: number, active: number[]) => active.filter((other) => other >> 5 === t >> 5);
const maskOf = (threads: number[]) => threads.reduce((mask, t) => mask | (1n << BigInt(t % 32)), 0n);

/** All threads read before any writes. */
function assign(
  name: 'a' | 'b',
  text: string,
  value: (old: State, t: number, active: number[]) => bigint,
): Step {
  return {
    text: `${name} += ${text};`,
    run(state, active) {
      const added = active.map((t) => value(state, t, active));
      active.forEach(
        (t, i) => (state[name][t] = BigInt.asUintN(name === 'a' ? 32 : 64, state[name][t]! + added[i]!)),
      );
    },
  };
}

export class WarpGenerator extends Random {
  /** In a branch, only groups of `width` lanes are sure to be whole. */
  private operation(mask: string, widest: number): Step {
    const name = this.pick('a', 'b');
    const width = widest >> this.below(3);
    const by = this.below(width);
    const shuffle = (kind: string, from: (lane: number) => number) => () =>
      assign(name, `3 * __shfl${kind}_sync(${mask}, ${name}, ${by}, ${width})`, (old, t) => {
        const lane = from(t % width);
        return 3n * old[name][lane >= 0 && lane < width ? t - (t % width) + lane : t]!;
      });
    const voters = (old: State, t: number, active: number[]) =>
      sameWarp(t, active).filter((other) => old[name][other]! & 4n);
    return this.pick<() => Step>(
      shuffle('', () => by),
      shuffle('_up', (lane) => lane - by),
      shuffle('_down', (lane) => lane + by),
      shuffle('_xor', (lane) => lane ^ by),
      () =>
        assign(
          'a',
          `__ballot_sync(${mask}, (${name} & 4) != 0) ^ t`,
          (old, t, active) => maskOf(voters(old, t, active)) ^ BigInt(t),
        ),
      () =>
        assign('b', `__any_sync(${mask}, t == ${by}) ? a : 1`, (old, t, active) =>
          sameWarp(t, active).includes(by) ? old.a[t]! : 1n,
        ),
      () =>
        assign('a', `__match_any_sync(${mask}, ${name} % 3)`, (old, t, active) =>
          maskOf(sameWarp(t, active).filter((other) => old[name][other]! % 3n === old[name][t]! % 3n)),
        ),
      () =>
        assign('b', `__reduce_add_sync(${mask}, a)`, (old, t, active) =>
          BigInt.asUintN(
            32,
            sameWarp(t, active).reduce((sum, other) => sum + old.a[other]!, 0n),
          ),
        ),
      () => assign('b', `passed(slots, ${mask}, b, t ^ ${by}) >> 7`, (old, t) => old.b[t ^ by]! >> 7n),
      () => assign('b', `b / (size_t(a) + 1) * a`, (old, t) => (old.b[t]! / (old.a[t]! + 1n)) * old.a[t]!),
    )();
  }

  private step(index: number): Step {
    const kind = this.pick('plain', 'branch', 'loop');
    const mask = kind === 'branch' ? `mask${index}` : '~0u';
    const steps = [0, 1].map(() => this.operation(mask, kind === 'branch' ? 8 : 32));
    const body = `{ ${steps.map(({ text }) => text).join(' ')} }`;
    const groups = this.below(256);
    const test = `${groups} >> t / 8 & 1`;
    return {
      text: {
        plain: body,
        branch: `unsigned ${mask} = __ballot_sync(~0u, ${test});\nif (${test}) ${body}`,
        loop: `for (int i = 0; i < 3; i++) ${body}`,
      }[kind]!,
      run(state, all) {
        const active = kind === 'branch' ? all.filter((t) => (groups >> (t >> 3)) & 1) : all;
        for (let trip = kind === 'loop' ? 3 : 1; trip > 0; trip--)
          for (const step of steps) step.run(state, active);
      },
    };
  }

  /** The body of a kernel that writes `a ^ b` to `out`, and those values. */
  kernel(): { body: string; expected: bigint[] } {
    const steps = Array.from({ length: 4 }, (_, index) => this.step(index));
    const all = Array.from({ length: WARP_THREADS }, (_, t) => t);
    const state = { a: all.map((t) => BigInt(t * t)), b: all.map((t) => BigInt(t) * 0x1_2345_6789n) };
    for (const step of steps) step.run(state, all);
    const body = `{
__shared__ wide slots[${WARP_THREADS}];
unsigned t = threadIdx.x, a = t * t;
wide b = t * 0x123456789ull;
${steps.map(({ text }) => text).join('\n')}
out[t] = a ^ b;
}`;
    return { body, expected: all.map((t) => state.a[t]! ^ state.b[t]!) };
  }
}
