import { provenance } from '../../export/provenance';
import { countOf } from '../../../core/profile/format';
import type { Study, StudyPoint } from '../../../core/profile/study';
import { pointLabel } from '../../views/charts/study-axes';
import { isWrong, methodOf, timingsOf } from '../../views/charts/study-points';
import { studyTable } from '../../views/charts/study-table';
import type { CommandResult } from '../command';
import type { Cell, TerminalReport } from '../page';
import { warningsOf } from './profile';
import { profileJson } from './profile-json';

function studyJson({ kind, title, axes, points }: Study): object {
  const place = ({ at }: StudyPoint): object =>
    Object.fromEntries(axes.map(({ name }, axis) => [name, at[axis]]));
  const runs = points.flatMap((point) => {
    const { profile, step, cpuF32Error } = point;
    return profile ? { ...profileJson(profile), at: place(point), step, cpuF32Error } : [];
  });
  const refused = points.flatMap((point) =>
    point.profile ? [] : { at: place(point), reason: point.refusal },
  );
  return {
    kind,
    title,
    runs,
    refused: refused.length > 0 ? refused : undefined,
  };
}

/** Each warning once, and what went amiss at each point. */
function remarksOf(study: Study): string[] {
  const warnings = new Set(study.points.flatMap(({ profile }) => (profile ? warningsOf(profile) : [])));
  const faults = study.points.flatMap((point) => {
    const fault = point.refusal ?? point.profile?.check?.reason;
    return fault ? `${pointLabel(study, point)}: ${fault}` : [];
  });
  return [...warnings, ...faults];
}

function writeStudy(page: TerminalReport, study: Study, remarks: string[], base?: number): void {
  const { headings, rows } = studyTable(study, base);
  page.heading(study.title, `${provenance(study)} · ${methodOf(timingsOf(study))}`);
  page.gap();
  page.table(
    ['Run', ...headings],
    rows.map(({ point, label, cells }): Cell[] => {
      if (!point.profile) return [label, { text: 'refused', tone: 'warning' }];
      return [label, ...cells].map((text) => ({ text, tone: isWrong(point) ? 'bad' : undefined }));
    }),
  );
  const steps = study.points.flatMap(({ step }) => step ?? []);
  if (steps.length > 0) page.heading('What each step changes');
  page.terms(steps.map(({ label, change }) => [label, change]));
  if (remarks.length > 0) page.heading('Notes');
  for (const text of remarks) page.paragraph({ text, tone: 'warning' });
}

export function studyOutcome(study: Study, baseVariant?: string): CommandResult {
  const remarks = remarksOf(study);
  const variants = study.points.map(({ profile }) => profile?.parameters?.variant);
  const base =
    baseVariant !== undefined && variants.includes(baseVariant) ? variants.indexOf(baseVariant) : undefined;
  if (baseVariant !== undefined && base === undefined)
    remarks.push(`No run is of the variant ${baseVariant}, so speed-ups are counted from the first.`);
  const wrong = study.points.filter(isWrong).length;
  return {
    json: studyJson(study),
    write: (page) => writeStudy(page, study, remarks, base),
    warnings: remarks,
    subject: { document: study, base },
    failure:
      wrong > 0
        ? `Wrong: ${countOf(wrong, 'run')} gave a result that differs from its reference.`
        : undefined,
  };
}
