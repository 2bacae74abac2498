/** What a move or a thread computes, as an equation. */
import type { Stage } from '../../../core/profile/stages';
import type { Move } from '../../../core/profile/stages/stage';
import { fullValue } from './values';

/** `82 + 37 = 119`, `max(3, 5) = 5`. A cell of several numbers is given whole, as `3, 5 → 8`. Empty without values. */
export function equationOf({ source, target }: Stage, move: Move): string {
  const { parts = [], from, to, sign, takesMore } = move;
  if (parts.length < 2) return move.equation();
  const [terms, result] = [from.map((cell) => fullValue(source, cell)), fullValue(target, to)];
  if (takesMore || terms.length === 0 || terms.length > 4 || [...terms, result].includes('')) return '';
  return sign === '+' && terms.length > 1
    ? `${terms.join(' + ')} = ${result}`
    : `${terms.join(', ')} → ${result}`;
}

/** What a thread of the selected block computes at a stage: its first equation or comparison, or that it is idle. */
export function threadEquation(stages: Stage[], index: number, thread: number): string {
  const stage = stages[index];
  if (!stage || stage.block.pass !== stages[0]!.block.pass) return '';
  const move = stage.moves.find((each) => each.thread === thread);
  const compared = stage.comparisons.find((each) => each.thread === thread)?.cells;
  if (compared && !move?.sign)
    return `compares ${compared.map((cell) => fullValue(stage.source, cell)).join(' with ')}`;
  return move ? equationOf(stage, move) : stage.active[thread] ? '' : 'idle';
}
