/** Findings from the checked run: one for each kind of error in each kernel. */
import { launchesIn } from '../../program/launches';
import { grouped } from '../collections';
import { FAULT_IDS, isError, type Fault } from '../faults';
import { countOf } from '../format';
import { sameBlock, volume } from '../launch';
import type { Profile } from '../profile';
import { languageOf } from '../stages';
import { launchesOf } from '../survey';
import { wordsFor } from './fault-words';
import type { Evidence, Finding } from './finding';
import { atInterval } from './from-traces';
import { allocationAdvice } from './host-words';

const FAULTS_DESCRIBED = 3;

function evidenceOf(profile: Profile, fault: Fault, markedLines: number[]): Evidence {
  const [access] = fault.accesses ?? [];
  if (!access) return { pane: 'source', markedLines, fault };
  const { block, thread, interval = 0 } = access;
  const pass = fault.launch - (profile.launch ?? 0);
  if (!profile.passes[pass]) {
    return {
      pane: 'tree',
      launch: fault.launch,
      selection: { pass: 0, block, thread },
      interval,
      markedLines,
      fault,
    };
  }
  const selection = { pass, block, thread };
  const trace = profile.traces.find((each) => sameBlock(each, selection));
  return {
    pane: 'tree',
    ...(trace && atInterval(profile, trace, interval, markedLines)),
    selection,
    interval,
    markedLines,
    fault,
  };
}

/** The fault with the plainest cause speaks for the others. */
function rankOf({ cause, accesses = [] }: Fault): number {
  return (cause === 'plain-update' ? 0 : cause ? 1 : 2) + (accesses.length === 1 && !cause ? 1 : 0);
}

function keyOf({ id, kernel, harmless }: Fault): string {
  return [id, kernel, harmless].filter(Boolean).join(' ');
}

function findingOf(profile: Profile, found: Fault[]): Finding {
  const faults = found.toSorted((a, b) => a.launch - b.launch || rankOf(a) - rankOf(b));
  const [first] = faults as [Fault];
  const { id, launch, kernel } = first;
  const launches = profile.survey ? launchesOf(profile.survey) : [];
  const blocks = launches[launch]?.blocks ?? profile.passes[launch - (profile.launch ?? 0)]?.blocks;
  const context = {
    language: languageOf(profile),
    source: profile.source?.name,
    oneBlock: blocks !== undefined && volume(blocks) === 1,
  };
  // One pair of lines may race in several ways at once, which need not be told apart.
  const linesOf = ({ places, target }: Fault): string =>
    `${target?.variable} ${places.map(({ line }) => line).sort()}`;
  const repeats = (fault: Fault): boolean =>
    fault.places.length === 2 && faults.find((each) => linesOf(each) === linesOf(fault)) !== fault;
  const words = faults.filter((fault) => !repeats(fault)).map((fault) => wordsFor(fault, context));
  const rest = words.length - FAULTS_DESCRIBED;
  const isHosts = ['failed-launch', 'unsynchronized-timer', 'unwritten-output'].includes(id);
  const program = profile.survey?.program;
  const allocations = (program && launchesIn(program)[launch]?.allocations) ?? [];
  const ofLaunch = faults.filter((fault) => fault.launch === launch);
  const named = kernel && !isHosts && launches.length > 1 ? [`In ${kernel}, launch ${launch}:`] : [];

  const file = first.places[0]?.source ?? context.source;
  const lines = [
    ...new Set(
      faults
        .flatMap(({ places }) => places)
        .flatMap(({ source = context.source, line }) => (source === file ? [line] : [])),
    ),
  ].sort((a, b) => a - b);
  return {
    id,
    key: keyOf(first),
    kind: isError(first) ? 'error' : 'advice',
    level: isError(first) ? 'warning' : 'info',
    title: words[0]!.title,
    message: [
      ...named,
      ...words.slice(0, FAULTS_DESCRIBED).map(({ evidence }) => evidence),
      ...(rest > 0 ? [`${countOf(rest, 'more place has', 'more places have')} the same fault.`] : []),
      allocationAdvice(ofLaunch, allocations, words[0]!.advice, context),
    ].join(' '),
    modelled: false,
    launch,
    lines,
    source: file === context.source ? undefined : file,
    show: evidenceOf(profile, first, lines),
  };
}

/** Errors in the order of their launches, causes before symptoms; then what is harmless. */
export function faultFindings(profile: Profile): Finding[] {
  const order = ({ id }: Finding): number => (FAULT_IDS as readonly string[]).indexOf(id);
  return grouped(profile.faults ?? [], keyOf)
    .map((group) => findingOf(profile, group))
    .sort(
      (a, b) =>
        Number(b.kind === 'error') - Number(a.kind === 'error') || a.launch - b.launch || order(a) - order(b),
    );
}
