/** The data flow on the command line: a block's writes, an element's explanation, and a thread's statements. */
import type { BlockTrace } from '../../../core/profile/block-trace';
import { flowOf } from '../../../core/profile/flow/block-flow';
import { sourcesOf, type Explanation, type ThreadStep } from '../../../core/profile/flow/listing';
import { isStore } from '../../../core/profile/flow/node';
import { nameOf } from '../../../core/profile/flow/thread-steps';
import { countOf, formatCount } from '../../../core/profile/format';
import { shortDecimal } from '../../../core/profile/numbers';
import type { Profile } from '../../../core/profile/profile';
import { stagesOf } from '../../../core/profile/stages';
import type { TerminalReport } from '../page';

const LISTED = { steps: 40, inputs: 12, threadSteps: 200 };

/** Every write of a block, with the stage of the tree that draws it, from 1. One that has no row is counted to the stage beside it. */
export function flowsOf(profile: Profile, trace: BlockTrace): object[] {
  if (trace.accessesOnly) return [];
  const stages = stagesOf(profile, trace);
  const drawn = new Map(
    stages.flatMap(({ moves }, index) =>
      moves.flatMap(({ parts = [] }) =>
        parts.flatMap(({ steps }) => steps.map(({ node }) => [node, index + 1] as const)),
      ),
    ),
  );
  const beside = (interval: number): number =>
    Math.max(
      1,
      1 + stages.findLastIndex((stage) => stage.block.pass === trace.pass && stage.interval! <= interval),
    );
  const flows = flowOf(trace)
    .nodes.filter(isStore)
    .map((write) => {
      const {
        thread,
        site: { source, line },
        value,
        interval,
      } = write;
      return {
        stage: drawn.get(write) ?? beside(interval),
        thread,
        source,
        line,
        to: nameOf(write),
        ...sourcesOf(write),
        value,
      };
    });
  return flows.sort((a, b) => a.stage - b.stage || a.thread - b.thread);
}

export function writeExplanation(
  page: TerminalReport,
  { name, value, inputs, ops, steps, origin, missing }: Explanation,
): void {
  page.heading(`${name} = ${shortDecimal(value)}`);
  const more = inputs.length > LISTED.inputs ? ` … (${formatCount(inputs.length)} in all)` : '';
  page.terms([
    ['Inputs', inputs.slice(0, LISTED.inputs).join(', ') + more || 'none'],
    [
      'Operations',
      Object.entries(ops)
        .map(([operator, count]) => `${operator} ${count === 1 ? 'once' : `${formatCount(count)} times`}`)
        .join(', ') || 'none',
    ],
    ...(origin ? [['Value from', `${origin.text}, on line ${origin.line}`] as [string, string]] : []),
  ]);
  if (steps.length > LISTED.steps)
    page.paragraph({
      text: `The last ${LISTED.steps} of ${countOf(steps.length, 'step')}; --json lists them all.`,
      tone: 'quiet',
    });
  const rows = steps
    .slice(-LISTED.steps)
    .map(({ launch, block, thread, line, text, numbers, value: result }) => {
      const worked = numbers === shortDecimal(result) ? numbers : `${numbers} = ${shortDecimal(result)}`;
      return [`${launch}`, `${block}:${thread}`, `${line}`, text, worked];
    });
  if (rows.length > 0) page.table(['Launch', 'Thread', 'Line', 'Step', 'Value'], rows);
  for (const text of missing) page.paragraph({ text, tone: 'warning' });
}

export function writeThread(
  page: TerminalReport,
  {
    block,
    thread,
    complete,
    steps,
  }: { block: number; thread: number; complete: boolean; steps: ThreadStep[] },
): void {
  page.heading(`Thread ${thread} of block ${block}: ${countOf(steps.length, 'step')}`);
  const textOf = ({ sets, taken }: ThreadStep): string =>
    taken === undefined
      ? Object.entries(sets)
          .map(([name, value]) => `${name} = ${shortDecimal(value)}`)
          .join(', ')
      : `the condition is ${taken}`;
  page.terms(steps.slice(0, LISTED.threadSteps).map((step) => [`Line ${step.line}`, textOf(step)]));
  if (steps.length > LISTED.threadSteps) page.paragraph({ text: '--json lists the rest.', tone: 'quiet' });
  if (!complete) page.paragraph({ text: 'Some of its steps are not in the record.', tone: 'warning' });
}
