<script lang="ts">
  import { getSession } from '../state/session.svelte';
  import H100Link from '../summary/H100Link.svelte';
  import Banner from '../ui/Banner.svelte';

  const { notices, viewer, panes } = getSession();
  /** The software adapter's notice would be untrue of figures that were recorded elsewhere. */
  const fromElsewhere = $derived((viewer.entry?.document.origin ?? 'run') !== 'run');
  /** The toolbar and the summary say it in a few words. */
  const isSaid = $derived(!panes.showsMore);
  const shown = $derived(
    notices.all.filter(({ id }) => !((fromElsewhere || isSaid) && id === 'software-adapter')),
  );
</script>

{#each shown as { id, level, message, action } (id)}
  <Banner {level} ondismiss={() => notices.dismiss(id)}>
    {message}
    {#if id === 'software-adapter'}<H100Link />{/if}
    {#if action}<button class="link" onclick={action.run}>{action.label}</button>{/if}
  </Banner>
{/each}
