<!-- The values and buffers that a WGSL kernel or a CUDA function takes, and what is expected of them. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { Scope } from '../../../core/options';
  import type { DataFile, FileName, KernelOptions } from '../../../core/profile/request';
  import { DEFAULT_TOLERANCE } from '../../../core/workloads/custom/inspect';
  import type { Draft } from '../state/draft.svelte';
  import Field from '../ui/Field.svelte';
  import BufferFields from './BufferFields.svelte';
  import { explainValue } from './explain';
  import ExpressionField from './ExpressionField.svelte';
  import { named, withNamed, type FormBuffer, type Settable } from './form';

  interface Props {
    draft: Draft;
    settables: Settable[];
    buffers: FormBuffer[];
    /** What holds where a field is empty. */
    commented: KernelOptions<FileName>;
    scope: Scope;
    pickFile: () => Promise<DataFile | undefined>;
    /** Enter was pressed in a field. */
    onRun: () => void;
    /** The fields of the launch come first, and the others after the buffers. */
    launch: Snippet;
    children: Snippet;
  }

  /** The letters that fit the other fields' labels. */
  const SHORT_LABEL = 7;

  let { draft, settables, buffers, commented, scope, pickFile, onRun, launch, children }: Props = $props();
  const { options } = $derived(draft);

  function change(changes: KernelOptions): void {
    draft.options = { ...options, ...changes };
  }

  function runOnEnter(form: HTMLElement): void {
    form.onkeydown = ({ key, target, ctrlKey, metaKey }) => {
      if (key === 'Enter' && target instanceof HTMLInputElement && !ctrlKey && !metaKey) onRun();
    };
  }
</script>

<div class="form" {@attach runOnEnter}>
  {@render launch()}
  {#if settables.length > 0}
    {const wide = $derived(settables.some(({ name }) => name.length > SHORT_LABEL))}
    <fieldset class={{ wide }} aria-label={draft.language === 'cuda' ? 'Values' : 'Overrides and fields'}>
      {#each settables as { name, type, fallback } (name)}
        <ExpressionField
          label={name}
          value={named(options.set, name)?.value}
          fallback={named(commented.set, name)?.value ?? fallback}
          title={type}
          explain={(text) => explainValue(text, scope)}
          onchange={(value) =>
            change({ set: withNamed(options.set, name, value ? { name, value } : undefined) })}
        />
      {/each}
    </fieldset>
  {/if}
  {#each buffers as binding (binding.name)}
    {const { name } = $derived(binding)}
    <BufferFields
      {binding}
      option={named(options.buffers, name)}
      commented={named(commented.buffers, name)}
      expected={named(options.expect, name)?.file}
      {scope}
      {pickFile}
      onchange={(option) => change({ buffers: withNamed(options.buffers, name, option) })}
      onexpect={(file) => change({ expect: withNamed(options.expect, name, file && { name, file }) })}
    />
  {/each}
  {@render children()}
  {#if options.expect?.length || options.against || commented.reference}
    <Field label="Tolerance">
      {#snippet children(control)}
        <input
          {...control}
          type="number"
          min="0"
          step="any"
          title="The relative error allowed for floats"
          placeholder={String(commented.tolerance ?? DEFAULT_TOLERANCE)}
          bind:value={() => options.tolerance, (value) => change({ tolerance: value ?? undefined })}
        />
      {/snippet}
    </Field>
  {/if}
</div>

<style>
  .form,
  .form :global(fieldset) {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 5px;
  }
  .form :global(fieldset) {
    min-width: 0;
    margin: 2px 0 0;
    padding: 7px 0 0;
    border: 0;
    border-top: 1px solid var(--gridline);
  }
  .wide {
    --label-width: 45%;
  }
</style>
