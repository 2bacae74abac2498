import { expect, test } from 'vitest';
import { abridger, restorer } from '../../../renderer/engine/messages';

/** Gives what crosses from the worker for each result, having seen that the client gets them all whole. */
function crossing(call, results) {
  const sent = results.map(abridger(call)).map((result) => structuredClone(result));
  expect(sent.map(restorer(call))).toEqual(results);
  return sent;
}

test('each point of a study crosses once', () => {
  const points = [1, 2, 3].map((n) => ({ at: [n] }));
  const results = [1, 2, 3, 3].map((count) => ({ title: 'sweep', points: points.slice(0, count) }));
  const sent = crossing({ method: 'study', request: { kind: 'sweep' } }, results);
  expect(sent.map((study) => study.points.length)).toEqual([1, 1, 1, 0]);
});

test('a survey crosses only when it has changed, and never back to a replay that brought it', () => {
  const [printing, whole] = [{ commands: [] }, { commands: [{ kind: 'launch', kernel: 'k' }] }];
  const surveysSent = (target, surveys) =>
    crossing(
      { method: 'run', request: { target } },
      surveys.map((survey) => ({ survey })),
    ).map(({ survey }) => !!survey);
  expect(surveysSent({ kind: 'cuda' }, [printing, whole, whole])).toEqual([true, true, false]);
  expect(surveysSent({ kind: 'replay', survey: whole }, [whole, whole])).toEqual([false, false]);
});

test('the same traces cross once, and the client keeps them as they were', () => {
  const [call, traces] = [{ method: 'run', request: { target: { kind: 'wgsl' } } }, [{ block: 0 }]];
  const sent = crossing(call, [{ traces: [] }, { traces }, { traces }]);
  expect(sent.map((part) => part.traces?.length)).toEqual([0, 1, undefined]);
  const [, traced, counted] = sent.map(restorer(call));
  expect(counted.traces).toBe(traced.traces);
});
