import { sameBlock, volume } from '../../../core/profile/launch';
import type { Profile } from '../../../core/profile/profile';
import { blockColours } from '../../views/common/block-colours';
import { paintBlocks, paintThreads } from '../../views/grid/paint';
import { activeAt, type GridPicture } from '../../views/grid/picture';
import { layOutScene } from '../../views/grid/scene';
import type { Focus } from '../state/focus.svelte';
import { stepThread } from '../tree/thread-focus.svelte';

/** The grid's picture, derived in layers, so that a change repaints only what depends on it. */
export function derivePicture(focus: Focus, aspect: () => number): () => GridPicture {
  const profile = $derived(focus.profile as Profile);
  const clocked = $derived(focus.clocked as Profile);
  const passes = $derived(profile.passes);
  const pass = $derived(focus.selection.pass);
  const roughAspect = $derived(Math.round(aspect() * 8) / 8);
  const scene = $derived(layOutScene(passes, pass, roughAspect));
  const colours = $derived(blockColours(clocked, focus.colourBy, focus.theme));
  const blocks = $derived(paintBlocks(clocked, colours, focus.theme, focus.playhead));
  const active = $derived(
    focus.litThreads ?? activeAt(clocked, focus.selection, focus.stage, focus.playhead),
  );
  const threadColours = $derived(
    paintThreads(scene.threads?.count ?? 0, active, focus.selection.thread, focus.theme),
  );
  const picture = $derived<GridPicture>({
    profile: clocked,
    scene,
    active,
    made: focus.litThreads && focus.value!.name,
    threadColours,
    theme: focus.theme,
    boxColours: blocks.boxColours,
    selection: focus.selection,
    playhead: focus.playhead,
    legends: [colours.legend, blocks.states].filter((legend) => legend !== undefined),
  });
  return () => picture;
}

/** Selects the block so many ids on, passing from the end of one pass to the start of the next. */
function stepBlock(focus: Focus, by: number): void {
  const counts = focus.profile!.passes.map(({ blocks }) => volume(blocks));
  const { pass, block } = focus.selection;
  let next = { pass, block: Math.max(0, Math.min(block + by, counts[pass]! - 1)) };
  if (sameBlock(next, focus.selection)) {
    const other = pass + Math.sign(by);
    if (counts[other] === undefined) return;
    next = { pass: other, block: by > 0 ? 0 : counts[other] - 1 };
  }
  focus.selection = next;
}

/** Moves the selection as the cells lie, among the blocks or among the threads. Whether the key was one for that. */
export function moveSelection(focus: Focus, { scene }: GridPicture, key: string, threads: boolean): boolean {
  const field = threads ? scene.threads : scene.blocks[focus.selection.pass];
  if (!field) return false;
  const { columns, rows, count } = field;
  const steps: Record<string, number | undefined> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -columns,
    ArrowDown: columns,
    PageUp: columns * rows,
    PageDown: -columns * rows,
    Home: -count,
    End: count,
  };
  const by = steps[key];
  if (by === undefined) return false;
  if (threads) stepThread(focus, by, count);
  else stepBlock(focus, by);
  return true;
}
