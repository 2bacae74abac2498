<script lang="ts">
  import type { Component } from 'svelte';
  import { LEAST_WIDTHS, type PaneName } from '../state/panes.svelte';
  import { getSession } from '../state/session.svelte';
  import Lazy from './Lazy.svelte';
  import { PANELS } from './panels';
  import Split from './Split.svelte';

  const WIDE = 1050;
  /** The timeline's first share of the height, and the least that shows sixteen rows with their axis. */
  const TIMELINE_SHARE = 0.28;
  const TIMELINE_HEIGHT = 196;

  const { panes, focus } = getSession();
  let height = $state(1);
  const grid = $derived(panes.shown.includes('grid'));
  const tree = $derived(panes.shown.includes('tree'));
  /** A trace has only a grid, which leaves its timeline the whole height where the window is wide enough. */
  const beside = $derived(!focus.profile?.source && panes.width >= WIDE);
</script>

{#snippet view(id: PaneName, title: string, module: Promise<{ default: Component }>)}
  <div class={{ pointed: panes.pointed === id }}>
    <Lazy {title} {module}>{#snippet children(Panel)}<Panel />{/snippet}</Lazy>
  </div>
{/snippet}

{#snippet upper()}
  <Split
    id="tree"
    label="Width of the tree"
    initial={0.7}
    least={[panes.leastTreeWidth, LEAST_WIDTHS.grid]}
    show={[tree, grid]}
  >
    {#snippet first()}{@render view('tree', 'Tree', PANELS.tree())}{/snippet}
    {#snippet second()}{@render view('grid', 'Grid', PANELS.grid())}{/snippet}
  </Split>
{/snippet}

{#snippet timeline()}
  {@render view('timeline', 'Timeline', PANELS.timeline())}
{/snippet}

<div bind:clientHeight={height}>
  <Split
    {...beside
      ? { id: 'beside-timeline', label: 'Width of the grid', axis: 'x', initial: 0.3, least: [260, 600] }
      : {
          id: 'timeline',
          label: 'Height of the timeline',
          axis: 'y',
          initial: focus.profile?.source ? 1 - Math.max(TIMELINE_SHARE, TIMELINE_HEIGHT / height) : 0.4,
          least: [170, 186],
        }}
    show={[tree || grid, panes.hasTimeline]}
    first={upper}
    second={timeline}
  />
</div>

<style>
  div {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>
