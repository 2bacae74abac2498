import { describe, expect, test } from 'vitest';
import { hasTree, stagesOf } from '../../../core/profile/stages';
import { partialOf, pathOf, threadIds, touchedBy } from '../../../core/profile/stages/thread';
import { combined, profileOf, reduction, scan, simulate, transpose, twoKernels, variable } from './simulate';

const FIRST = { pass: 0, block: 0 };
const stagesFor = (trace) => stagesOf(profileOf(trace), FIRST);
const edges = (stage) => stage.moves.map(({ from, to }) => `${from.toSorted((a, b) => a - b)}>${to}`);

describe('a reduction', () => {
  test('is captioned from its data, down to the total', () => {
    const profile = combined(reduction(256));
    const captions = stagesOf(profile, FIRST).map(({ caption }) => caption);
    expect(captions).toHaveLength(11);
    expect(captions[0]).toBe(
      'All 256 threads each read 4 elements of input and write 1 slot of sums. Thread 0 computes sums[0] = input[0]² + input[256]² + input[512]² + input[768]².',
    );
    expect(captions[2]).toBe(
      '64 of 256 threads each compute sums[i] = sums[i] + sums[i + 64]; 6 of 8 warps are idle.',
    );
    expect(captions[8]).toBe('Thread 0 computes sums[0] = sums[0] + sums[1]; 7 of 8 warps are idle.');
    expect(captions[9]).toBe(
      'Thread 0 computes total[0] = total[0] + sums[0] atomically; 7 of 8 warps are idle.',
    );
    expect(captions[10]).toMatch(/^Atomic adds join the results of 4 blocks: the total is [\d,]+\.$/);
  });

  test('has the edges and idle threads of its own pairing', () => {
    const [sequential, divergent] = ['sequential', 'divergent'].map(
      (pairing) => stagesFor(reduction(8, pairing))[1],
    );
    expect(edges(sequential)).toEqual(['0,4>0', '1,5>1', '2,6>2', '3,7>3']);
    expect(edges(divergent)).toEqual(['0,1>0', '2,3>2', '4,5>4', '6,7>6']);
    expect([...divergent.active]).toEqual([1, 0, 1, 0, 1, 0, 1, 0]);
    expect(stagesFor(reduction(256, 'divergent'))[1].caption).toContain('all 8 warps are partly idle');
  });

  test('goes on through the second kernel', () => {
    const profile = twoKernels(8, 4);
    const stages = stagesOf(profile, FIRST);
    expect(stages.map(({ block }) => block.pass)).toEqual([0, 0, 0, 0, 0, 1, 1, 1, 1]);
    expect(stages[5].source).toBe(stages[4].target);
    expect(stages.at(-1).target.exact(0)).toBe(profile.combination.total);
    expect(pathOf(stages, 5).at(-1)).toEqual({ stage: 8, from: 0, to: 0 });
  });

  test("follows a thread's partial sum to the total", () => {
    const trace = reduction(8);
    const stages = stagesOf(combined(trace), FIRST);
    // Its four inputs lead to its slot.
    expect(pathOf(stages, 7).map(({ to }) => to)).toEqual([7, 7, 7, 7, 3, 1, 0, 0, 0]);
    expect(touchedBy(trace, 7)).toEqual([{ variable: 'input', kind: 'read', elements: [7, 15, 23, 31] }]);
    const { row, cell } = partialOf(stages, 7);
    expect(row.values[cell]).toBe(81 + 25 + 1 + 49);
  });
});

describe('other kernels', () => {
  test('a maximum is not called a sum', () => {
    const trace = simulate(2, [variable('m', 'workgroup', 2)], function* ({ t, read, write }) {
      write('m', t, t + 3, 1);
      yield 2;
      if (t === 0) write('m', 0, Math.max(read('m', 0, 3), read('m', 1, 3, 1)), 3, 'max');
    });
    expect(stagesFor(trace)[1]).toMatchObject({
      operator: 'max',
      caption: expect.stringContaining('m[0] = max(m[0], m[1])'),
    });
  });

  test("a scan's reads are carried over the barrier before their writes", () => {
    const stages = stagesFor(scan(4));
    expect(stages.map(({ label }) => label)).toEqual(['write', 'offset 1', 'offset 2', 'store']);
    expect(edges(stages[2])).toEqual(['0,2>2', '1,3>3']);
    expect(stages[2].caption).toBe('2 of 4 threads each compute sums[i] = sums[i − 2] + sums[i].');
  });

  test('a transpose crosses its edges', () => {
    expect(edges(stagesFor(transpose(2, 0))[1])).toEqual(['0>0', '2>1', '1>2', '3>3']);
  });

  test('a histogram leads from threads to bins', () => {
    const trace = simulate(4, [variable('bins', 'workgroup', 2)], function* ({ t, add }) {
      add('bins', t % 2, 1, 1);
      yield 2;
    });
    const [stage] = stagesFor(trace);
    expect(edges(stage)).toEqual(['0>0', '2>0', '1>1', '3>1']);
    expect(stage.caption).toBe('All 4 threads each compute bins[i] = bins[i] + 1 atomically.');
  });

  test("a vector is one cell: a wide integer in a built-in sum, its parts in a user's kernel", () => {
    const trace = simulate(
      1,
      [variable('in', 'storage', 0), variable('wide', 'workgroup', 4, 2)],
      function* ({ write }) {
        write('wide', 0, [1, 2 ** 31], 1);
        yield 2;
      },
    );
    const wide = combined(trace);
    wide.combination.slots = { limbBits: 22, scale: 1 };
    expect(stagesOf(wide, FIRST)[0].target.exact(0)).toBe(String(2n ** 53n + 1n));
    expect(stagesFor(trace)[0].target.exact(0)).toBe('(1, 2147483648)');
    expect(stagesFor(trace)[0].target.axis.length).toBe(2);
  });

  test('threads that share nothing have no tree, and an untraced block has no stages', () => {
    const trace = simulate(4, [variable('c', 'storage', 0)], function* ({ t, write }) {
      write('c', t, t, 1);
      yield* [];
    });
    expect(hasTree(stagesFor(trace))).toBe(false);
    expect(stagesOf(profileOf(trace), { pass: 0, block: 3 })).toEqual([]);
  });
});

test("a thread's ids follow the launch's dimensions", () => {
  const pass = { name: 'main', blocks: [4, 4, 1], threads: [8, 8, 1] };
  expect(threadIds(pass, { pass: 0, block: 6 }, 43)).toEqual({
    local: [3, 5, 0],
    global: [19, 13, 0],
    warp: 1,
    lane: 11,
  });
});
