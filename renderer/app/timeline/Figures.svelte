<!-- Labelled figures in two columns. -->
<script lang="ts">
  import type { Figure } from '../../views/timeline/describe';

  let { figures }: { figures: Figure[] } = $props();
</script>

<dl>
  {#each figures as { label, value, meaning }, index (index)}
    <div>
      <dt class="muted ellipsis" title={meaning}>{label}</dt>
      <dd class="number">{value}</dd>
    </div>
  {/each}
</dl>

<style>
  div {
    display: flex;
    justify-content: space-between;
    gap: 10px;
  }
  dd {
    white-space: nowrap;
  }
</style>
