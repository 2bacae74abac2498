<!-- One buffer's length and starting contents, and what it should hold after the run. -->
<script lang="ts">
  import type { Scope } from '../../../core/options';
  import {
    TENSOR_TYPES,
    type BufferOption,
    type DataFile,
    type FileName,
    type TensorType,
  } from '../../../core/profile/request';
  import { runtimeArrayOf } from '../../../core/wgsl/types';
  import type { FormBuffer } from './form';
  import Field from '../ui/Field.svelte';
  import { explainLength } from './explain';
  import ExpressionField from './ExpressionField.svelte';
  import FileField from './FileField.svelte';
  import FillFields, { type Filling } from './FillFields.svelte';

  interface Props {
    binding: FormBuffer;
    option: BufferOption | undefined;
    /** What holds where nothing is typed: the kernel's comments, or a call's small size. */
    commented: BufferOption<FileName> | undefined;
    expected: DataFile | undefined;
    scope: Scope;
    pickFile: () => Promise<DataFile | undefined>;
    onchange: (option: BufferOption | undefined) => void;
    onexpect: (file: DataFile | undefined) => void;
  }

  let { binding, option, commented, expected, scope, pickFile, onchange, onexpect }: Props = $props();

  const { name } = $derived(binding);
  const fallback = $derived(commented && 'count' in commented ? commented : undefined);
  const filled = $derived(option && 'count' in option ? option : undefined);
  const filling = $derived<Filling>({
    fill: (filled ?? fallback)?.fill ?? 'zeros',
    range: (filled ?? fallback)?.range,
  });
  const tensorType = $derived((filled ?? fallback)?.type);

  function setFilled(count: string, { fill, range }: Filling, type = tensorType): void {
    const isUsual =
      !count &&
      type === fallback?.type &&
      fill === (fallback?.fill ?? 'zeros') &&
      String(range) === String(fallback?.range);
    onchange(isUsual ? undefined : { name, count, fill, range, type });
  }
</script>

<fieldset aria-label="Buffer {name}">
  <p class="ellipsis" title="{name}: {binding.typeText}">
    <strong>{name}</strong> <code class="muted">{binding.typeText}</code>
  </p>
  {#if option && 'file' in option}
    <FileField
      label="Contents"
      file={option.file}
      {pickFile}
      onchange={(file) => onchange(file && { name, file })}
    />
  {:else}
    {#if runtimeArrayOf(binding.type)}
      <ExpressionField
        label={binding.isTensor ? 'Shape' : 'Length'}
        value={filled?.count || undefined}
        fallback={fallback?.count}
        title="Its elements: 1024, 2^20, n*n, or a shape such as 4x64"
        explain={(text) => explainLength(text, scope, binding.type)}
        onchange={(count = '') => setFilled(count, filling)}
      />
    {/if}
    {#if binding.isTensor}
      <Field label="Type">
        {#snippet children(control)}
          <select
            {...control}
            bind:value={
              () => tensorType ?? 'float32',
              (type: TensorType) => setFilled(filled?.count ?? '', filling, type)
            }
          >
            {#each TENSOR_TYPES as type (type)}<option>{type}</option>{/each}
          </select>
        {/snippet}
      </Field>
    {/if}
    <FillFields
      {filling}
      fileLabel="A file…"
      {pickFile}
      onfill={(chosen) => setFilled(filled?.count ?? '', chosen)}
      onfile={(file) => onchange({ name, file })}
    />
  {/if}
  {#if binding.writable}<FileField label="Expected" file={expected} {pickFile} onchange={onexpect} />{/if}
</fieldset>
