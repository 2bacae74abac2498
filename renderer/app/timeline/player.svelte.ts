import type { TimelineView } from './timeline-view.svelte';

/** How long the playhead takes to cross the visible range. */
const CROSSING_MS = 8000;
/** With reduced motion it jumps this often instead of gliding. */
const JUMP_MS = 500;

/** Moves the playhead through the visible range. Make it while a component starts. */
export class Player {
  playing = $state(false);

  constructor(private readonly view: TimelineView) {
    $effect(() => {
      void view.timeline;
      return () => (this.playing = false);
    });
    $effect(() => (this.playing && !view.focus.frozen ? this.run() : undefined));
  }

  toggle(): void {
    const { focus, scene, playable } = this.view;
    this.playing = playable && !this.playing;
    const [from, to] = scene.range;
    const inView = focus.playhead !== undefined && focus.playhead >= from && focus.playhead < to;
    if (this.playing && !inView) focus.playhead = from;
  }

  /** Back to the whole run. */
  stop(): void {
    this.playing = false;
    this.view.focus.playhead = undefined;
  }

  private run(): () => void {
    let last = performance.now();
    const tick = (now: number): void => {
      frame = requestAnimationFrame(tick);
      if (now - last < (this.view.focus.reducedMotion ? JUMP_MS : 0)) return;
      this.advance((now - last) / CROSSING_MS);
      last = now;
    };
    let frame = requestAnimationFrame(tick);
    return () => cancelAnimationFrame(frame);
  }

  private advance(share: number): void {
    const { focus, scene } = this.view;
    const [from, to] = scene.range;
    const next = (focus.playhead ?? to) + (to - from) * share;
    if (next >= to) this.stop();
    else focus.playhead = next;
  }
}
