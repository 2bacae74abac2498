import { structuredPatch } from 'diff';

export interface DifferenceLine {
  /** A `gap` stands for unchanged lines that are left out. */
  kind: 'added' | 'removed' | 'kept' | 'gap';
  text: string;
}

const CONTEXT = 2;
const KINDS: Record<string, DifferenceLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'kept' };

/** The lines that differ, with a few around them. None where the sources are the same. */
export function sourceDifference(before: string, after: string): DifferenceLine[] {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: CONTEXT });
  return hunks.flatMap(({ lines }, index) => [
    ...(index > 0 ? [{ kind: 'gap' as const, text: '' }] : []),
    ...lines.flatMap((line) => {
      const kind = KINDS[line[0]!];
      return kind ? [{ kind, text: line.slice(1) }] : [];
    }),
  ]);
}
