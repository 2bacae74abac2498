/** The block that the tree, the grid and the map of elements are about. */
import type { BlockTrace } from '../../../core/profile/block-trace';
import { ancestryOf, type Ancestry } from '../../../core/profile/flow/ancestry';
import { labelOf } from '../../../core/profile/flow/derivation';
import { countOf, formatCount } from '../../../core/profile/format';
import { unflatten, type BlockRef, type Dim3 } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { explainedStages, hasTree, stagesOf, traceOf, type Stage } from '../../../core/profile/stages';
import { suitsMatrices } from '../../../core/profile/stages/matrices';
import { isProfile } from '../../../core/profile/study';
import type { Selection, Subject, TreeMode } from '../chart';

/** By default the block that wrote the explained element, or else the first. */
export function selectionOf({ selection, explains, document }: Subject): Selection {
  if (selection || !explains) return selection ?? { pass: 0, block: 0 };
  const { pass = 0, block = 0 } = ancestryOf(document as Profile).roots.at(-1)?.trace ?? {};
  return (document as Profile).passes[pass] ? { pass, block } : { pass: 0, block: 0 };
}

/** The value that is picked or explained, with all that it came from. */
export function litBy({ picked, explains, document }: Subject): (Ancestry & { name: string }) | undefined {
  if (picked) return { ...picked, name: labelOf(picked.roots[0]!) };
  return explains
    ? { ...ancestryOf(document as Profile), name: (document as Profile).explained!.name }
    : undefined;
}

/** How the selected block is drawn, and through which stages. Matrices keep the block's own, and light an explained element. */
export function treeOf(subject: Subject): { mode: TreeMode; stages: Stage[] } {
  const { explains, treeMode } = subject;
  const [profile, selection] = [subject.document as Profile, selectionOf(subject)];
  const own = stagesOf(profile, selection);
  const isHere = !explains || ancestryOf(profile).roots.every(({ trace }) => trace.pass === selection.pass);
  const plain = !explains && traceOf(profile, selection) && !hasTree(own) ? 'accesses' : 'stages';
  const mode = treeMode ?? (isHere && suitsMatrices(profile, selection) ? 'matrices' : plain);
  return { mode, stages: explains && mode !== 'matrices' ? explainedStages(profile) : own };
}

/** The selected block's trace, for a subject that `whyUntraced` has passed. */
export function selectedTrace(subject: Subject): BlockTrace {
  return traceOf(subject.document as Profile, selectionOf(subject))!;
}

/** `5`, `(2, 1)`: as many coordinates as the shape has dimensions. */
export function formatPlace(place: Dim3, [, y, z]: Dim3): string {
  return y === 1 && z === 1 ? formatCount(place[0]) : `(${place.slice(0, z > 1 ? 3 : 2).join(', ')})`;
}

export function blockName({ passes }: Profile, { pass, block }: BlockRef): string {
  const { name, blocks } = passes[pass] ?? { name: '', blocks: [Infinity, 1, 1] as const };
  return `Block ${formatPlace(unflatten(block, blocks), blocks)}${passes.length > 1 ? ` of ${name}` : ''}`;
}

/** Why the selected block has no trace, or nothing if it has one. */
export function whyUntraced(subject: Subject): string | undefined {
  const { document } = subject;
  if (!isProfile(document)) return 'A sweep holds timings alone. Open one of its runs to see inside a block.';
  if (document.passes.length === 0) return 'This profile describes no launch.';
  if (traceOf(document, selectionOf(subject))) return undefined;
  if (document.origin === 'import')
    return 'An imported trace holds the times of blocks, and nothing of their memory.';
  return document.traces.length > 0
    ? `${blockName(document, selectionOf(subject))} was not captured. Pick a block that was, or run the kernel again.`
    : 'No block of this run was traced. Its notes say why, if tracing was tried.';
}

export const NOT_WRITTEN = 'No kernel wrote this element: it holds what the host put there.';

/** What a block's record lacks, if anything. */
export function recordNote({ accessesOnly, capped }: BlockTrace): string | undefined {
  const older =
    'This file was saved without the data flow, so no edge joins its values until it is run again.';
  return [accessesOnly && older, capped].filter(Boolean).join(' ') || undefined;
}

/** What the picture of the explained element leaves out, if anything. */
export function explanationNote(profile: Profile): string | undefined {
  const { missing, launches } = ancestryOf(profile);
  const drawn = new Set(
    explainedStages(profile).flatMap(({ moves }) =>
      moves.flatMap(({ parts = [] }) => parts.map(({ last }) => last.node.trace)),
    ),
  );
  const more = launches.size - drawn.size;
  return (
    [
      more > 0 &&
        `${countOf(more, 'other block has', 'other blocks have')} a part in it, which its expression opens into.`,
      ...missing,
    ]
      .filter(Boolean)
      .join(' ') || undefined
  );
}
