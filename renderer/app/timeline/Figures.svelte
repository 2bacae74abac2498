<!-- Labelled figures in two columns. -->
<script lang="ts">
  import type { Figure } from '../../views/timeline/describe';

  let { figures }: { figures: Figure[] } = $props();
</script>

<dl>
  {#each figures as { label, value, meaning }, index (index)}
    <dt class="muted ellipsis" title={meaning}>{label}</dt>
    <dd class="number">{value}</dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: minmax(0, auto) auto;
    column-gap: 10px;
  }
  dd {
    white-space: nowrap;
  }
</style>
