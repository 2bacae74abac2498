import { completeRequest } from '../../core/options';
import { badInput, Failure } from '../../core/profile/errors';
import { formatCount } from '../../core/profile/format';
import type { Profile } from '../../core/profile/profile';
import { measuring, parametersOf, type RunRequest, type Target } from '../../core/profile/request';
import { launchesOf } from '../../core/profile/survey';
import {
  pointCount,
  type Axis,
  type Study,
  type StudyPoint,
  type StudyRequest,
} from '../../core/profile/study';
import { findVariant, findWorkload } from '../../core/workloads/catalogue';
import type { Job } from './job';
import { runRequest } from './run';
import { DESIGNS } from './study-designs';
import { pointsOf, requestAt } from './study-points';
import { Agreement, refuseIdleMacros, withVerdict } from './study-results';

const MOST_POINTS = 4096;

/** Bad input that one point meets and another may not. Code that does not compile fails them all, unless a macro varies. */
function isRefusal(error: unknown, axes: Axis[]): error is Failure {
  if (!(error instanceof Failure && ['input', 'confirm'].includes(error.kind))) return false;
  return error.diagnostics.length === 0 || axes.some(({ name }) => name.startsWith('define:'));
}

/** A kernel's name without its template's arguments, which a macro may change. */
const stemOf = (kernel: string): string => kernel.split(/[<(]/)[0]!;

/** A program's busiest kernel may change along a sweep, but a curve must be of one: the first point's, where it is launched. */
async function runPoint(
  job: Job<unknown>,
  request: RunRequest,
  budgetMs: number,
  first?: Profile,
): Promise<Profile> {
  const profile = await runRequest(job, request, budgetMs);
  const [wanted, own] = [first, profile].map((each) => stemOf(each?.passes[0]?.name ?? ''));
  const isOther = request.target.kind === 'cuda' && request.measure.launch === undefined && wanted !== own;
  const launched = isOther && launchesOf(profile.survey!).some(({ kernel }) => stemOf(kernel) === wanted);
  return launched ? runRequest(job, measuring(request, { launch: wanted }), budgetMs) : profile;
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
  const [isCuda, agreement] = [base.target.kind === 'cuda', new Agreement(job, axes)];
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
    const first = points.find(({ profile }) => profile?.timing)?.profile;
    const ran = await runPoint(
      pointJob,
      measuring(completeRequest(point), { timingOnly }),
      budgetMs,
      first,
    ).catch((error) => (isRefusal(error, axes) ? error : Promise.reject(error)));
    if (ran instanceof Failure) {
      refusals.push(ran);
      points.push({
        at,
        refusal: ran.message,
        step: request.kind === 'ladder' ? annotate?.(parametersOf(point)).step : undefined,
      });
    } else {
      refuseIdleMacros(ran, axes);
      const profile = isCuda ? withVerdict(ran) : ran;
      const buffers = profile.buffers?.filter(({ printed }) => printed);
      const textures = profile.textures?.filter(({ printed }) => printed);
      const combination = timingOnly ? undefined : profile.combination;
      // A point that nvcc built is never replayed, so its program's data need not be kept.
      const survey = profile.native ? { ...profile.survey!, program: undefined } : profile.survey;
      points.push({
        at,
        profile: { ...profile, survey, combination, buffers, textures },
        ...(isCuda && (await agreement.of(profile, at))),
        ...annotate?.(parametersOf(point)),
      });
    }
    job.onPart(study());
  }
  if (refusals.length === count) throw refusals[0] ?? badInput('An axis has no values.');
  return study();
}
