<script lang="ts">
  import Icon from './Icon.svelte';
  import type { IconName } from './icons';

  interface Props {
    icon: IconName;
    /** The accessible name and the tooltip. */
    label: string;
    /** A key to mention in the tooltip. */
    shortcut?: string;
    /** Makes it a toggle. */
    pressed?: boolean;
    disabled?: boolean;
    onclick: () => void;
  }

  let { icon, label, shortcut, pressed, disabled, onclick }: Props = $props();
</script>

<button
  type="button"
  class="quiet"
  aria-label={label}
  aria-pressed={pressed}
  title={shortcut ? `${label} (${shortcut})` : label}
  {disabled}
  onclick={() => onclick()}
>
  <Icon name={icon} />
</button>

<style>
  button {
    width: 24px;
    min-height: 24px;
    padding: 0;
    color: var(--muted);
  }
  button:hover:enabled {
    color: var(--text);
  }
  button[aria-pressed='true']:enabled {
    background: var(--tint);
    color: var(--accent);
  }
</style>
