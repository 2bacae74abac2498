import { expect, test } from 'vitest';
import { Failure } from '../../../core/profile/errors';
import { failureJson } from '../../../preload/failure-json';
import { profileJson } from '../../../renderer/cli/report/profile-json';

test('a failure is JSON, with the place of its first error', () => {
  const failureOf = (error) => JSON.parse(failureJson(error, 'a.cu')).failure;
  const compiling = (...diagnostics) => failureOf(new Failure('input', 'No.', diagnostics));
  expect(compiling()).toEqual({ kind: 'input', message: 'No.' });
  expect(compiling({ severity: 'warning', line: 1 }, { severity: 'error', line: 2 })).toMatchObject({
    source: 'a.cu',
    line: 2,
  });
  expect(compiling({ severity: 'error', source: 'b.h', line: 3 })).toMatchObject({ source: 'b.h', line: 3 });
  expect(failureOf(new Error('Lost.'))).toEqual({ kind: 'device', message: 'Lost.' });
});

test("a finding names its header, whichever file holds the profiled launch's kernel", () => {
  const sources = ['a.cu', 'b.h'].map((name) => ({ name, code: '' }));
  const faults = [
    { id: 'out-of-bounds', launch: 0, count: 1, places: [{ source: 'b.h', line: 3 }] },
    { id: 'unsynchronized-timer', launch: 0, count: 1, places: [{ source: 'a.cu', line: 9 }] },
  ];
  for (const source of sources) {
    const profile = { title: 'a', source, survey: { commands: [], sources }, passes: [], traces: [], faults };
    expect(profileJson(profile).findings.map((finding) => finding.source)).toEqual(['b.h', undefined]);
  }
});
