<!-- The draft in its editor, or else the source of the profile on screen. A program's other texts are a click away. -->
<script lang="ts">
  import { variantInCuda } from '../../engine/cuda-variants';
  import type { Profile } from '../../../core/profile/profile';
  import type { RunParameters } from '../../../core/profile/request';
  import type { Source } from '../../../core/profile/source';
  import { getSession } from '../state/session.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Pane from '../ui/Pane.svelte';
  import Lazy from './Lazy.svelte';
  import { PANELS } from './panels';

  const { setup, focus, editor, runner, viewer } = getSession();
  const { profile } = $derived(focus);
  const draft = $derived(setup.editing);
  const main = $derived(draft?.source ?? profile?.source);
  const title = $derived(draft ? 'Editor' : 'Source');

  /** The WGSL that the profiled launch's kernel was lowered to. */
  function generatedFor({ survey, launch = 0, passes }: Profile): Source | undefined {
    const program = survey?.language === 'cuda' && passes.length > 0 ? survey.program : undefined;
    const command = program?.commands.filter((each) => each.kind === 'launch')[launch];
    const kernel = command && program!.kernels[command.kernel]!;
    return kernel && { name: `${kernel.entry}.wgsl`, code: program!.modules[kernel.module]!.code };
  }

  /** The program on screen is the one that this text belongs to. */
  const related = $derived(
    profile?.survey?.language === 'cuda' &&
      (!draft || profile.parameters?.source?.name === draft.name || profile.source?.name === draft.name),
  );
  const generated = $derived(related ? generatedFor(profile!) : undefined);
  const others = $derived(
    related ? (profile!.survey!.sources ?? []).filter(({ name }) => name !== main?.name) : [],
  );
  let otherName = $derived<string | undefined>(void main?.name);
  let tabulated = $state(false);
  const other = $derived([...others, generated].find((source) => source && source.name === otherName));
  /** The parameters of a built-in kernel that was run in WGSL, and could be in CUDA. */
  const portable = $derived.by(() => {
    const parameters = draft ? undefined : profile?.parameters;
    return parameters && variantInCuda(parameters) && parameters;
  });

  function runInCuda(parameters: RunParameters): void {
    setup.load(parameters, 'cuda');
    void runner.runForm();
  }

  async function editCopy(): Promise<void> {
    const kernel = viewer.entry!.provenance.builtIn && profile!.passes[0]?.name;
    await editor.copy(viewer.entry!);
    if (kernel && setup.editing?.language === 'cuda') setup.editing.kernelToProfile = kernel;
  }

  const subtitle = $derived.by(() => {
    // The list of files names it already.
    if (others.length > 0 && other !== generated) return draft?.unsaved ? 'unsaved' : undefined;
    if (other) return other === generated ? 'generated from the kernel' : other.name;
    return `${draft?.unsaved ? 'unsaved · ' : ''}${main?.name ?? ''}`;
  });
</script>

{#snippet extras()}
  {#if others.length > 0}
    <select
      aria-label="File"
      bind:value={() => (other === generated ? undefined : otherName), (name) => (otherName = name)}
    >
      <option value={undefined}>{main?.name}</option>
      {#each others as { name } (name)}<option>{name}</option>{/each}
    </select>
  {/if}
  {#if generated}
    <button
      class="quiet toggle"
      title="The WGSL that this kernel was lowered to"
      aria-pressed={other === generated}
      onclick={() => (otherName = other === generated ? undefined : generated.name)}
    >
      WGSL
    </button>
  {/if}
  {#if profile?.counts}
    <IconButton
      icon="table"
      label="Figures by line"
      pressed={tabulated}
      onclick={() => (tabulated = !tabulated)}
    />
  {/if}
{/snippet}

<Lazy {title} module={PANELS.source()}>
  {#snippet children(SourcePanel)}
    <Pane {title} {subtitle} more={draft ? undefined : extras}>
      {#snippet toolbar()}
        {#if draft}
          {const noun = $derived(draft.language === 'cuda' ? 'program' : 'kernel')}
          {@render extras()}
          <IconButton
            icon="save"
            label="Save the {noun}"
            shortcut="Ctrl+Shift+S"
            onclick={() => editor.save()}
          />
          <IconButton icon="close" label="Close the {noun}" onclick={() => editor.close()} />
        {:else}
          {#if portable}
            <button
              class="quiet toggle"
              title="Run the same kernel in CUDA, on the same data"
              onclick={() => runInCuda(portable)}
            >
              CUDA
            </button>
          {/if}
          <IconButton icon="edit" label="Edit a copy" onclick={editCopy} />
        {/if}
      {/snippet}
      <!-- It is hidden and not removed, which would lose the editor's Undo. -->
      <div hidden={!!other}>
        <SourcePanel
          source={main}
          {draft}
          {tabulated}
          onRun={() => runner.runForm()}
          onSave={() => editor.save()}
        />
      </div>
      {#if other}<SourcePanel source={other} {tabulated} onRun={() => runner.runForm()} />{/if}
    </Pane>
  {/snippet}
</Lazy>

<style>
  div:not([hidden]) {
    display: contents;
  }
  select {
    max-width: 110px;
  }
</style>
