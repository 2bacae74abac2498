<!-- A modal dialog, open for as long as it is mounted. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import IconButton from './IconButton.svelte';

  interface Props {
    title: string;
    width?: number;
    onclose: () => void;
    /** Buttons, set to the right. */
    footer?: Snippet;
    children: Snippet;
  }

  let { title, width = 480, onclose, footer, children }: Props = $props();

  function show(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    return () => {
      dialog.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }

  /** The `close` event would come a frame late, and could close the dialog that has replaced this one. */
  function cancel(event: Event): void {
    if (event.target === event.currentTarget) onclose();
  }
</script>

<dialog {@attach show} aria-label={title} style:width="{width}px" oncancel={cancel}>
  <h2>{title}</h2>
  <div class="body">{@render children()}</div>
  {#if footer}<div class="buttons">{@render footer()}</div>{/if}
  <div class="close"><IconButton icon="close" label="Close" shortcut="Esc" onclick={onclose} /></div>
</dialog>

<style>
  dialog {
    max-width: calc(100vw - 48px);
    max-height: calc(100vh - 48px);
    padding: 0;
    border: 1px solid var(--border);
    border-radius: 10px;
    background: var(--surface);
    box-shadow: var(--shadow);
    color: inherit;
    font-size: 13px;
  }
  dialog[open] {
    display: flex;
    flex-direction: column;
  }
  dialog::backdrop {
    background: rgb(8 11 16 / 45%);
  }
  h2 {
    padding: 14px 48px 8px 18px;
    font-size: 15px;
  }
  .body {
    min-height: 0;
    padding: 4px 18px 18px;
    overflow: auto;
  }
  .buttons {
    display: flex;
    align-items: center;
    justify-content: flex-end;
    gap: 8px;
    padding: 10px 18px;
    border-top: 1px solid var(--gridline);
  }
  .close {
    position: absolute;
    top: 12px;
    right: 12px;
  }
</style>
