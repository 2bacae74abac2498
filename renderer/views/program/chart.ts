/** The `program` chart: the strip of commands, over the kernels by their total time. */
import { sum } from 'd3';
import { errorsOf, type Finding } from '../../../core/profile/findings';
import { countOf, formatNs, formatShare } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import { isProfile } from '../../../core/profile/study';
import { kernelTotals, launchesOf, type KernelTotal, type Survey } from '../../../core/profile/survey';
import type { Chart, Frame, Subject } from '../chart';
import { magnified } from '../common/magnify';
import { add, addGroup, addText } from '../common/svg';
import { fitText, widestText } from '../common/text';
import { drawStrip, kernelColour, LANES_NOTE, stripShape, WIDTHS_NOTE, type StripMarks } from './strip';

const STRIP_HEIGHT = 52;
const LANE_HEIGHT = 34;
const HEADING_HEIGHT = 24;
const ROW_HEIGHT = { least: 20, most: 40 };
const SIZE = 12;

/** A rejected launch is not on the strip, and a race between streams has a mark of its own. */
function isOfLaunch({ id, show }: Finding): boolean {
  return id !== 'stream-race' && (id !== 'failed-launch' || show.fault?.cause === 'stopped');
}

/** The launches that a profile describes, and those with an error or a replay that differs. */
export function marksOf(profile: Profile): StripMarks {
  const { launch = 0, passes } = profile;
  return {
    profiled: passes.length > 0 ? [launch, launch + passes.length - 1] : undefined,
    races: profile.faults?.filter(({ id }) => id === 'stream-race'),
    withErrors: [
      ...errorsOf(profile).flatMap((error) => (isOfLaunch(error) ? error.launch : [])),
      ...launchesOf(profile.survey!).flatMap(({ matches }, number) => (matches === false ? number : [])),
    ],
  };
}

/** As many rows as fit; the last then stands for all the rest. */
function fitted(totals: KernelTotal[], rows: number): (KernelTotal & { rest?: boolean })[] {
  if (totals.length <= rows) return totals;
  const rest = totals.slice(rows - 1);
  const together = { launches: sum(rest, ({ launches }) => launches), ns: sum(rest, ({ ns }) => ns) };
  return [
    ...totals.slice(0, rows - 1),
    { ...rest[0]!, ...together, kernel: countOf(rest.length, 'other'), rest: true },
  ];
}

function drawTotals(root: SVGGElement, survey: Survey, { width, height, theme }: Frame): void {
  const totals = fitted(kernelTotals(survey), Math.max(1, Math.floor(height / ROW_HEIGHT.least)));
  const step = Math.min(ROW_HEIGHT.most, height / totals.length);
  const [all, longest] = [sum(totals, ({ ns }) => ns), Math.max(...totals.map(({ ns }) => ns))];
  const figures = totals.map(({ ns, launches }) => {
    const count = countOf(launches, 'launch', 'launches');
    return all > 0 ? `${formatNs(ns)} · ${formatShare(ns / all)} · ${count}` : count;
  });
  const left =
    Math.min(
      width / 3,
      widestText(
        totals.map(({ kernel }) => kernel),
        SIZE,
      ),
    ) + 14;
  const room = Math.max(0, width - left - widestText(figures, SIZE) - 12);
  for (const [row, { kernel, ns, rest }] of totals.entries()) {
    const middle = (row + 0.5) * step;
    const length = Math.max(2, longest > 0 ? (room * ns) / longest : 0);
    const fill = rest ? theme.series.at(-1) : kernelColour(survey, kernel, theme);
    addText(root, left - 10, middle, fitText(kernel, left - 13, SIZE), {
      fill: theme.text,
      size: SIZE,
      anchor: 'end',
    });
    add(root, 'rect', { x: left, y: middle - step * 0.3, width: length, height: step * 0.6, fill });
    addText(root, left + length + 8, middle, figures[row]!, { fill: theme.muted, size: SIZE });
  }
}

function profileOf({ document }: Subject): Profile | undefined {
  return isProfile(document) ? document : undefined;
}

function draw(root: SVGGElement, subject: Subject, frame: Frame): void {
  const profile = profileOf(subject)!;
  const survey = profile.survey!;
  const heading = { fill: frame.theme.text, size: SIZE, bold: true };
  addText(root, 4, HEADING_HEIGHT / 2, 'Commands, in order', heading);
  const marks = marksOf(profile);
  const { lanes } = stripShape(survey, marks);
  const height = Math.max(
    STRIP_HEIGHT,
    lanes * Math.min(LANE_HEIGHT, Math.floor((0.6 * frame.height) / lanes)),
  );
  drawStrip(addGroup(root, 0, HEADING_HEIGHT), survey, marks, { ...frame, height });
  if (launchesOf(survey).length === 0) return;
  const top = 2.75 * HEADING_HEIGHT + height;
  addText(root, 4, top - HEADING_HEIGHT / 2, 'Kernels by total time', heading);
  drawTotals(addGroup(root, 0, top), survey, { ...frame, height: frame.height - top });
}

export const programChart: Chart = {
  id: 'program',
  label: 'Program',
  unavailable: (subject) =>
    profileOf(subject)?.survey?.commands.length
      ? undefined
      : 'This is no program, or it gave the GPU nothing to do.',
  draw: magnified(draw),

  caption(subject) {
    const profile = profileOf(subject)!;
    const { commands } = profile.survey!;
    const launches = launchesOf(profile.survey!).length;
    const marks = marksOf(profile);
    const { profiled, withErrors, races } = marks;
    return [
      `${countOf(launches, 'launch', 'launches')} and ${countOf(commands.length - launches, 'transfer')}, each timed once.`,
      WIDTHS_NOTE,
      stripShape(profile.survey!, marks).lanes > 1 && LANES_NOTE,
      races?.length && 'A dashed arrow is a wait that is missing.',
      profiled && 'The outline is around what was profiled.',
      withErrors?.length &&
        'A triangle marks a launch with an error, or one whose replay differs from the page’s.',
    ]
      .filter(Boolean)
      .join(' ');
  },
};
