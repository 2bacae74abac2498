import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';
import { Redraw } from '../../views/common/redraw';
import type { Focus } from '../state/focus.svelte';

/**
 * Draws an element in the frame after anything that `prepare` reads has changed, and never while samples are
 * taken. `prepare` gives the drawing to do, or nothing while there is no room for one.
 */
export function drawing<Target extends Element>(
  focus: Focus,
  prepare: () => ((target: Target) => void) | undefined,
): Attachment<Target> {
  return (target) => {
    let draw: ReturnType<typeof prepare>;
    const redraw = new Redraw(() => {
      target.ariaBusy = null;
      draw?.(target);
    });
    $effect(() => redraw.hold(focus.frozen));
    $effect(() => {
      draw = prepare();
      target.ariaBusy = 'true';
      redraw.request();
    });
    // A canvas comes back empty once the GPU process has ended, as it does on Cancel.
    $effect(() => on(target, 'contextrestored', () => redraw.request()));
    return () => redraw.cancel();
  };
}
