import { completeRequest } from '../../core/options';
import type { DeviceChoice, DeviceReport } from '../../core/profile/device';
import type { Diagnostic } from '../../core/profile/errors';
import type { BlockRef } from '../../core/profile/launch';
import type { Profile } from '../../core/profile/profile';
import type { RunRequest } from '../../core/profile/request';
import type { Source } from '../../core/profile/source';
import type { Study, StudyRequest } from '../../core/profile/study';
import type { AskedElement, BlockTrace, ExplainedElement } from '../../core/profile/block-trace';
import type { CompileOptions, Engine, JobOptions } from './engine';
import { callsOf, diagnosticsOf } from './front-ends';
import type { Job } from './job';
import { checkRequest } from './checking';
import { OpenDevice } from './open-device';
import { LatestProgram } from './program/loaded';
import { explainRequest, runRequest, traceRequest } from './run';
import { runStudy } from './study';

const DEADLINE_MS = 30_000;

/**
 * The engine on the caller's own thread, for one job at a time. It opens the device afresh after a loss, but only
 * the client in client.ts can queue jobs, or stop a kernel that never ends.
 */
export class DirectEngine implements Engine {
  private open?: Pick<Job, 'device' | 'latest'>;

  constructor(
    private readonly api: GPU | undefined,
    private readonly choice: DeviceChoice,
  ) {}

  /** True once a deadline has passed with the GPU still busy. */
  get hung(): boolean {
    return this.open?.device.gpu.hung ?? false;
  }

  /** The device, ready for one job. */
  async job<Part>(options: JobOptions<Part> = {}, force = false): Promise<Job<Part>> {
    if (this.open?.device.gpu.broken) this.dispose();
    if (!this.open) {
      const device = await OpenDevice.open(this.api, this.choice);
      this.open = { device, latest: new LatestProgram(device) };
    }
    const { signal, deadlineMs = force ? Infinity : DEADLINE_MS, tuned, onProgress, onPart } = options;
    this.open.device.gpu.begin({ signal, deadlineMs });
    return {
      ...this.open,
      tuned,
      onProgress: (progress) => onProgress?.(progress),
      onPart: (part) => onPart?.(part),
    };
  }

  async device(): Promise<DeviceReport> {
    return (await this.job()).device.gpu.report;
  }

  async compile(source: Source, more?: CompileOptions): Promise<Diagnostic[]> {
    return diagnosticsOf(await this.job(), source, more);
  }

  calls = callsOf;

  async run(request: RunRequest, options?: JobOptions<Profile>): Promise<Profile> {
    const complete = completeRequest(request);
    return runRequest(await this.job(options, complete.measure.force), complete);
  }

  async check(request: RunRequest, options?: JobOptions<Profile>): Promise<Profile> {
    const complete = completeRequest(request);
    return checkRequest(await this.job(options, complete.measure.force), complete);
  }

  async trace(request: RunRequest, blocks: BlockRef[], options?: JobOptions): Promise<BlockTrace[]> {
    return traceRequest(await this.job(options, request.measure.force), completeRequest(request), blocks);
  }

  async explain(request: RunRequest, element: AskedElement, options?: JobOptions): Promise<ExplainedElement> {
    return explainRequest(await this.job(options, request.measure.force), completeRequest(request), element);
  }

  async study(request: StudyRequest, options?: JobOptions<Study>): Promise<Study> {
    return runStudy(await this.job(options, request.base.measure.force), request);
  }

  dispose(): void {
    this.open?.device.gpu.device.destroy();
    this.open = undefined;
  }
}
