<script lang="ts">
  import { getSession } from '../state/session.svelte';
  import Field from '../ui/Field.svelte';
  import type { Fields } from './fields';
  import TextField from './TextField.svelte';

  const { setup, files } = getSession();

  const SOURCES: Record<Fields['data'], string> = {
    msvc: 'Digits (Windows)',
    glibc: 'Digits (Linux)',
    'full-range': 'Any 32-bit int',
    values: 'Typed values',
    file: 'A file',
  };

  async function pick(): Promise<void> {
    const file = await files.pickData();
    if (file) setup.useData(file);
  }
</script>

<Field label="Data">
  {#snippet children(control)}
    <select
      {...control}
      bind:value={setup.fields.data}
      title="Digits are rand() % 10, as each system’s C library gives it"
    >
      {#each Object.entries(SOURCES) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  {/snippet}
</Field>
{#if setup.fields.data === 'values'}
  <TextField name="values" label="Values" />
{:else if setup.fields.data === 'file'}
  <Field label="File" error={setup.errors.data}>
    {#snippet children(control)}
      <button {...control} title={setup.dataFile?.name} onclick={pick}>
        <span class="ellipsis">{setup.dataFile?.name ?? 'Choose…'}</span>
      </button>
    {/snippet}
  </Field>
  <TextField name="column" label="Column" placeholder="the only one" />
{/if}
