<script lang="ts">
  import { RUN_CLOCKS } from '../../../core/profile/request';
  import { getSession } from '../state/session.svelte';
  import Field from '../ui/Field.svelte';
  import Section from '../ui/Section.svelte';
  import CudaFields from './CudaFields.svelte';
  import DataFields from './DataFields.svelte';
  import TextField from './TextField.svelte';

  const session = getSession();
  const { setup, files, viewer } = session;
</script>

{#snippet measuring()}
  <Field label="Clock">
    {#snippet children(control)}
      <select {...control} bind:value={setup.fields.clock} title="How each block is timed">
        <option value="best">Best that works</option>
        {#each RUN_CLOCKS as clock (clock)}<option value={clock}>{clock}</option>{/each}
      </select>
    {/snippet}
  </Field>
  <Field label="Cache">
    {#snippet children(control)}
      <select {...control} bind:value={setup.fields.cache} title="Cold clears the cache before each sample">
        <option value="warm">Warm</option>
        <option value="cold">Cold</option>
      </select>
    {/snippet}
  </Field>
  <TextField name="samples" label="Samples" placeholder="until settled" />
  <TextField name="batch" label="Batch" placeholder="as needed" title="Launches in each timed sample" />
{/snippet}

<Section
  title="Parameters"
  remark={viewer.entry && !viewer.entry.provenance.run ? 'of the next run' : undefined}
>
  {#if setup.variant}<p class="muted small about">{setup.variant.description}</p>{/if}
  {#if setup.replay}
    <p class="muted small about">
      {setup.editing
        ? `Run puts this text in the place of launch ${setup.replay.launch ?? 0}’s shader, on that launch’s own data.`
        : 'Run replays the program on this device, with its own data.'}
    </p>
  {/if}
  {#if setup.variant && !setup.editing}
    <Field
      label="Language"
      hint={setup.language === 'cuda' && !setup.inCuda
        ? 'Only the WGSL takes these settings, so that is run.'
        : undefined}
    >
      {#snippet children(control)}
        <select
          {...control}
          bind:value={setup.language}
          title="Ladders, sweeps and tunings always time the WGSL"
        >
          <option value="cuda">CUDA</option>
          <option value="wgsl">WGSL</option>
        </select>
      {/snippet}
    </Field>
  {/if}
  {#if setup.takes.includes('data')}<DataFields />{/if}
  {#if setup.takes.includes('precision')}
    <Field label="Precision">
      {#snippet children(control)}
        <select {...control} bind:value={setup.fields.precision}>
          <option value="f32">f32</option>
          <option value="extended">Extended</option>
        </select>
      {/snippet}
    </Field>
  {/if}
  {#if setup.editing?.language === 'cuda'}
    <CudaFields draft={setup.editing} />
  {:else if setup.editing?.hasKernelForm}
    {#await import('../kernel/KernelForm.svelte')}
      <div aria-busy="true"></div>
    {:then { default: KernelForm }}
      <KernelForm
        draft={setup.editing}
        n={setup.request?.n}
        pickFile={(kind) => files.pickData(kind)}
        onRun={() => session.runner.runForm()}
      />
    {/await}
  {/if}
  {#if setup.isProgram}
    <details>
      <summary class="muted">Measuring</summary>
      <div>{@render measuring()}</div>
    </details>
  {:else}
    {@render measuring()}
  {/if}
</Section>

<style>
  details div {
    --label-width: 64px;
    display: grid;
    gap: 5px;
    margin-top: 5px;
  }
  .about {
    margin-bottom: 3px;
  }
</style>
