<!-- Two panes with a splitter between them, whose place is remembered. Either may be left out. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { getSession } from '../state/session.svelte';
  import Splitter from './Splitter.svelte';

  interface Props {
    /** Its name in the config. */
    id: string;
    label: string;
    axis?: 'x' | 'y';
    /** The first pane's share. */
    initial: number;
    /** The least size of each pane, in pixels. */
    least: [number, number];
    first: Snippet;
    second: Snippet;
    show: [boolean, boolean];
    /** Names a landmark for the splitter, where it lies in no other. */
    landmark?: string;
  }

  let { id, label, axis = 'x', initial, least, first, second, show, landmark }: Props = $props();
  const { preferences } = getSession();

  let width = $state(0);
  let height = $state(0);
  let share = $derived(preferences.settings.panes[id] ?? initial);
  const length = $derived(Math.max(axis === 'x' ? width : height, least[0] + least[1]));
  const min = $derived(least[0] / length);
  const max = $derived(1 - least[1] / length);
  const value = $derived(Math.min(max, Math.max(min, share)));
  const both = $derived(show[0] && show[1]);

  function remember(): void {
    preferences.update({ panes: { ...preferences.settings.panes, [id]: share } });
  }
</script>

<div class={['split', axis]} bind:clientWidth={width} bind:clientHeight={height}>
  {#if show[0]}<div class="part" style:flex={both ? `0 0 calc(${value * 100}% - 3px)` : undefined}>
      {@render first()}
    </div>{/if}
  {#if both}
    <div class="gap" role={landmark && 'region'} aria-label={landmark}>
      <Splitter
        {label}
        {axis}
        {value}
        {min}
        {max}
        onchange={(moved) => (share = moved)}
        onsettle={remember}
      />
    </div>
  {/if}
  {#if show[1]}<div class="part">{@render second()}</div>{/if}
</div>

<style>
  div {
    display: flex;
    flex: 1 1 0;
    min-width: 0;
    min-height: 0;
  }
  .gap {
    flex: 0 0 6px;
  }
  .y,
  .part {
    flex-direction: column;
  }
</style>
