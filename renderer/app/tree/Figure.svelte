<!-- The frame of each view in the tree's pane: an SVG that follows the pane's size, the keys, and a tooltip. -->
<script lang="ts">
  import { WARP } from '../../../core/profile/warp-model';
  import type { TreeHit } from '../../views/tree/hit';
  import { getSession } from '../state/session.svelte';
  import Tooltip from '../ui/Tooltip.svelte';
  import type { Playback } from './playback.svelte';
  import { hoverAt, pickResult, selectThread, stepThread } from './thread-focus.svelte';

  type Hit = Omit<TreeHit, 'stage'>;

  interface Props {
    label: string;
    playback: Playback;
    threads: number;
    svg?: SVGSVGElement;
    size: { width: number; height: number };
    /** What is at a point of the figure, or nothing once the pointer has left. */
    onpoint: (point?: [x: number, y: number]) => Hit | undefined;
    /** Called on a click, before what is under the pointer is selected. */
    onpick?: () => void;
  }

  let { label, playback, threads, svg = $bindable(), size = $bindable(), onpoint, onpick }: Props = $props();
  const { focus, tracer } = getSession();
  let tip = $state.raw<Hit & { x: number; y: number }>();

  const THREAD_KEYS: Record<string, number | undefined> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -WARP,
    PageDown: WARP,
  };

  function onkeydown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // A presenter's clicker sends Page Up and Page Down, with which the window steps the stages.
    if (focus.presenting && event.key.startsWith('Page')) return;
    const by = THREAD_KEYS[event.key];
    if (by !== undefined) stepThread(focus, by, threads);
    else if (event.key === 'Enter') pickResult(focus);
    else if (event.key === 'Backspace') selectThread(focus, undefined);
    else if (!playback.press(event.key)) return;
    tip = undefined;
    event.preventDefault();
  }

  function point({ clientX: x, clientY: y }: MouseEvent): void {
    const { left, top } = svg!.getBoundingClientRect();
    const hit = focus.frozen ? undefined : onpoint([x - left, y - top]);
    tip = hit && { ...hit, x, y };
    hoverAt(focus, hit?.at);
  }

  function onpointerleave(): void {
    onpoint();
    tip = undefined;
    focus.hover = undefined;
  }

  function onclick(event: MouseEvent): void {
    point(event);
    onpick?.();
    const { at, nodes, element } = tip ?? {};
    if (at) focus.selection = at;
    const recordable = tracer.canRecord ? element : undefined;
    if (nodes) focus.pick(nodes, recordable);
    else if (recordable) focus.explain(recordable);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  role="application"
  tabindex="0"
  aria-label="{label}. Left and right step, up and down pick a thread, and Enter says where its value came from."
  class={{ pointing: tip?.at ?? tip?.nodes ?? tip?.element }}
  bind:clientWidth={size.width}
  bind:clientHeight={size.height}
  {onkeydown}
  {onclick}
  {onpointerleave}
  onpointermove={point}
>
  <svg bind:this={svg} aria-hidden="true"></svg>
</div>
{#if tip}
  <Tooltip x={tip.x} y={tip.y}>
    {#each tip.text as line, index (index)}<p class={{ muted: index > 0 }}>{line}</p>{/each}
  </Tooltip>
{/if}

<style>
  div {
    position: relative;
    flex: 1;
    min-height: 0;
    user-select: none;
  }
  .pointing {
    cursor: pointer;
  }
  svg {
    position: absolute;
    width: 100%;
    height: 100%;
    pointer-events: none;
  }
</style>
