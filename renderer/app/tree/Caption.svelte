<!-- As tall as the longest of its texts, so that the figure does not jump as the words change. -->
<script lang="ts">
  import { getFocus } from '../state/focus.svelte';

  interface Props {
    text: string;
    longest: string;
    note?: string;
    /** Offered after the note. */
    onrun?: () => void;
  }

  let { text, longest, note, onrun }: Props = $props();
  const focus = getFocus();
</script>

<div class={{ large: focus.presenting }}>
  <p aria-live="polite" data-longest={longest}><span>{text}</span></p>
  {#if note}<p class="note warning">
      {note}
      {#if onrun}<button class="link" onclick={onrun}>Run again</button>{/if}
    </p>{/if}
</div>

<style>
  div {
    flex: none;
    margin: 4px 10px 2px;
    font-size: 0.94em;
    line-height: 1.25;
  }
  :global([data-filled]) div,
  .large {
    margin: 10px 16px 6px;
    font-size: var(--large-caption, 21px);
  }
  [data-longest] {
    display: grid;
  }
  [data-longest]::after {
    visibility: hidden;
    content: attr(data-longest);
  }
  span,
  [data-longest]::after {
    grid-area: 1 / 1;
  }
  .note {
    font-size: 0.85em;
  }
</style>
