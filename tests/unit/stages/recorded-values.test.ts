import { describe, expect, test } from 'vitest';
import { stageOfFault, stagesOf } from '../../../core/profile/stages';
import { blockPartials } from '../../../core/profile/stages/block-results';
import { threadEquation } from '../../../renderer/views/tree/arithmetic';
import { combined, profileOf, reduction, simulate, variable, withWrites } from './simulate';

const FIRST = { pass: 0, block: 0 };
const stagesFor = (trace, parts?) => stagesOf(profileOf(trace, parts), FIRST);

test('2 and 2 are multiplied where the kernel multiplies them', () => {
  const trace = simulate(4, [variable('p', 'workgroup', 4)], function* ({ t, read, write }) {
    write('p', t, 2, 1);
    for (const offset of [2, 1]) {
      yield 2;
      if (t < offset) write('p', t, read('p', t, 3) * read('p', t + offset, 3, 1), 3, '*');
    }
  });
  expect(threadEquation(stagesFor(trace), 1, 0)).toBe('2 × 2 = 4');
});

test('a running sum in the thread’s own slot is one load, and a reading of the clock is no stage', () => {
  const variables = [
    variable('num', 'storage', 0),
    variable('temp', 'workgroup', 2),
    variable('time', 'storage', 4),
  ];
  const trace = simulate(2, variables, function* ({ t, read, write }) {
    if (t === 0) write('time', 0, 77, 2);
    write('temp', t, read('num', t + 1, 3), 3);
    for (const i of [t + 3, t + 5]) write('temp', t, read('temp', t, 3) + read('num', i, 3), 3);
    yield 4;
  });
  const stages = stagesFor(trace);
  expect(stages).toMatchObject([{ label: 'load', barrier: 'barrier' }]);
  expect(stages[0].caption).toBe(
    'All 2 threads each read 3 elements of num and write 1 slot of temp. Thread 0 computes temp[0] = num[1] + num[3] + num[5]. Thread 0 also writes time[0].',
  );
  expect(threadEquation(stages, 0, 0)).toBe('7 + 1 + 5 = 13');
});

describe('the step across blocks', () => {
  const storing = () => reduction(8, 'sequential', { stores: true });

  test('is not taken from a declaration that the accesses contradict', () => {
    const profile = combined(storing(), 'atomic');
    expect(stagesOf(profile, FIRST).map(({ kind }) => kind)).not.toContain('combine');
    expect(blockPartials(profile)).toHaveLength(0);
  });

  test('says so where the total is not the sum of the results', () => {
    const last = stagesOf(
      withWrites(reduction(8), [1, 2, 3, 4], () => [0, 110]),
      FIRST,
    ).at(-1);
    expect(last.caption).toBe(
      'Atomic adds join the results of 4 blocks: the total is 110. The results alone give 10.',
    );
    expect(last.moves[0].takesMore).toBe(true);
  });

  test('is missed out with a word where the writes were too many to keep', () => {
    const profile = withWrites(reduction(8), [], () => []);
    profile.writes[0].complete = false;
    expect(stagesOf(profile, FIRST).at(-1).caption).toContain('too many writes to follow');
  });

  test('is not drawn for the host, whatever it prints', () => {
    const lastFor = (stdout, resource) => {
      const profile = withWrites(storing(), [1, 2, 3, 4], (block, value) => [block, value]);
      profile.traces[0].variables[2].storage = { resource: 0, offset: 64 };
      const commands = [{ kind: 'launch' }, { kind: 'read', from: { resource, offset: 64, byteLength: 16 } }];
      profile.survey = { commands: [], output: { stdout }, program: { commands } };
      return stagesOf(profile, FIRST).at(-1);
    };
    expect(lastFor('sum: 10\n', 0).kind).toBe('output');
    expect(lastFor('sum: 100\n', 0).caption).toContain(
      'The host copies back the results of 4 blocks. Their sum, derived here, is 10.',
    );
    expect(lastFor('sum: 10\n', 1).caption).not.toContain('host');
    expect([...lastFor('sum: 10\n', 1).target.values]).toEqual([1, 2, 3, 4]);
  });
});

test('a lost slot is marked from its last write on, and shown at the end of the fold', () => {
  const fault = {
    id: 'lost-value',
    launch: 0,
    target: { variable: 'sums', index: 2 },
    accesses: [{ block: 0, thread: 2, interval: 1, line: 7 }],
  };
  const stages = stagesFor(reduction(8), { faults: [fault] });
  expect(stages.slice(0, 4).map(({ lost }) => [...lost])).toEqual([[], [2], [2], [2]]);
  expect(stageOfFault(stages, fault)).toBe(3);
});
