<!-- A data file of the user's, and its column. -->
<script lang="ts">
  import { isCuda, type DataFile } from '../../../core/profile/request';
  import Field from '../ui/Field.svelte';
  import IconButton from '../ui/IconButton.svelte';

  interface Props {
    label: string;
    file: DataFile | undefined;
    pickFile: () => Promise<DataFile | undefined>;
    onchange: (file: DataFile | undefined) => void;
  }

  let { label, file, pickFile, onchange }: Props = $props();

  async function pick(): Promise<void> {
    const picked = await pickFile();
    if (picked) onchange(picked);
  }
</script>

<Field {label}>
  {#snippet children(control)}
    <div>
      <button {...control} title={file?.name} onclick={pick}>
        <span class="ellipsis">{file?.name ?? 'Choose a file…'}</span>
      </button>
      {#if file}<IconButton
          icon="close"
          label="Forget {file.name}"
          onclick={() => onchange(undefined)}
        />{/if}
    </div>
  {/snippet}
</Field>
{#if file && !/\.(bin|raw|png)$/i.test(file.name) && !isCuda(file)}
  <Field label="Column">
    {#snippet children(control)}
      <input
        {...control}
        placeholder="the only one"
        value={file.column ?? ''}
        oninput={({ currentTarget }) => onchange({ ...file, column: currentTarget.value || undefined })}
      />
    {/snippet}
  </Field>
{/if}

<style>
  div {
    display: flex;
  }
  button {
    flex: 1;
  }
</style>
