<script lang="ts">
  import type { Notice } from '../state/notices.svelte';
  import { getSession } from '../state/session.svelte';
  import H100Link from '../summary/H100Link.svelte';
  import Banner from '../ui/Banner.svelte';

  const { notices, viewer, panes } = getSession();
  /** The software adapter's notice would be untrue of figures that were recorded elsewhere. */
  const fromElsewhere = $derived((viewer.entry?.document.origin ?? 'run') !== 'run');
  const shown = $derived(notices.all.filter((notice) => notice.id !== 'software-adapter' || isNews(notice)));

  /** The toolbar already says that there is no GPU, but not that one has failed. */
  function isNews({ message }: Notice): boolean {
    return !fromElsewhere && (panes.showsMore || !/^(No GPU was found|You chose)/.test(message));
  }
</script>

{#each shown as { id, level, message, action } (id)}
  <Banner {level} ondismiss={() => notices.dismiss(id)}>
    {message}
    {#if id === 'software-adapter'}<H100Link />{/if}
    {#if action}<button class="link" onclick={action.run}>{action.label}</button>{/if}
  </Banner>
{/each}
