import { provenance } from '../../export/provenance';
import { describeClock, imbalance, totalOf, type Imbalance } from '../../../core/profile/analysis';
import { describeCoverage, errorsOf, findings } from '../../../core/profile/findings';
import { countOf, formatCount, formatNs, formatShare, formatTime } from '../../../core/profile/format';
import type { Profile } from '../../../core/profile/profile';
import { isWholeProgram, summaryRows } from '../../../core/profile/summary';
import { kernelTotals, type Survey } from '../../../core/profile/survey';
import type { Timeline } from '../../../core/profile/timeline';
import type { BlockTrace } from '../../../core/profile/block-trace';
import { blockName, timelineFigures } from '../../views/timeline/describe';
import type { Cell, TerminalReport } from '../page';
import { writeBuffers, writeStages } from './memory-text';

const SLOWEST_NAMED = 3;
const KERNELS_LISTED = 12;
const LONGEST_NAME = 56;
const LEVEL_TONES = { good: 'good', info: 'strong', warning: 'warning' } as const;

type Term = [label: Cell, value: Cell];

function imbalanceTerms(profile: Profile, { slowest, multiprocessors }: Imbalance): Term[] {
  const time = (value: number): string => formatTime(value, profile.timeline!.unit);
  const named = slowest
    .slice(0, SLOWEST_NAMED)
    .map((ref) => `${blockName(profile, ref)}: ${time(ref.duration)}`);
  const terms: Term[] = [['Slowest', named.join('; ')]];
  if (!multiprocessors) return terms;
  const busy = multiprocessors.map(({ busy }) => busy).sort((a, b) => a - b);
  const range = `${formatCount(busy.length)}, each busy for ${time(busy[0]!)} to ${time(busy.at(-1)!)}`;
  return [...terms, ['Multiprocessors', range]];
}

function writeTimeline(page: TerminalReport, profile: Profile, timeline: Timeline): void {
  const { summary, caveats } = describeClock(timeline);
  const spread = imbalance(timeline);
  // Without a timing, the summary has given these already.
  const terms = timelineFigures(timeline, spread)
    .filter(({ label }) => profile.timing || label === 'Tail')
    .map(({ label, value }): Term => [label, value]);
  if (timeline.clock === 'replay') terms.push(['Solo total', formatTime(totalOf(timeline)!, timeline.unit)]);
  page.heading(summary);
  page.terms([...terms, ...(spread ? imbalanceTerms(profile, spread) : [])]);
  for (const text of caveats) page.paragraph({ text, tone: 'quiet' });
}

function writeTimedStages(page: TerminalReport, { stages, phases }: Timeline): void {
  if (!stages) return;
  page.heading('Time by stage, between barriers');
  const rows = stages.map(({ cycles, share }, at) => [
    phases!.names[at]!,
    formatCount(cycles),
    formatShare(share),
  ]);
  page.table(['Stage', 'Median cycles', 'Share'], rows);
}

function idleTerms({ counts }: Profile): Term[] {
  const [blocks, threads] = (['idleBlocks', 'idleThreads'] as const).map((field) =>
    (counts?.passes ?? []).reduce((sum, pass) => sum + pass[field], 0),
  );
  return threads ? [['With no work', `${countOf(blocks!, 'block')}, ${countOf(threads, 'thread')}`]] : [];
}

function writeKernels(page: TerminalReport, survey: Survey): void {
  const totals = kernelTotals(survey);
  if (totals.length === 0) return;
  const whole = totals.reduce((sum, { ns }) => sum + ns, 0);
  const rows = totals
    .slice(0, KERNELS_LISTED)
    .map(({ kernel, first, launches, ns }) => [
      kernel.length > LONGEST_NAME ? `${kernel.slice(0, LONGEST_NAME - 1)}…` : kernel,
      `${first}`,
      formatCount(launches),
      ...(whole > 0 ? [formatNs(ns), formatShare(ns / whole)] : []),
    ]);
  page.heading('Kernels by total time');
  page.table(['Kernel', 'First launch', 'Launches', ...(whole > 0 ? ['Time', 'Share'] : [])], rows);
  const more = totals.length - rows.length;
  if (more > 0)
    page.paragraph({ text: `… and ${formatCount(more)} more, which --json lists.`, tone: 'quiet' });
}

function writeErrors(page: TerminalReport, profile: Profile): void {
  const errors = errorsOf(profile);
  if (errors.length > 0) page.heading(countOf(errors.length, 'error'));
  for (const { id, title, message, source = profile.source?.name, lines } of errors) {
    const place = lines.length > 0 ? `${source ?? 'line'}:${lines[0]}: ` : '';
    page.paragraph({ text: `${place}error: ${title} [${id}]`, tone: 'bad' });
    page.terms([['', message]]);
  }
}

function writeFindings(page: TerminalReport, profile: Profile): void {
  const advice = findings(profile).filter(({ kind }) => kind === 'advice');
  if (advice.length > 0) page.heading('Findings');
  page.terms(advice.map(({ id, level, message }) => [{ text: id, tone: LEVEL_TONES[level] }, message]));
  if (profile.notes.length > 0) page.heading('Notes');
  for (const { level, message } of profile.notes) {
    page.paragraph({ text: message, tone: level === 'warning' ? level : undefined });
  }
}

export function writeProfile(page: TerminalReport, profile: Profile, trace?: BlockTrace): void {
  const { title, origin, survey, launch, passes, timing, timeline, checked } = profile;
  const program = isWholeProgram(profile);
  page.heading(title, provenance(profile));
  writeErrors(page, profile);
  page.gap();
  const terms = summaryRows(profile).map(({ label, value, tone }): Term => [label, { text: value, tone }]);
  if (program && timing) terms.unshift(['Profiled', `launch ${launch ?? 0}, ${passes[0]!.name}`]);
  terms.push(...idleTerms(profile));
  if (checked || origin !== 'import') terms.push(['Checks', describeCoverage(profile)]);
  page.terms(terms);
  if (program) writeKernels(page, survey!);
  if (timeline) writeTimeline(page, profile, timeline);
  if (timeline) writeTimedStages(page, timeline);
  if (trace) writeStages(page, profile, trace);
  writeBuffers(page, profile);
  writeFindings(page, profile);
}
