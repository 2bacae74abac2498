import type { Stage } from '../../../core/profile/stages';
import type { Swatch } from '../common/legend';
import type { Theme } from '../theme';
import type { TreeLayout } from './layout';
import { barrierColour } from './margins';

/** What needs explaining comes first, since a narrow legend drops its last entries. */
export function legendOf(stages: Stage[], { barrierRoom }: TreeLayout, theme: Theme): Swatch[] {
  const errors = [
    stages.some(({ raced }) => raced.size > 0) && 'Race',
    stages.some(({ lost }) => lost.size > 0) && 'Never reaches the total',
    stages.some(({ source, target }) =>
      [...source.axis.bands, ...target.axis.bands].some((band) => band.outside),
    ) && 'Outside the array',
    stages.some(({ moves }) => moves.some(({ replaced }) => replaced)) && 'Replaced',
  ].filter((label) => label !== false);
  const barrier = barrierRoom > 0 ? undefined : stages.find((stage) => stage.barrier)?.barrier;
  const marks = [
    stages.some(({ comparisons }) => comparisons.length > 0) && '↔ swapped, •–• compared and kept',
    stages.some(({ moves }) => moves.some(({ takesMore }) => takesMore)) &&
      '⊣ also takes a value with no cell above',
  ].filter((label) => label !== false);
  return [
    ...(errors.length > 0 ? [{ label: errors.join(', or '), colour: theme.bad }] : []),
    ...(barrier ? [{ label: barrier, colour: barrierColour(theme), mark: 'dashed' as const }] : []),
    { label: 'Written, or active', colour: theme.accent },
    { label: 'Unchanged, or idle', colour: theme.idle },
    ...marks.map((label) => ({ label, colour: 'none' })),
  ];
}
