<script lang="ts">
  import { getSession } from '../state/session.svelte';
  import Banner from '../ui/Banner.svelte';

  const { notices } = getSession();
</script>

{#each notices.all as { id, level, message, action } (id)}
  <Banner {level} ondismiss={() => notices.dismiss(id)}>
    {message}
    {#if action}<button class="link" onclick={action.run}>{action.label}</button>{/if}
  </Banner>
{/each}
