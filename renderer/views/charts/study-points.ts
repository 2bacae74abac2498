/** What every picture of a study needs to know of its points. */
import { least } from 'd3';
import { formatCount, formatFigure } from '../../../core/profile/format';
import { emulatedBy, volume } from '../../../core/profile/launch';
import { TIMERS, type Timing } from '../../../core/profile/profile';
import type { Study, StudyPoint } from '../../../core/profile/study';
import type { Frame } from '../chart';
import type { Box } from '../common/painter';

/** Where a point was drawn, so that the window can let the user pick it. */
export interface Mark {
  point: StudyPoint;
  box: Box;
}

/** One way to draw a study. It must cope with a study that has only some of its points, or none. */
export interface StudyPicture {
  id: string;
  label: string;
  /** What a study needs for this picture: it completes "This chart needs …". */
  needs: string;
  suits(study: Study): boolean;
  /** `base` is the index of the point that speed-ups are over. */
  caption(study: Study, base?: number): string;
  draw(root: SVGGElement, study: Study, frame: Frame, base?: number): Mark[];
}

export function kernelNs(point: StudyPoint | undefined): number | undefined {
  return point?.profile?.timing?.kernelNs.median;
}

/** Why these times rank nothing for NVIDIA, as a sentence; empty where they are no emulation's. */
export function emulationIn(points: StudyPoint[]): string {
  const emulated = emulatedBy(
    points.flatMap(({ profile }) => (profile?.native ? [] : (profile?.passes ?? []))),
  );
  return (
    emulated && `WebGPU emulates ${emulated} here, so these times do not tell which is fastest on NVIDIA.`
  );
}

export function isWrong(point: StudyPoint): boolean {
  return point.profile?.check?.ok === false;
}

/** The fastest point that gave a right result. */
export function fastest(points: StudyPoint[]): StudyPoint | undefined {
  const eligible = points.filter((point) => kernelNs(point) !== undefined && !isWrong(point));
  return least(eligible, kernelNs);
}

/** The point to recommend. There is none among times that are an emulation's. */
export function winnerOf({ points }: Study): StudyPoint | undefined {
  return emulationIn(points) ? undefined : fastest(points);
}

/** A sentence, where the runner-up may as well be the fastest. */
export function closeCall({ points }: Study, best: StudyPoint): string {
  const second = fastest(points.filter((point) => point !== best));
  const [first, next] = [best, second].map((point) => point?.profile?.timing?.kernelNs);
  const isClose = first && next && next.median / first.median - 1 <= Math.max(first.noise, next.noise);
  return isClose ? 'Its lead over the next is within the noise.' : '';
}

export function timingsOf({ points }: Study): Timing[] {
  return points.flatMap(({ profile }) => profile?.timing ?? []);
}

/** How these times were taken: `timestamp queries, warm cache`. */
export function methodOf(timings: Timing[]): string {
  const timers = timings.map(({ timer }) => TIMERS[timer]);
  return [...new Set([...timers, ...timings.map(({ cache }) => `${cache} cache`)])].join(', ');
}

/** The same of a study. For a CUDA program it begins with the kernel that was timed. */
export function studyMethod(study: Study): string {
  const profiles = study.points.flatMap(({ profile }) => profile ?? []);
  const kernels = profiles.flatMap(
    ({ survey, passes }) => (survey?.language === 'cuda' && passes[0]?.name.split('<')[0]) || [],
  );
  return [...new Set(kernels), methodOf(timingsOf(study))].join(', ');
}

/** The point that speed-ups are over: the chosen one if it ran, or else the first that did. */
export function basePoint({ points }: Study, base = 0): StudyPoint | undefined {
  return kernelNs(points[base]) ? points[base] : points.find(kernelNs);
}

function timesFaster(point: StudyPoint, than: StudyPoint | undefined): number | undefined {
  const [own, other] = [kernelNs(point), kernelNs(than)];
  return own && other ? other / own : undefined;
}

export function speedUp(study: Study, point: StudyPoint, base?: number): number | undefined {
  return timesFaster(point, basePoint(study, base));
}

/** How many times faster a ladder's step is than the last one before it that ran. */
export function stepSpeedUp({ points }: Study, point: StudyPoint): number | undefined {
  return timesFaster(point, points.slice(0, points.indexOf(point)).findLast(kernelNs));
}

export function formatSpeedUp(ratio: number): string {
  return `${formatFigure(ratio)}×`;
}

/** How many blocks and threads a point's first launch had: `4,096 × 256`. Empty where it did not run. */
export function launchShape({ profile }: StudyPoint): string {
  const { blocks, threads } = profile?.passes[0] ?? {};
  return [blocks, threads].flatMap((side) => (side ? formatCount(volume(side)) : [])).join(' × ');
}
