/**
 * The faults that only the data flow shows. It is recorded for a launch's first block; for its last, which may be only partly
 * full, unless the checked run saw it read shared memory as the first does; and, where the kernel reduces, for the first
 * block of each other pattern of shared reads.
 */
import { flowOf } from '../profile/flow/block-flow';
import type { BlockTrace } from '../profile/block-trace';
import { entryOf } from '../profile/collections';
import { judgeFolds, type FoldVerdict } from './folds';
import type { CheckedKernel } from './kernel';
import type { CheckPasses } from './passes';
import type { CheckContext, LaunchFault, LaunchVerdict } from './races';
import type { PassReport } from './report';
import { valueFaults } from './value-faults';

const MOST_PATTERNS = 8;
const MOST_SHAPES = 16;

/** The grids, each with its patterns, at which one kernel was found to be clean. */
export type JudgedBlocks = Set<string>;

const verdicts = new WeakMap<BlockTrace, { faults: LaunchFault[]; folds?: FoldVerdict }>();

/** What one block's data flow shows. It is kept for each trace, so it can be asked for early, while the device is busy. */
export function verdictOn(
  trace: BlockTrace,
  { probed, dependence }: CheckedKernel,
  blocks: number,
): { faults: LaunchFault[]; folds?: FoldVerdict } {
  return entryOf(verdicts, trace, () => ({
    faults: valueFaults(flowOf(trace), probed),
    folds: dependence.mayFold ? judgeFolds(flowOf(trace), trace.block > 0 || blocks === 1) : undefined,
  }));
}

export async function flowFaults(
  { kernel, blocks }: CheckContext,
  passes: CheckPasses,
  { patterns }: PassReport,
  judged: JudgedBlocks,
  known: LaunchFault[],
): Promise<LaunchVerdict> {
  const shape = `${blocks} ${patterns.map(({ pattern }) => pattern).sort()}`;
  if (judged.has(shape)) return { faults: [], leftOut: [] };
  if (judged.size >= MOST_SHAPES)
    return {
      faults: [],
      leftOut: [`The data flow was followed only at the first ${MOST_SHAPES} sizes of a kernel's grid.`],
    };
  // Any other error in what threads hand on upsets the flow, and is the one to mend first.
  const upset = known.some(
    ({ id, target, harmless }) =>
      !harmless && (target?.space === 'workgroup' || id === 'barrier-divergence' || id === 'global-race'),
  );
  const faults = new Map<string, LaunchFault>();
  const leftOut = new Set<string>();
  const judge = async (chosen: number[]): Promise<boolean> => {
    let reduces = false;
    for (const trace of chosen.length > 0 ? await passes.trace(chosen) : []) {
      const { faults: inValues, folds } = verdictOn(trace, kernel, blocks);
      const found = [...inValues];
      if (!upset && folds && found.every(({ id }) => id === 'overflow')) {
        reduces ||= folds.reduces;
        if (folds.fault && ![...faults.values()].some(({ id }) => id === 'lost-value'))
          found.push(folds.fault);
        if (folds.reduces && folds.cut) leftOut.add(`Lost values were not looked for. ${trace.capped}`);
      }
      for (const fault of found) {
        const key = JSON.stringify([fault.id, fault.places, fault.target?.variable]);
        if (!faults.has(key)) faults.set(key, fault);
      }
    }
    return reduces;
  };
  const alike = patterns.length > 0 && kernel.probed.sites.every(({ gathers }) => !gathers);
  const ends = [...new Set([0, alike ? 0 : blocks - 1])];
  const others = patterns.map(({ block }) => block).filter((block) => !ends.includes(block));
  if ((await judge(ends)) && faults.size === 0) await judge(others.slice(0, MOST_PATTERNS));
  if (faults.size === 0) judged.add(shape);
  return { faults: [...faults.values()], leftOut: [...leftOut] };
}
