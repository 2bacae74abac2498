<script lang="ts">
  import { getSession } from '../state/session.svelte';

  const { files } = getSession();
  let over = $state(false);

  function hover(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    over = true;
  }

  function drop(event: DragEvent): void {
    over = false;
    const dropped = [...(event.dataTransfer?.files ?? [])];
    if (dropped.length === 0) return;
    // Otherwise the editor would also paste the file's text.
    event.preventDefault();
    event.stopPropagation();
    void files.open(window.gridfold.openDropped(...dropped));
  }
</script>

<svelte:window
  ondragover={hover}
  ondragleave={(event) => (over &&= !!event.relatedTarget)}
  ondropcapture={drop}
/>

{#if over}<div>Drop a CUDA program’s files, a .wgsl kernel, a profile, a trace or a file of numbers</div>{/if}

<style>
  div {
    position: fixed;
    z-index: 50;
    inset: 8px;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 10px;
    background: color-mix(in srgb, var(--tint) 90%, transparent);
    color: var(--accent);
    font-size: 18px;
    pointer-events: none;
  }
</style>
