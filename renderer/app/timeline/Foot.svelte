<!-- Under the axis: the minimap and the legends, on a line each where there is height, and otherwise side by side. -->
<script lang="ts">
  import Legends from './Legends.svelte';
  import Minimap from './Minimap.svelte';
  import type { TimelineView } from './timeline-view.svelte';

  /** Fixed, since the minimap must not change size under the pointer as legends come and go. */
  const LEGENDS_SHARE = 0.46;
  const LEAST_LEGENDS_WIDTH = 260;

  let { view, tall, mapped }: { view: TimelineView; tall: boolean; mapped: boolean } = $props();
  const { x, width } = $derived(view.scene.plot);
  const beside = $derived(Math.max(LEAST_LEGENDS_WIDTH, Math.round(width * LEGENDS_SHARE)));
</script>

<div class={{ tall }} style:padding-left="{x + 1}px">
  {#if mapped}<Minimap {view} height={tall ? 28 : 16} />{/if}
  <Legends {view} width={tall || !mapped ? width : beside} />
</div>

<style>
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 5px 12px;
    padding: 2px 14px 5px 0;
    overflow: hidden;
  }
  .tall {
    grid-template-columns: minmax(0, 1fr);
  }
</style>
