<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';
  import IconButton from './IconButton.svelte';

  interface Props {
    level: 'info' | 'warning' | 'error';
    ondismiss: () => void;
    children: Snippet;
  }

  let { level, ondismiss, children }: Props = $props();
  const TONES = { info: 'var(--accent)', warning: 'var(--warning)', error: 'var(--bad)' };
</script>

<div role={level === 'error' ? 'alert' : 'status'} style:--tone={TONES[level]}>
  <span><Icon name={level === 'info' ? 'info' : 'warning'} /></span>
  <p>{@render children()}</p>
  <IconButton icon="close" label="Dismiss" onclick={ondismiss} />
</div>

<style>
  div {
    display: flex;
    flex: none;
    align-items: start;
    gap: 8px;
    padding: 1px 3px 1px 10px;
    border: 1px solid color-mix(in srgb, var(--tone) 35%, var(--surface));
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--tone) 7%, var(--surface));
    font-size: 12px;
  }
  span {
    display: flex;
    margin-top: 4px;
    color: var(--tone);
  }
  p {
    flex: 1;
    padding-block: 3.5px;
    overflow-wrap: anywhere;
    white-space: pre-line;
  }
</style>
