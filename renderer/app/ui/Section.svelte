<!-- A part of the sidebar, which folds away. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';

  interface Props {
    title: string;
    /** Shown after the title. */
    remark?: string;
    tone?: 'bad';
    children: Snippet;
  }

  let { title, remark, tone, children }: Props = $props();
  let open = $state(true);
</script>

<section aria-label={title}>
  <details bind:open>
    <summary>
      <h2 class={tone}>{title}</h2>
      <span class="muted small ellipsis">{remark}</span>
      <span class="muted fold"><Icon name={open ? 'down' : 'next'} size={14} /></span>
    </summary>
    <div>{@render children()}</div>
  </details>
</section>

<style>
  section {
    border-bottom: 1px solid var(--gridline);
  }
  section:last-child {
    border-bottom: 0;
  }
  summary {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 7px 10px;
    user-select: none;
  }
  h2 {
    white-space: nowrap;
  }
  .fold {
    display: flex;
    align-self: center;
    margin-left: auto;
  }
  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
    padding: 0 10px 10px;
    font-size: 12px;
  }
</style>
