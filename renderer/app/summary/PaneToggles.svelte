<script lang="ts">
  import { getSession } from '../state/session.svelte';
  import IconButton from '../ui/IconButton.svelte';

  const session = getSession();
  const { panes, focus } = session;
  const LABELS = { grid: 'Grid', tree: 'Tree', source: 'Source' };
</script>

{#if focus.profile?.buffers?.length && panes.showsHost}
  <button onclick={() => (session.dialog = 'buffers')}>
    {focus.profile.survey?.language === 'cuda' ? 'Device memory' : 'Buffers'}
  </button>
{/if}
{#if focus.profile?.textures?.length && panes.showsHost}
  <button onclick={() => (session.dialog = 'textures')}>Textures</button>
{/if}
<div role="group" aria-label="Panes">
  {#each panes.available as id (id)}
    {const shown = $derived(panes.shown.includes(id))}
    <button class={['quiet toggle', { extra: shown }]} aria-pressed={shown} onclick={() => panes.toggle(id)}>
      {LABELS[id]}
    </button>
  {/each}
  {#if !panes.hasTimeline}
    <button class="quiet toggle" aria-pressed="false" onclick={() => panes.showTimeline()}> Timeline </button>
  {/if}
</div>
{#if focus.presentable}
  <IconButton icon="present" label="Present" shortcut="P" onclick={() => (focus.presenting = true)} />
{/if}

<style>
  div {
    display: flex;
    gap: 2px;
  }
  button {
    padding: 0 7px;
  }
</style>
