<script lang="ts">
  import type { Snippet } from 'svelte';
  import { hasBars } from '../../views/timeline/model';
  import { getFocus } from '../state/focus.svelte';
  import Empty from '../ui/Empty.svelte';
  import Pane from '../ui/Pane.svelte';
  import Timeline from './Timeline.svelte';

  /** `toolbar` adds items before the timeline's own. */
  let { toolbar }: { toolbar?: Snippet } = $props();
  const focus = getFocus();
</script>

{#if hasBars(focus.profile)}
  <Timeline extra={toolbar} />
{:else}
  <Pane title="Timeline" {toolbar}>
    {#if focus.tracing}
      <Empty state="busy" title="Clocking the blocks" />
    {:else}
      <Empty title="No block times" message="This run’s blocks were not clocked. Its notes say why." />
    {/if}
  </Pane>
{/if}
