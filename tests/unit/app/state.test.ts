import { expect, test } from 'vitest';
import { Launches } from '../../../renderer/app/program/launches.svelte';
import { Draft } from '../../../renderer/app/state/draft.svelte';
import { HistoryEntry, History, MAX_ENTRIES } from '../../../renderer/app/state/history.svelte';
import { Jobs } from '../../../renderer/app/state/jobs.svelte';
import { Notices } from '../../../renderer/app/state/notices.svelte';
import { Setup } from '../../../renderer/app/state/setup.svelte';
import { Viewer } from '../../../renderer/app/state/viewer.svelte';

const entryOf = (bytes = 0) =>
  new HistoryEntry({ kind: 'profile', timeline: { start: new Uint8Array(bytes) } });

test('the history drops its oldest entries, but never the baseline', () => {
  const history = new History();
  const entries = Array.from({ length: 100 }, () => entryOf());
  history.togglePin(entries[0]);
  entries.forEach((entry) => history.add(entry));
  expect(history.entries.map((entry) => entries.indexOf(entry))).toEqual([
    ...Array.from({ length: MAX_ENTRIES }, (_, age) => 99 - age),
    0,
  ]);
});

test('the history holds few large documents', () => {
  const history = new History();
  for (let count = 0; count < 6; count++) history.add(entryOf(80e6));
  expect(history.entries).toHaveLength(3);
});

test('a replaced job can neither fail, nor move the progress, nor end its successor', async () => {
  const jobs = new Jobs();
  let old;
  const first = jobs.run('first', (controls) => new Promise((_, reject) => (old = { ...controls, reject })));
  void jobs.run('second', () => new Promise(() => {}));
  old.onProgress({ label: 'late', fraction: 1, measuring: true });
  old.reject(new Error('cancelled'));

  expect(await first).toBeUndefined();
  expect(old.signal.aborted).toBe(true);
  expect([jobs.progress.label, jobs.measuring]).toEqual(['second', false]);
});

test('the progress bar holds still while times are measured', () => {
  const jobs = new Jobs();
  void jobs.run('job', ({ onProgress }) => {
    for (const fraction of [0.2, 0.4]) onProgress({ label: 'Timing', fraction, measuring: true });
    return new Promise(() => {});
  });
  expect([jobs.progress.fraction, jobs.measuring]).toEqual([0.2, true]);
  jobs.cancel();
  expect([jobs.busy, jobs.measuring]).toEqual([false, false]);
});

test('each new text of a kernel gets a number, and its first changed line', () => {
  const history = new History();
  const edits = ['a\nb\nc', 'a\nB\nc', 'a\nb\nc', 'a\nc', 'a\nB\nc'].map((code) => {
    const source = { name: 'k.wgsl', code };
    const edit = history.editOf(source);
    history.add(new HistoryEntry({ kind: 'profile', source }, { edit }));
    return edit;
  });
  const first = { number: 1, line: 2, text: 'B' };
  expect(edits).toEqual([undefined, first, undefined, { number: 2, line: 2, text: 'removed b' }, first]);
});

test('going back to an earlier launch leaves the pinned baseline as it was', async () => {
  const survey = { commands: [{ kind: 'launch' }, { kind: 'launch' }] };
  const profileOf = (launch) => ({ kind: 'profile', survey, launch, passes: [{}], timing: {}, notes: [] });
  const history = new History();
  const viewer = new Viewer(history, { reset() {} });
  const launches = new Launches({ viewer, setup: {}, jobs: new Jobs(), notices: new Notices() });
  const pinned = viewer.add(profileOf(0));
  pinned.takeLaunch(profileOf(1));
  pinned.settle(true);
  history.togglePin(pinned);

  expect(await launches.profile(0)).toBe(true);
  expect([history.shown.profile.launch, history.baseline.profile.launch]).toEqual([0, 1]);
});

test('a draft keeps its arguments and macros while a built-in kernel is shown', () => {
  const [setup, draft] = [new Setup(), new Draft({ name: 'a.cu', code: '' })];
  setup.edit(draft);
  Object.assign(setup.fields, { args: 'in.txt', defines: 'N=4' });
  setup.load({ workload: 'pi' });
  setup.edit(draft);
  expect(setup.fields).toMatchObject({ args: 'in.txt', defines: 'N=4' });
});
