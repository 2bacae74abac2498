<script lang="ts">
  import type { Snippet } from 'svelte';
  import { getSession } from '../state/session.svelte';
  import IconButton from './IconButton.svelte';

  interface Props {
    /** The heading, and the region's accessible name. */
    title: string;
    /** A quiet remark after the title, such as the selected block. */
    subtitle?: string;
    toolbar?: Snippet;
    /** Controls that wait behind a button, as does anything in the pane with the class `extra`. */
    more?: Snippet;
    footer?: Snippet;
    /** Laid out in a positioned flex column that takes the remaining height and clips. */
    children: Snippet;
  }

  let { title, subtitle, toolbar, more, footer, children }: Props = $props();
  const { panes } = getSession();
  const folded = $derived(!!more && !panes.isOpen(title));
  let filled = $state(false);

  function restoreOnEscape(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.defaultPrevented) return;
    if (!document.querySelector('dialog[open]')) filled = false;
  }
</script>

<svelte:window onkeydown={restoreOnEscape} />

<section class="pane" aria-label={title} data-folded={folded || undefined} data-filled={filled || undefined}>
  <header class={{ two: more && (!folded || filled) }}>
    <div class="heading">
      <h2>{title}</h2>
      {#if subtitle}<span class="muted ellipsis" title={subtitle}>{subtitle}</span>{/if}
    </div>
    {#if toolbar || (more && !folded)}
      <div class="tools">
        {@render toolbar?.()}
        {#if !folded}{@render more?.()}{/if}
      </div>
    {/if}
    <div class="corner">
      <span class={{ extra: !filled }} data-fill>
        <IconButton
          icon={filled ? 'shrink' : 'expand'}
          label={filled ? 'Restore the panes' : `Fill the window with ${title}`}
          shortcut="F"
          onclick={() => (filled = !filled)}
        />
      </span>
      {#if more}
        <IconButton
          icon="more"
          label="More controls for {title}"
          pressed={!folded}
          onclick={() => panes.toggleOpen(title)}
        />
      {/if}
    </div>
  </header>
  <div class="body">{@render children()}</div>
  {#if footer}<footer>{@render footer()}</footer>{/if}
</section>

<style>
  .pane {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    height: 100%;
    min-height: 0;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  .pane[data-filled] {
    position: fixed;
    z-index: 20;
    inset: 0;
    border: 0;
    border-radius: 0;
    font-size: 16px;
    visibility: visible;
  }
  header,
  footer,
  .tools {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 3px 6px;
  }
  header {
    position: relative;
    min-height: 33px;
    padding: 4px 32px 4px 10px;
    border-bottom: 1px solid var(--gridline);
  }
  .heading {
    display: flex;
    flex: 1 1 56px;
    align-items: baseline;
    gap: 8px;
    min-width: 0;
    line-height: 24px;
  }
  h2 {
    white-space: nowrap;
  }
  .tools {
    --control-height: 24px;
    font-size: 12px;
  }
  .two {
    padding-right: 56px;
  }
  .corner span {
    display: contents;
  }
  .corner {
    position: absolute;
    top: 4px;
    right: 4px;
    display: flex;
  }
  .body {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden;
  }
  footer {
    padding: 4px 8px;
    border-top: 1px solid var(--gridline);
  }
</style>
