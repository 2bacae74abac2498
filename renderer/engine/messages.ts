/** What the client and its worker say to each other. The worker has one job at a time. */
import type { AskedElement } from '../../core/profile/block-trace';
import type { DeviceChoice } from '../../core/profile/device';
import type { Diagnostic, FailureKind } from '../../core/profile/errors';
import type { BlockRef } from '../../core/profile/launch';
import type { Profile } from '../../core/profile/profile';
import type { RunRequest } from '../../core/profile/request';
import type { Source } from '../../core/profile/source';
import type { Study, StudyRequest } from '../../core/profile/study';
import type { Survey } from '../../core/profile/survey';
import type { CompileOptions, JobOptions, Progress } from './engine';

export type EngineCall =
  | { method: 'device' }
  | { method: 'compile' | 'calls'; source: Source; more?: CompileOptions }
  | { method: 'run' | 'check'; request: RunRequest }
  | { method: 'trace'; request: RunRequest; blocks: BlockRef[] }
  | { method: 'explain'; request: RunRequest; element: AskedElement }
  | { method: 'study'; request: StudyRequest };

export type ToWorker =
  | {
      type: 'start';
      call: EngineCall;
      choice: DeviceChoice;
      options: Pick<JobOptions, 'tuned' | 'deadlineMs'>;
    }
  | { type: 'cancel' };

export type FromWorker =
  /** The worker holds this lock for as long as it lives. */
  | { type: 'alive'; lock: string }
  /** It has heard a cancellation, so it is waiting for the GPU and not busy on the CPU. */
  | { type: 'stopping' }
  | { type: 'progress'; progress: Progress }
  /** Parts and values are abridged. */
  | { type: 'part'; part: unknown }
  | { type: 'done'; value: unknown; hung: boolean }
  | { type: 'failed'; kind: FailureKind; message: string; diagnostics: Diagnostic[]; hung: boolean };

function surveyIn(call: EngineCall): Survey | undefined {
  const target = 'request' in call && call.method !== 'study' ? call.request.target : undefined;
  return target?.kind === 'replay' ? target.survey : undefined;
}

/**
 * Leaves out of each result of one job what the client has already: a study's earlier points, a survey that has
 * not changed, which may hold thousands of commands, and the same traces, whose data flow the client has decoded.
 */
export function abridger(call: EngineCall): (result: unknown) => unknown {
  let [points, survey] = [0, surveyIn(call)];
  let traces: Profile['traces'] | undefined;
  return (result) => {
    if (call.method === 'study') {
      const [study, sent] = [result as Study, points];
      points = study.points.length;
      return { ...study, points: study.points.slice(sent) };
    }
    if (call.method !== 'run' && call.method !== 'check') return result;
    const profile = result as Profile;
    const known = {
      ...(profile.survey === survey && { survey: undefined }),
      ...(profile.traces === traces && { traces: undefined }),
    };
    ({ survey, traces } = profile);
    return { ...profile, ...known };
  };
}

/** Makes each abridged result whole again. It must be given them all, in order. */
export function restorer(call: EngineCall): (result: unknown) => unknown {
  let points: Study['points'] = [];
  let survey = surveyIn(call);
  let traces: Profile['traces'] | undefined;
  return (result) => {
    if (call.method === 'study')
      return { ...(result as Study), points: (points = [...points, ...(result as Study).points]) };
    if (call.method !== 'run' && call.method !== 'check') return result;
    const profile = result as Partial<Profile>;
    [survey, traces] = [profile.survey ?? survey, profile.traces ?? traces];
    return { ...profile, survey, traces };
  };
}
