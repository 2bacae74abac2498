import { provenance } from '../../export/provenance';
import { countOf } from '../../../core/profile/format';
import type { Study, StudyPoint } from '../../../core/profile/study';
import { pointLabel } from '../../views/charts/study-axes';
import { closeCall, emulationIn, isWrong, studyMethod, winnerOf } from '../../views/charts/study-points';
import { remarksOf, studyTable } from '../../views/charts/study-table';
import type { CommandResult } from '../command';
import type { Cell, TerminalReport } from '../page';
import { profileJson } from './profile-json';

/** A sweep of CUDA is a tuning where its right points do the same work: they touch as many bytes, and none differs. */
function bestOf(study: Study): StudyPoint | undefined {
  const right = study.points.filter((point) => point.profile?.survey?.language === 'cuda' && !isWrong(point));
  const areShapes = study.axes.every(({ name }) => /^(?:define:|blocks|threads)/.test(name));
  const work = new Set(right.map(({ profile }) => profile!.timing?.bytes));
  return areShapes && right.length > 1 && work.size === 1 && !right.some(({ agrees }) => agrees === false)
    ? winnerOf(study)
    : undefined;
}

function studyJson(study: Study): object {
  const { kind, title, axes, points } = study;
  const best = bestOf(study);
  const place = ({ at }: StudyPoint): object =>
    Object.fromEntries(axes.map(({ name }, axis) => [name.replace('define:', ''), at[axis]]));
  const runs = points.flatMap((point) => {
    const { profile, step, cpuF32Error, agrees } = point;
    return profile ? { ...profileJson(profile), at: place(point), step, cpuF32Error, agrees } : [];
  });
  const refused = points.flatMap((point) =>
    point.profile ? [] : { at: place(point), reason: point.refusal },
  );
  return {
    kind,
    title,
    runs,
    best: best && place(best),
    refused: refused.length > 0 ? refused : undefined,
  };
}

function writeStudy(page: TerminalReport, study: Study, remarks: string[], base?: number): void {
  const { headings, rows } = studyTable(study, base);
  page.heading(study.title, `${provenance(study)} · ${studyMethod(study)}`);
  page.gap();
  page.table(
    ['Run', ...headings],
    rows.map(({ point, label, cells }): Cell[] => {
      if (!point.profile) return [label, { text: 'refused', tone: 'warning' }];
      return [label, ...cells].map((text) => ({ text, tone: isWrong(point) ? 'bad' : undefined }));
    }),
  );
  const [best, emulation] = [bestOf(study), emulationIn(study.points)];
  const onCpu =
    best?.profile?.device?.software && 'These are a CPU’s times: a GPU may rank them differently.';
  if (best)
    page.heading(
      `Fastest here: ${pointLabel(study, best)}`,
      [closeCall(study, best), onCpu].filter(Boolean).join(' '),
    );
  if (emulation) page.heading('No verdict', emulation);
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
    warnings: [...remarks, emulationIn(study.points)].filter(Boolean),
    subject: { document: study, base },
    failure:
      wrong > 0
        ? `Wrong: ${countOf(wrong, 'run')} ${study.points.some(({ profile }) => profile?.survey?.output) ? 'failed, or gave a wrong result' : 'gave a result that differs from its reference'}.`
        : undefined,
  };
}
