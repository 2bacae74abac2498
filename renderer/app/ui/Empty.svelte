<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';

  interface Props {
    title: string;
    /** Why there is nothing to show, and the way out. */
    message?: string;
    state?: 'empty' | 'busy' | 'error';
    /** Buttons. */
    children?: Snippet;
  }

  let { title, message, state = 'empty', children }: Props = $props();
</script>

<div class="empty" role={state === 'error' ? 'alert' : 'status'}>
  {#if state === 'busy'}
    <svg width="34" height="22" viewBox="0 0 34 22" aria-hidden="true">
      <path d="M2 3h16M8 11h20M16 19h16" />
    </svg>
  {:else if state === 'error'}
    <span class="bad"><Icon name="warning" size={24} /></span>
  {/if}
  <strong>{title}</strong>
  {#if message}<p class="muted">{message}</p>{/if}
  {#if children}<div class="actions">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: safe center;
    gap: 4px;
    height: 100%;
    padding: 12px 20px;
    overflow: auto;
    text-align: center;
  }
  svg {
    flex: none;
    margin-bottom: 4px;
    stroke: var(--idle);
    stroke-width: 4;
    stroke-linecap: round;
  }
  strong {
    font-weight: 600;
  }
  p {
    max-width: 58ch;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
  .actions {
    display: flex;
    flex-wrap: wrap;
    justify-content: center;
    gap: 8px;
    margin-top: 8px;
  }
</style>
