<!-- A labelled row of a form, with its error or hint beneath. Spread the snippet's argument on the control. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    error?: string;
    hint?: string;
    children: Snippet<[{ id: string; 'aria-invalid': boolean; 'aria-describedby': string | undefined }]>;
  }

  let { label, error, hint, children }: Props = $props();
  const id = $props.id();
  const remark = $derived(error ?? hint);
</script>

<div class="field">
  <label for={id} class="muted">{label}</label>
  {@render children({ id, 'aria-invalid': !!error, 'aria-describedby': remark ? `${id}-remark` : undefined })}
  {#if remark}
    <p id="{id}-remark" class={['small', error ? 'bad' : 'muted']} role={error ? 'alert' : undefined}>
      {remark}
    </p>
  {/if}
</div>

<style>
  .field {
    display: grid;
    grid-template-columns: var(--label-width, 68px) minmax(0, 1fr);
    align-items: center;
    gap: 2px 8px;
  }
  label,
  p {
    overflow-wrap: anywhere;
  }
  p {
    grid-column: 2;
  }
  p.bad {
    grid-column: 1 / -1;
  }
</style>
