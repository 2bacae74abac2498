import type { Origin, Profile } from './profile';
import type { RunRequest } from './request';

/** `n`, `blocks`, `threads`, `variant`, `precision`, `set:NAME` for a value of a user's kernel, or `define:NAME` for a macro. */
export type AxisName =
  'n' | 'blocks' | 'threads' | 'variant' | 'precision' | `set:${string}` | `define:${string}`;
export type AxisValue = number | string;

/** The user's own name for an axis: `TILE` for `define:TILE`. */
export function bareName(name: AxisName): string {
  return name.replace(/^\w+:/, '');
}

export interface Axis {
  name: AxisName;
  values: AxisValue[];
}

/**
 * A `sweep` runs every combination of its axes. The others choose their own axes, unless given some: the
 * `ladder` runs a workload's optimisation steps, `precision` follows pi's error as n grows, and `tune` looks
 * for the best blocks × threads.
 */
export type StudyKind = 'sweep' | 'ladder' | 'precision' | 'tune';

export interface StudyRequest {
  kind: StudyKind;
  base: RunRequest;
  axes: Axis[];
}

export interface StudyPoint {
  /** A value for each of the study's axes, in their order. */
  at: AxisValue[];
  /** Absent where the point was refused. */
  profile?: Profile;
  refusal?: string;
  /** In CUDA with no expected values: whether it copied back what the first point with the same input did. */
  agrees?: boolean;
  /** In a ladder: the step's name, and what it changes from the step before. */
  step?: { label: string; change: string };
  /** In a precision study: the error of the CPU's single-precision loop at this n. */
  cpuF32Error?: number;
}

/** Many runs that differ along a few axes. */
export interface Study {
  kind: StudyKind;
  title: string;
  origin: Origin;
  axes: Axis[];
  points: StudyPoint[];
}

/** What the app shows, saves and opens. */
export type GridfoldDocument = Profile | Study;

export function isProfile(document: GridfoldDocument): document is Profile {
  return document.kind === 'profile';
}

/** The runs of a study along these axes: one for each combination of their values. */
export function pointCount(axes: Axis[]): number {
  return axes.reduce((product, { values }) => product * values.length, 1);
}
