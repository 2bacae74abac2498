<!-- The compiler's messages. Picking one puts the caret at its place. -->
<script lang="ts">
  import type { Diagnostic } from '../../../core/profile/errors';
  import type { TextRange } from './code-view';

  interface Props {
    diagnostics: Diagnostic[];
    onpick: (place: TextRange) => void;
  }

  let { diagnostics, onpick }: Props = $props();
</script>

<ul class="small" aria-label="Problems" aria-live="polite">
  {#each diagnostics as diagnostic (diagnostic)}
    <li>
      {#if diagnostic.source}
        <code>{diagnostic.source}:{diagnostic.line}</code>
      {:else}
        <button class="link" onclick={() => onpick(diagnostic)}>
          Line {diagnostic.line}, column {diagnostic.column}
        </button>
      {/if}
      <strong class={diagnostic.severity === 'error' ? 'bad' : 'warning'}>{diagnostic.severity}:</strong>
      <span>{diagnostic.message}</span>
    </li>
  {/each}
</ul>

<style>
  ul {
    flex: none;
    max-height: 30%;
    margin: 0;
    padding: 4px 10px;
    overflow: auto;
    border-top: 1px solid var(--border);
    background: var(--raised);
    list-style: none;
  }
  ul:not(:has(li)) {
    display: none;
  }
  span {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>
