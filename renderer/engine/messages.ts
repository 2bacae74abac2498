/** What the client and its worker say to each other. The worker has one job at a time. */
import type { DeviceChoice } from '../profile/device';
import type { Diagnostic, FailureKind } from '../profile/errors';
import type { BlockRef } from '../profile/launch';
import type { RunRequest, Source } from '../profile/request';
import type { StudyRequest } from '../profile/study';
import type { JobOptions, Progress } from './engine';

export type Call =
  | { method: 'device' }
  | { method: 'compile'; source: Source }
  | { method: 'run'; request: RunRequest }
  | { method: 'trace'; request: RunRequest; blocks: BlockRef[] }
  | { method: 'study'; request: StudyRequest };

export type ToWorker =
  | { type: 'start'; call: Call; choice: DeviceChoice; options: Pick<JobOptions, 'tuned' | 'deadlineMs'> }
  | { type: 'cancel' };

export type FromWorker =
  /** The worker holds this lock for as long as it lives. */
  | { type: 'alive'; lock: string }
  /** It has heard a cancellation, so it is waiting for the GPU and not busy on the CPU. */
  | { type: 'stopping' }
  | { type: 'progress'; progress: Progress }
  | { type: 'part'; part: unknown }
  | { type: 'done'; value: unknown }
  | { type: 'failed'; kind: FailureKind; message: string; diagnostics: Diagnostic[]; hung: boolean };
