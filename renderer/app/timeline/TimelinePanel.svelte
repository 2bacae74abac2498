<script lang="ts">
  import { hasBars } from '../../views/timeline/model';
  import { getFocus } from '../state/focus.svelte';
  import Empty from '../ui/Empty.svelte';
  import Pane from '../ui/Pane.svelte';
  import Timeline from './Timeline.svelte';

  const focus = getFocus();
</script>

{#if hasBars(focus.clocked)}
  <Timeline />
{:else}
  <Pane title="Timeline">
    {#if focus.tracing}
      <Empty state="busy" title="Clocking the blocks" />
    {:else}
      <Empty title="No block times" message="This run’s blocks were not clocked. Its notes say why." />
    {/if}
  </Pane>
{/if}
