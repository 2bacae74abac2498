import { sameBlock, type BlockRef } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { hasTree, stagesOf, type Stage } from '../../../core/profile/stages';
import type { Frame, Subject } from '../../views/chart';
import { blockName } from '../../views/timeline/describe';
import { treeChart } from '../../views/tree/chart';
import { treeOf } from '../../views/tree/subject';
import { html, Markup } from './markup';
import { figureOf, listing } from './profile-parts';
import stepper from './stepper.js?raw';

/** Blocks are added until their pictures pass this many characters, so that a report can still be mailed. */
const BUDGET = 2.5e6;
/** The tree shares the page's width with the source. */
const TREE_SIZE = { width: 740, height: 520 };

/** The traced blocks: the selected one, then the first of each pass, then the rest. */
function tracedBlocks({ traces }: Profile, selection: BlockRef | undefined): BlockRef[] {
  const rank = (ref: BlockRef): number => (sameBlock(ref, selection) ? 0 : ref.block === 0 ? 1 : 2);
  return traces
    .map(({ pass, block }) => ({ pass, block }))
    .sort((a, b) => rank(a) - rank(b) || a.pass - b.pass || a.block - b.block);
}

/** One choice of the stepper. */
interface Tree {
  name: string;
  subject: Subject;
  stages: Stage[];
}

function blockTrees(profile: Profile, subject: Subject): Tree[] {
  return tracedBlocks(profile, subject.selection)
    .map((selection) => ({
      name: blockName(profile, selection),
      subject: { ...subject, selection, explains: false },
      stages: stagesOf(profile, selection),
    }))
    .filter(({ stages }) => hasTree(stages));
}

function explainedTrees({ explained }: Profile, subject: Subject): Tree[] {
  if (!subject.explains || treeChart.unavailable(subject)) return [];
  return [{ name: `Where ${explained!.name} came from`, subject, stages: treeOf(subject).stages }];
}

/** Every stage as a picture, beside the source, with controls that show one at a time. Nothing where there is no tree. */
export async function treeSection(
  profile: Profile,
  subject: Subject,
  frame: Frame,
): Promise<Markup | undefined> {
  const [explained, traced] = [explainedTrees(profile, subject), blockTrees(profile, subject)];
  const options: Markup[] = [];
  const figures: Markup[] = [];
  let size = 0;
  for (const [index, tree] of [...explained, ...traced].entries()) {
    if (size > BUDGET) break;
    options.push(html`<option value="${index}">${tree.name}</option>`);
    for (const [stage, { line, file = profile.source?.name }] of tree.stages.entries()) {
      const attributes = html`data-block="${index}" data-line="${file === profile.source?.name && line}"
      ${figures.length > 0 && 'hidden'}`;
      figures.push(
        await figureOf(treeChart, { ...tree.subject, stage }, { ...frame, ...TREE_SIZE }, attributes),
      );
      size += figures.at(-1)!.text.length;
    }
  }
  if (figures.length === 0) return undefined;
  const included = options.length - explained.length;
  return html`<section id="stepper">
      <h2>${treeChart.label}</h2>
      <div class="controls">
        <select aria-label="Block">
          ${options}
        </select>
        <button type="button">Previous</button>
        <button type="button">Next</button>
        <input type="range" min="0" value="0" aria-label="Stage" />
        <output></output>
      </div>
      <div class="beside">
        <div>${figures}</div>
        ${profile.source && html`<div class="source">${listing(profile, profile.source)}</div>`}
      </div>
      ${included < traced.length && html`<p>${included} of the ${traced.length} traced blocks are included.</p>`}
    </section>
    ${new Markup(`<script type="module">${stepper}</script>`)}`;
}
