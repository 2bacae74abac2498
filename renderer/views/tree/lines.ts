/** The lines of cells that some stages come to. Rounds that repeat are folded into one line, which opens at the current stage. */
import type { Stage } from '../../../core/profile/stages';
import { indexOf, type CellRow } from '../../../core/profile/stages/stage';

export interface Line {
  row: CellRow;
  stage: number;
  /** It is its stage's result; or only its source, which no line above showed; or the result of some folded rounds. */
  role: 'target' | 'source' | 'folded';
  /** Of a folded line: how many rounds it stands for. Its `stage` is their first. */
  rounds?: number;
}

/** A tree of no more stages than this is drawn whole. */
const MOST_UNFOLDED = 12;
const LONGEST_ROUND = 24;
const FEWEST_ROUNDS = 4;

/** A stage in which thread t writes slot t says nothing with its edges. */
function isPlainLoad({ source, target, moves, kind }: Stage): boolean {
  const fromThreads = source.axis.kind === 'threads' && !source.title && source.axis !== target.axis;
  return (
    kind !== 'output' && fromThreads && moves.every(({ thread, to }) => thread === indexOf(target.axis, to))
  );
}

/** The stretches in which `length` stages come `count` times over. */
function repeatsIn(stages: Stage[]): { first: number; length: number; count: number }[] {
  const keys = stages.map(({ kind, label, line, part }) => `${kind} ${label} ${line} ${part}`);
  const repeats = [];
  for (let first = 0; stages.length > MOST_UNFOLDED && first < keys.length; first++) {
    for (let length = 1; length <= LONGEST_ROUND; length++) {
      let end = first + length;
      while (end < keys.length && keys[end] === keys[end - length]) end++;
      const count = Math.floor((end - first) / length);
      if (count < FEWEST_ROUNDS - Number(length > 3)) continue;
      repeats.push({ first, length, count });
      first += length * count - 1;
      break;
    }
  }
  return repeats;
}

export function linesOf(stages: Stage[], current: number): Line[] {
  const folds = new Map<number, { end: number; rounds: number }>();
  for (const { first, length, count } of repeatsIn(stages)) {
    const own = Math.floor((current - first) / length);
    const open = [0, ...(own > 0 && own < count ? [own] : []), count];
    open.slice(1).forEach((round, at) => {
      const rounds = round - open[at]! - 1;
      if (rounds * length > 1)
        folds.set(first + (open[at]! + 1) * length, { end: first + round * length, rounds });
    });
  }
  const lines: Line[] = [];
  for (let stage = 0; stage < stages.length; stage++) {
    const [own, fold] = [stages[stage]!, folds.get(stage)];
    if (fold) {
      lines.push({ row: stages[fold.end - 1]!.target, stage, role: 'folded', rounds: fold.rounds });
      stage = fold.end - 1;
      continue;
    }
    if (lines.at(-1)?.row.axis !== own.source.axis && !isPlainLoad(own))
      lines.push({ row: own.source, stage, role: 'source' });
    lines.push({ row: own.target, stage, role: 'target' });
  }
  return lines;
}
