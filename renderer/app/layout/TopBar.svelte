<!-- The next run's shape, and beside it the outcome of the one on screen. -->
<script lang="ts">
  import LaunchFields from '../parameters/LaunchFields.svelte';
  import { getSession } from '../state/session.svelte';
  import Summary from '../summary/Summary.svelte';
  import Icon from '../ui/Icon.svelte';

  const { viewer, focus, panes } = getSession();
</script>

<div class="bar" data-folded={!panes.showsMore || undefined}>
  <section aria-label="Launch">
    <LaunchFields />
    <button
      class="quiet toggle"
      title="Data, ways of measuring, studies and earlier runs"
      aria-expanded={panes.showsMore}
      onclick={() => panes.toggleOpen('more')}
    >
      More<Icon name={panes.showsMore ? 'up' : 'down'} size={14} />
    </button>
    {#if !focus.profile}<h1 class="visually-hidden">Gridfold</h1>{/if}
  </section>
  {#if viewer.entry && focus.profile}<Summary entry={viewer.entry} profile={focus.profile} />{/if}
</div>

<style>
  .bar {
    display: flow-root;
    flex: none;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  section {
    display: flex;
    align-items: center;
    gap: 4px 12px;
    float: left;
    min-height: 38px;
    padding: 0 6px 0 12px;
  }
  button {
    gap: 2px;
  }
</style>
