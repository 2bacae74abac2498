import type { DeviceReport } from '../../core/profile/device';
import type { Diagnostic } from '../../core/profile/errors';
import type { BlockRef } from '../../core/profile/launch';
import type { Profile } from '../../core/profile/profile';
import type { CudaTarget, RunRequest, TunedShape } from '../../core/profile/request';
import type { Source } from '../../core/profile/source';
import type { Study, StudyRequest } from '../../core/profile/study';
import type { AskedElement, BlockTrace, ExplainedElement } from '../../core/profile/block-trace';
import type { CallsOnOffer } from '../../core/program/callable';

export interface Progress {
  /** What is being done, such as `Timing`. */
  label: string;
  /** From 0 to 1, over the whole job. */
  fraction: number;
  /** True while times are measured: nothing else should use the GPU. */
  measuring: boolean;
}

export type CompileOptions = Pick<CudaTarget, 'headers' | 'units' | 'cuda' | 'kernel'>;

export interface JobOptions<Part = never> {
  /** Cancels the job, even in a kernel that never ends. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Called with the result so far, each time it gains a part. */
  onPart?: (part: Part) => void;
  /** Launch shapes to prefer where a request names none. */
  tuned?: TunedShape[];
  /** How long the GPU may stay silent before the job is stopped: 30 s, or no limit with `force`. */
  deadlineMs?: number;
}

/**
 * A request in, a Profile out. Jobs run one at a time, in the order they were asked for. Each rejects with a
 * `Failure`, and the next job works whatever the last one did to the device.
 */
export interface Engine {
  /** The device that runs the jobs. */
  device(): Promise<DeviceReport>;
  /** The compiler's messages for a shader, or for a CUDA file with its headers. */
  compile(source: Source, more?: CompileOptions): Promise<Diagnostic[]>;
  /** The functions of a CUDA file that can be called. Nothing where it is run by its `main`. */
  calls(source: Source, more?: CompileOptions): Promise<CallsOnOffer | undefined>;
  run(request: RunRequest, options?: JobOptions<Profile>): Promise<Profile>;
  /** Looks for errors in every block of every launch, or of `measure.launch`. The profile has no timing. */
  check(request: RunRequest, options?: JobOptions<Profile>): Promise<Profile>;
  /** Traces more blocks of a request that has been run. */
  trace(request: RunRequest, blocks: BlockRef[], options?: JobOptions): Promise<BlockTrace[]>;
  /** Records where an element, such as `Y[3]`, came from, in a request that has been run. */
  explain(request: RunRequest, element: AskedElement, options?: JobOptions): Promise<ExplainedElement>;
  /** Where its profiles hold timings alone, pass a point's request to `run` for the rest. */
  study(request: StudyRequest, options?: JobOptions<Study>): Promise<Study>;
  dispose(): void;
}
