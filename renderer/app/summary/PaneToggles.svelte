<script lang="ts">
  import { getSession } from '../state/session.svelte';

  const session = getSession();
  const { panes, focus } = session;
  const LABELS = { grid: 'Grid', tree: 'Tree', source: 'Source' };
</script>

{#if focus.profile?.buffers?.length}
  <button onclick={() => (session.dialog = 'buffers')}>Buffers</button>
{/if}
<div role="group" aria-label="Panes">
  {#each panes.available as id (id)}
    <button class="quiet muted" aria-pressed={panes.shown.includes(id)} onclick={() => panes.toggle(id)}>
      {LABELS[id]}
    </button>
  {/each}
</div>

<style>
  div {
    display: flex;
    gap: 2px;
  }
  button {
    padding: 0 7px;
  }
  button[aria-pressed='true'] {
    background: var(--tint);
    color: var(--accent);
  }
</style>
