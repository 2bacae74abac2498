<!-- Always two lines tall, so that the figure does not jump as the words change. -->
<script lang="ts">
  let { text, note }: { text: string; note?: string } = $props();
</script>

<p aria-live="polite" title={[text, note].filter(Boolean).join(' ')}>
  {text}
  {#if note}<span class="warning">{note}</span>{/if}
</p>

<style>
  p {
    display: -webkit-box;
    flex: none;
    height: 2.6em;
    margin: 4px 10px 2px;
    overflow: hidden;
    font-size: 0.94em;
    line-height: 1.3;
    line-clamp: 2;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 2;
  }
  :global([data-filled]) p {
    margin: 10px 16px 0;
    font-size: 1.3em;
  }
</style>
