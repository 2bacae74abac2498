<script lang="ts">
  import type { Selection } from '../../views/chart';
  import { aspectIn } from '../../views/grid/camera';
  import { GridView, type Drawing } from '../../views/grid/grid-view';
  import { describePass, describeSelected, threadLegend } from '../../views/grid/picture';
  import { getFocus } from '../state/focus.svelte';
  import { getSession } from '../state/session.svelte';
  import { hoverAt } from '../tree/thread-focus.svelte';
  import BlockTip from './BlockTip.svelte';
  import { derivePicture, moveSelection } from './grid-state.svelte';

  const NOTICES: Record<Drawing, string> = {
    webgl: '',
    restarted: 'The graphics context was lost, and the grid has been drawn again.',
    flat: 'WebGL is not available, so the grid is drawn without it, more slowly.',
  };
  /** A press that moves further than this is a drag of the camera, not a pick. */
  const CLICK_PIXELS = 4;
  const TURN = 0.12;
  /** A driver that crashes on drawing would do so for ever, and take every run with it. */
  const MOST_CRASHES = 2;

  const focus = getFocus();
  const { device } = getSession();
  let width = $state(0);
  let height = $state(0);
  let view = $state.raw<GridView>();
  let pending = $state(true);
  let notice = $state('');
  let tip = $state.raw<{ x: number; y: number; at: Selection }>();
  let pressed: [number, number] = [0, 0];
  const picture = derivePicture(focus, () => aspectIn(width, height));

  const summary = $derived.by(() => {
    const { profile, selection, legends } = picture();
    const counts = [...threadLegend(picture()), ...legends.filter((legend) => Array.isArray(legend)).flat()];
    return [
      describePass(profile, selection.pass),
      describeSelected(picture()),
      ...counts.map(({ label }) => label),
    ].join('. ');
  });

  export function home(): void {
    view?.home();
  }

  function mountView(host: HTMLElement): () => void {
    const created = new GridView(host, {
      onPending: (value) => (pending = value),
      onDrawing: (drawing) => (notice = NOTICES[drawing]),
    });
    view = created;
    return () => created.dispose();
  }

  $effect(() => view?.hold(focus.frozen));
  $effect(() => {
    if (device.crashes >= MOST_CRASHES) view?.giveUpWebGl();
  });
  $effect(() => {
    if (width > 0 && height > 0) view?.show(picture(), width, height);
  });
  $effect(() => view?.showHover(focus.hover));

  function pickAt({ currentTarget, clientX, clientY }: PointerEvent): Selection | undefined {
    const { left, top } = (currentTarget as HTMLElement).getBoundingClientRect();
    return view?.pick([clientX - left, clientY - top]);
  }

  function hover(at: Selection | undefined, x = 0, y = 0): void {
    tip = at && { at, x, y };
    hoverAt(focus, at);
  }

  function onpointermove(event: PointerEvent): void {
    hover(event.buttons || focus.frozen ? undefined : pickAt(event), event.clientX, event.clientY);
  }

  function onpointerup(event: PointerEvent): void {
    const still = Math.hypot(event.clientX - pressed[0], event.clientY - pressed[1]) <= CLICK_PIXELS;
    const at = still && event.button === 0 ? pickAt(event) : undefined;
    if (at) focus.selection = at;
  }

  const CAMERA_KEYS: Record<string, ((grid: GridView) => void) | undefined> = {
    a: (grid) => grid.orbit(-TURN, 0),
    d: (grid) => grid.orbit(TURN, 0),
    w: (grid) => grid.orbit(0, -TURN),
    s: (grid) => grid.orbit(0, TURN),
    '+': (grid) => grid.zoom(1.5),
    '=': (grid) => grid.zoom(1.5),
    '-': (grid) => grid.zoom(1 / 1.5),
    '0': (grid) => grid.home(),
  };

  function onkeydown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || !view) return;
    const move = CAMERA_KEYS[event.key.toLowerCase()];
    move?.(view);
    if (move || moveSelection(focus, picture(), event.key, event.shiftKey)) event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  role="application"
  tabindex="0"
  aria-label="Blocks and threads. Arrows pick a block, and with Shift a thread; W, A, S and D orbit."
  aria-busy={pending && !focus.frozen}
  class={{ pointing: tip }}
  bind:clientWidth={width}
  bind:clientHeight={height}
  {@attach mountView}
  {onkeydown}
  {onpointermove}
  {onpointerup}
  onpointerdown={({ clientX, clientY }) => (pressed = [clientX, clientY])}
  onpointerleave={() => hover(undefined)}
></div>
<p class="visually-hidden" aria-live={focus.playhead === undefined ? 'polite' : 'off'}>
  {summary}
</p>
{#if notice}
  <p class="notice small warning" role="status">
    {notice}
    <button type="button" class="link" onclick={() => (notice = '')}>Dismiss</button>
  </p>
{/if}
{#if tip}<BlockTip {...tip} profile={picture().profile} />{/if}

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 0;
    user-select: none;
  }
  div > :global(*) {
    position: absolute;
    width: 100%;
    height: 100%;
    cursor: grab;
  }
  div.pointing > :global(*) {
    cursor: pointer;
  }
  div:focus-visible > :global(svg) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
  .notice {
    padding: 3px 10px;
    border-top: 1px solid var(--gridline);
  }
</style>
