<!-- The launch's blocks, and the selected block's threads. -->
<script lang="ts">
  import type { ColourBy } from '../../views/chart';
  import { COLOUR_BY_LABELS, colourChoices } from '../../views/common/block-colours';
  import { whyNoGrid } from '../../views/grid/chart';
  import { getFocus } from '../state/focus.svelte';
  import Empty from '../ui/Empty.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Pane from '../ui/Pane.svelte';
  import GridCanvas from './GridCanvas.svelte';

  const focus = getFocus();
  let canvas = $state<ReturnType<typeof GridCanvas>>();
  const choices = $derived(colourChoices(focus.clocked!));
  const chosen = $derived(choices.includes(focus.colourBy) ? focus.colourBy : choices[0]);
  const refusal = $derived(whyNoGrid(focus.profile!));
</script>

{#snippet more()}
  {#if choices.length > 1}
    <select
      aria-label="Colour blocks by"
      bind:value={() => chosen, (by) => (focus.colourBy = by as ColourBy)}
    >
      {#each choices as by (by)}<option value={by}>{COLOUR_BY_LABELS[by]}</option>{/each}
    </select>
  {/if}
  <IconButton icon="fit" label="Show the whole grid" shortcut="0" onclick={() => canvas?.home()} />
{/snippet}

<Pane
  title="Grid"
  subtitle={focus.clocked === focus.profile ? undefined : 'with the recorded times'}
  more={refusal ? undefined : more}
>
  {#if refusal}
    <Empty title="No grid" message={refusal} />
  {:else}
    <GridCanvas bind:this={canvas} />
  {/if}
</Pane>
