<!-- Floats beside a point of the window, and flips at the edges. Mount it while something is hovered. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { innerHeight, innerWidth } from 'svelte/reactivity/window';

  /** `x` and `y` are a pointer event's `clientX` and `clientY`. */
  let { x, y, children }: { x: number; y: number; children: Snippet } = $props();
  let width = $state(0);
  let height = $state(0);

  const GAP = 14;

  function beside(point: number, size: number, room = Infinity): number {
    return point + GAP + size < room ? point + GAP : Math.max(0, point - GAP - size);
  }
</script>

<div
  role="tooltip"
  bind:offsetWidth={width}
  bind:offsetHeight={height}
  style:left="{beside(x, width, innerWidth.current)}px"
  style:top="{beside(y, height, innerHeight.current)}px"
>
  {@render children()}
</div>

<style>
  div {
    position: fixed;
    z-index: 40;
    width: max-content;
    max-width: 340px;
    padding: 6px 9px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: 0 2px 8px rgb(0 0 0 / 18%);
    font-size: 12px;
    pointer-events: none;
  }
</style>
