/** Findings from the accesses that the traced run recorded. */
import { cached } from '../analysis/cached';
import { formatFigure } from '../format';
import type { LineFigures, ModelledCost } from '../line-figures';
import type { Profile } from '../profile';
import { bankConflicts, coalescing, divergence, stagesOf, type LineCost } from '../stages';
import { WARP } from '../warp-model';
import type { BlockTrace } from '../block-trace';
import type { Evidence, Advice, Rule } from './finding';

/** A line is named when it costs this many times the least, and wastes this share of all the block's cost. */
const COSTLY_RATIO = 1.75;
const WASTED_SHARE = 0.15;

function firstOfEachPass({ traces }: Profile): BlockTrace[] {
  const inOrder = traces.toSorted((a, b) => a.pass - b.pass || a.block - b.block);
  return inOrder.filter((trace, at) => trace.pass !== inOrder[at - 1]?.pass);
}

export function atInterval(
  profile: Profile,
  { pass, block }: BlockTrace,
  interval: number,
  lines: number[],
): Evidence {
  const selection = { pass, block };
  const stage = stagesOf(profile, selection).findIndex((candidate) => (candidate.interval ?? -1) >= interval);
  return { pane: 'tree', selection, treeMode: 'stages', stage: Math.max(stage, 0), markedLines: lines };
}

/** What one line's accesses to one variable cost, and the least that they could. */
interface CostlyLine extends ModelledCost {
  line: number;
  variable: string;
  /** The n of its worst n-way bank conflict. */
  ways?: number;
}

interface CostRule extends Pick<Advice, 'id' | 'title'> {
  /** From the whole launch, where its lines were counted. */
  countedCost?(figures: LineFigures): Omit<CostlyLine, 'line'> | undefined;
  costsOf(trace: BlockTrace): LineCost[];
  /** The least waste for each of the block's warps that is worth naming. */
  wastedPerWarp?: number;
  evidence(cost: CostlyLine, times: string): string;
  advice: string;
  model: string;
  show: Pick<Evidence, 'pane' | 'treeMode'>;
}

/** The costly lines, most wasteful first; none where together they waste little. */
function costly(costs: CostlyLine[], leastWaste = 0): CostlyLine[] {
  const waste = ({ actual, ideal }: ModelledCost): number => actual - ideal;
  const named = costs.filter(({ actual, ideal }) => ideal > 0 && actual >= COSTLY_RATIO * ideal);
  const wasted = named.reduce((sum, cost) => sum + waste(cost), 0);
  const total = costs.reduce((sum, { actual }) => sum + actual, 0);
  return wasted >= Math.max(WASTED_SHARE * total, leastWaste)
    ? named.sort((a, b) => waste(b) - waste(a))
    : [];
}

function costFinding(rule: CostRule): Rule {
  const { id, title, countedCost, wastedPerWarp = 0 } = rule;
  const costsOf = cached(rule.costsOf);

  /** The first pass that has costly lines, and what they rest on. */
  function search(profile: Profile): { pass: number; costs: CostlyLine[]; basis: string } | undefined {
    const { counts, source } = profile;
    const candidates =
      counts && countedCost
        ? counts.passes.map(({ pass, sampled }) => {
            const lines = counts.lines.filter(
              (each) => each.pass === pass && (each.source ?? source?.name) === source?.name,
            );
            const costs = lines.flatMap((each) =>
              [countedCost(each) ?? []].flat().map((cost) => ({ ...cost, line: each.line })),
            );
            return {
              pass,
              costs: costly(costs),
              basis: `${sampled ? 'a sample of ' : ''}the launch's accesses`,
            };
          })
        : firstOfEachPass(profile).map((trace) => ({
            pass: trace.pass,
            costs: costly(costsOf(trace), wastedPerWarp * Math.ceil(trace.threads / WARP)),
            basis: `block ${trace.block}'s recorded accesses`,
          }));
    return candidates.find(({ costs }) => costs.length > 0);
  }

  return (profile) => {
    const found = search(profile);
    if (!found) return undefined;
    const { pass, costs, basis } = found;
    const [worst] = costs as [CostlyLine];
    const lines = [...new Set(costs.map(({ line }) => line))];
    const trace = firstOfEachPass(profile).find((each) => each.pass === pass);
    const interval = (trace && costsOf(trace).find(({ line }) => line === worst.line)?.interval) ?? 0;
    const caveat = profile.device?.software ? ', which this software adapter does not have' : '';
    return {
      id,
      level: profile.device?.software ? 'info' : 'warning',
      title,
      message: `${rule.evidence(worst, formatFigure(worst.actual / worst.ideal))} ${rule.advice} Modelled from ${basis}, on ${rule.model}${caveat}.`,
      modelled: true,
      show: trace
        ? { ...atInterval(profile, trace, interval, lines), ...rule.show }
        : { pane: 'source', selection: { pass, block: 0 }, markedLines: lines },
    };
  };
}

export const uncoalesced = costFinding({
  id: 'uncoalesced',
  title: 'Scattered memory accesses',
  countedCost: ({ sectors }) => sectors,
  costsOf: coalescing,
  evidence: ({ line, variable }, times) =>
    `On line ${line} a warp's accesses to ${variable} lie far apart, and touch ${times} times as much memory as they use.`,
  advice: 'Let neighbouring threads take neighbouring elements, as a grid-stride loop does.',
  model: 'warps of 32 lanes and sectors of 32 bytes',
  show: { pane: 'tree', treeMode: 'accesses' },
});

export const divergentWarps = costFinding({
  id: 'divergence',
  title: 'Divergent warps',
  costsOf: divergence,
  // One lane storing its warp's sum, once, is how a reduction should end.
  wastedPerWarp: 4,
  evidence: ({ line }, times) =>
    `The threads that reach line ${line} are spread over ${times} times as many warps as they would fill.`,
  advice: 'Give the work to consecutive threads, so that whole warps can skip it.',
  model: 'warps of 32 lanes',
  show: { pane: 'tree', treeMode: 'stages' },
});

export const conflictingBanks = costFinding({
  id: 'bank-conflicts',
  title: 'Bank conflicts',
  countedCost: ({ wavefronts }) => wavefronts,
  costsOf: bankConflicts,
  evidence: ({ line, variable, ways }, times) =>
    `On line ${line} a warp's threads meet in the same banks of ${variable}${ways ? `, in ${/^(?:8|11|18)$/.test(String(ways)) ? 'an' : 'a'} ${ways}-way conflict` : ''}, so its accesses take ${times} times as many turns as they need.`,
  advice: 'Let neighbouring threads use neighbouring slots, or pad each row by one.',
  model: '32 banks of 4 bytes and warps of 32 lanes',
  show: { pane: 'banks' },
});
