<!-- What nvcc's command line and the program's own would hold. An empty field leaves it to the file's comments. -->
<script lang="ts">
  import { asTyped } from '../../../core/options';
  import { readComments } from '../kernel/form';
  import type { Draft } from '../state/draft.svelte';
  import { getSession } from '../state/session.svelte';
  import Field from '../ui/Field.svelte';
  import TextField from './TextField.svelte';

  let { draft }: { draft: Draft } = $props();
  const { setup } = getSession();
  const commented = $derived(readComments(draft.code, 'cuda').options.cuda);
  const usualRand = $derived(commented?.rand ?? 'glibc');
</script>

<div>
  {#if draft.calls}
    {#await import('../kernel/CallForm.svelte') then { default: CallForm }}
      {#if draft.calls}<CallForm {draft} calls={draft.calls} />{/if}
    {/await}
  {:else}
    <TextField
      name="args"
      label="Arguments"
      placeholder={asTyped(commented?.args) || 'none'}
      title="For main’s argv, as typed in a shell"
    />
  {/if}
  <TextField
    name="defines"
    label="Defines"
    placeholder={asTyped(commented?.defines) || 'none'}
    title="As for -D: N=1024 USE_DOUBLE"
  />
  <Field label="rand()">
    {#snippet children(control)}
      <select
        {...control}
        title="Whose rand() and RAND_MAX the program gets"
        bind:value={
          () => setup.fields.rand || usualRand, (rand) => (setup.fields.rand = rand === usualRand ? '' : rand)
        }
      >
        <option value="glibc">glibc (Linux)</option>
        <option value="msvc">MSVC (Windows)</option>
      </select>
    {/snippet}
  </Field>
</div>

<style>
  div {
    --label-width: 64px;
    display: contents;
  }
</style>
