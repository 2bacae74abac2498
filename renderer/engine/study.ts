import { completeRequest } from '../../core/options';
import { badInput, Failure } from '../../core/profile/errors';
import { formatCount } from '../../core/profile/format';
import { measuring, parametersOf, type Target } from '../../core/profile/request';
import { pointCount, type Study, type StudyPoint, type StudyRequest } from '../../core/profile/study';
import { findVariant, findWorkload } from '../../core/workloads/catalogue';
import type { Job } from './job';
import { runRequest } from './run';
import { DESIGNS } from './study-designs';
import { pointsOf, requestAt } from './study-points';

const MOST_POINTS = 4096;

/** Bad input that one point meets and another may not. A shader that does not compile fails them all. */
function isRefusal(error: unknown): error is Failure {
  return (
    error instanceof Failure && ['input', 'confirm'].includes(error.kind) && error.diagnostics.length === 0
  );
}

/** A misspelt name is an error before any point has run. */
function checkNames(target: Target): void {
  if (target.kind === 'workload') findVariant(findWorkload(target.workload), target.variant);
}

export async function runStudy(job: Job<Study>, request: StudyRequest): Promise<Study> {
  const { title, base, axes, budgetMs, annotate } = DESIGNS[request.kind](request, job.device.capabilities);
  const count = pointCount(axes);
  if (count > MOST_POINTS) {
    throw badInput(
      `That is ${formatCount(count)} runs, and a study takes up to ${formatCount(MOST_POINTS)}. Give fewer values.`,
    );
  }
  // A sweep is whole runs. The other studies are about times or results, unless a clock or stages are asked for.
  const { measure } = base;
  const timingOnly =
    measure.timingOnly ?? !(request.kind === 'sweep' || measure.clock || measure.stages || measure.native);
  const places = pointsOf(axes).map((at) => ({ at, request: requestAt(base, axes, at) }));
  for (const place of places) checkNames(place.request.target);

  const points: StudyPoint[] = [];
  const study = (): Study => ({ kind: request.kind, title, origin: 'run', axes, points: [...points] });
  const refusals: Failure[] = [];
  for (const { at, request: point } of places) {
    const pointJob: Job<unknown> = {
      ...job,
      onPart: () => undefined,
      onProgress: (progress) =>
        job.onProgress({
          ...progress,
          label: `Run ${points.length + 1} of ${count}`,
          fraction: (points.length + progress.fraction) / count,
        }),
    };
    try {
      const profile = await runRequest(pointJob, measuring(completeRequest(point), { timingOnly }), budgetMs);
      const buffers = profile.buffers?.filter(({ printed }) => printed);
      const textures = profile.textures?.filter(({ printed }) => printed);
      const combination = timingOnly ? undefined : profile.combination;
      points.push({
        at,
        profile: { ...profile, combination, buffers, textures },
        ...annotate?.(parametersOf(point)),
      });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusals.push(error);
      points.push({
        at,
        refusal: error.message,
        step: request.kind === 'ladder' ? annotate?.(parametersOf(point)).step : undefined,
      });
    }
    job.onPart(study());
  }
  if (refusals.length === count) throw refusals[0] ?? badInput('An axis has no values.');
  return study();
}
