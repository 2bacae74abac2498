<!-- The launch of a user's kernel. An empty field leaves the value to the kernel's comments, or to its default. -->
<script lang="ts">
  import type { DataFile, KernelOptions } from '../../../core/profile/request';
  import type { Draft } from '../state/draft.svelte';
  import ArgumentFields from './ArgumentFields.svelte';
  import { explainBlocks, explainBytes, scopeOf } from './explain';
  import ExpressionField from './ExpressionField.svelte';
  import { named, readKernel, withNamed, type ReflectedKernel } from './form';
  import PassFields from './PassFields.svelte';
  import TextureFields from './TextureFields.svelte';

  interface Props {
    draft: Draft;
    /** The size, where the user has typed one. */
    n?: number;
    pickFile: (kind?: 'picture') => Promise<DataFile | undefined>;
    /** Enter was pressed in a field. */
    onRun: () => void;
  }

  let { draft, n, pickFile, onRun }: Props = $props();

  // While an edit leaves the text unreadable, the form stays as it was.
  let lastRead: { draft: Draft; kernel?: ReflectedKernel } | undefined;
  const kernel = $derived.by(() => {
    lastRead = {
      draft,
      kernel: readKernel(draft.code) ?? (lastRead?.draft === draft ? lastRead.kernel : undefined),
    };
    return lastRead.kernel;
  });
  const { options } = $derived(draft);
  const scope = $derived(kernel ? scopeOf(kernel, options, n) : {});

  function change(changes: KernelOptions): void {
    draft.options = { ...options, ...changes };
  }
</script>

{#if !kernel?.shader.entries.length}
  <p class="muted small">The form appears once the kernel has no errors, and has a compute entry point.</p>
{:else}
  {const commented = $derived(kernel.comments.kernel)}
  {const entries = $derived(kernel.shader.entries.map(({ name }) => name))}
  <ArgumentFields
    {draft}
    settables={kernel.settables}
    buffers={kernel.buffers}
    {commented}
    {scope}
    {pickFile}
    {onRun}
  >
    {#snippet launch()}
      {#if entries.length > 1}
        {const own = $derived(options.passes?.filter(({ entry }) => entries.includes(entry)))}
        <PassFields
          {entries}
          passes={own?.length ? own : (commented.passes ?? [])}
          {scope}
          onchange={(passes) => change({ passes })}
        />
      {:else}
        <ExpressionField
          label="Blocks"
          value={options.blocks}
          fallback={commented.blocks ?? commented.passes?.map(({ blocks }) => blocks).join(', ')}
          title="64, 8x8 or ceil(n/256)"
          explain={(text) => explainBlocks(text, scope)}
          onchange={(blocks) => change({ blocks })}
        />
      {/if}
    {/snippet}
    {#each kernel.textures as texture (texture.name)}
      {const { name } = $derived(texture)}
      <TextureFields
        {texture}
        option={named(options.textures, name)}
        commented={named(commented.textures, name)}
        {scope}
        pickFile={() => pickFile('picture')}
        onchange={(option) => change({ textures: withNamed(options.textures, name, option) })}
      />
    {/each}
    <fieldset aria-label="Check and bandwidth">
      <ExpressionField
        label="Bytes"
        value={options.bytes}
        fallback={commented.bytes ?? 'those touched'}
        title="The bytes that one launch moves, for GB/s"
        explain={(text) => explainBytes(text, scope)}
        onchange={(bytes) => change({ bytes })}
      />
    </fieldset>
  </ArgumentFields>
{/if}
