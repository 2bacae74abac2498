import { formatFlops, formatNs, formatRate, formatShare } from '../../../core/profile/format';
import {
  bytesPerSecond,
  flopsPerSecond,
  withTransfersNs,
  type ResultCheck,
  type Timing,
} from '../../../core/profile/profile';
import type { Study, StudyPoint } from '../../../core/profile/study';
import { pointLabel } from './study-axes';
import { formatSpeedUp, launchShape, speedUp, stepSpeedUp } from './study-points';

/** A study's points in words, for the window's table and tooltips and for the report. */
export interface StudyTable {
  headings: string[];
  rows: { point: StudyPoint; label: string; cells: string[] }[];
}

interface Run {
  point: StudyPoint;
  timing?: Timing;
  check?: ResultCheck;
  /** These three are for a ladder's steps alone. */
  shape?: string;
  gain?: number;
  stepGain?: number;
}

function written<Value>(value: Value | undefined, format: (value: Value) => string): string {
  return value === undefined ? '' : format(value);
}

const COLUMNS: Record<string, (run: Run) => string> = {
  Launch: ({ shape = '' }) => shape,
  Kernel: ({ timing }) => written(timing?.kernelNs.median, formatNs),
  Noise: ({ timing }) => written(timing?.kernelNs.noise, formatShare),
  Bandwidth: ({ timing }) => written(timing && bytesPerSecond(timing), formatRate),
  Arithmetic: ({ point: { profile } }) => written(profile && flopsPerSecond(profile), formatFlops),
  'Speed-up': ({ gain }) => written(gain, formatSpeedUp),
  Step: ({ stepGain }) => written(stepGain, formatSpeedUp),
  'With transfers (derived)': ({ timing, gain }) =>
    gain ? '' : written(timing && withTransfersNs(timing), formatNs),
  CPU: ({ timing, gain }) => (gain ? '' : written(timing?.cpuNs, formatNs)),
  Error: ({ check }) => written(check?.error, (error) => (error === 0 ? '0' : error.toExponential(2))),
  Result: ({ check }) =>
    written(check, ({ ok, quantity }) => (!ok ? 'Wrong' : quantity === 'exit status' ? 'Exit 0' : 'OK')),
  'Copied back': ({ point }) => written(point.agrees, (agrees) => (agrees ? 'As before' : 'Differs')),
};

/** A ladder shows speed-ups in place of the CPU and transfers, which no step changes. Empty columns are left out. */
export function studyTable(study: Study, base?: number): StudyTable {
  const runs = study.points.map((point) => ({
    point,
    timing: point.profile?.timing,
    check: point.profile?.check,
    ...(study.kind === 'ladder' && {
      shape: launchShape(point),
      gain: speedUp(study, point, base),
      stepGain: stepSpeedUp(study, point),
    }),
  }));
  const columns = Object.entries(COLUMNS).filter(([, cell]) => runs.some(cell));
  return {
    headings: columns.map(([heading]) => heading),
    rows: study.points.map((point, index) => ({
      point,
      label: pointLabel(study, point),
      cells: columns.map(([, cell]) => cell(runs[index]!)),
    })),
  };
}

/** What went amiss at each point, each warning once, and what became of the macros. */
export function remarksOf(study: Study): string[] {
  const notes = study.points.flatMap(({ profile }) => profile?.notes ?? []);
  const warnings = notes.filter(({ level }) => level === 'warning').map(({ message }) => message);
  const macros = new Map(
    notes
      .filter(({ id, level }) => id.startsWith('macro-') && level === 'info')
      .reverse()
      .map(({ id, message }) => [id, message]),
  );
  const faults = study.points.flatMap((point) => {
    const differs =
      'It copied back other values than an earlier run did from the same input. Unless that is meant, one of the two is wrong.';
    const fault = point.refusal ?? point.profile?.check?.reason ?? (point.agrees === false && differs);
    return fault ? `${pointLabel(study, point)}: ${fault}` : [];
  });
  return [...new Set(warnings), ...faults, ...macros.values()];
}
