<!-- A button and not a stored switch, so that only a click ever starts a native program. -->
<script module lang="ts">
  import type { Toolkit } from '../../../core/native/job';

  let sought: Promise<Toolkit> | undefined;
  const toolkit = (): Promise<Toolkit> => (sought ??= window.gridfold.findNvcc());
</script>

<script lang="ts">
  import { getSession } from '../state/session.svelte';

  let { onclick = runForm, disabled = false }: { onclick?: () => void; disabled?: boolean } = $props();
  const { focus, runner, jobs, setup } = getSession();

  /** Times the launch on screen, if that came from the text in the editor. */
  function runForm(): void {
    const { source, launch } = focus.profile ?? {};
    void runner.runForm({ native: true, ...(source && setup.editing?.code === source.code && { launch }) });
  }
</script>

{#if setup.editing ? setup.editing.language === 'cuda' : !setup.replay && setup.inCuda}
  {#await toolkit() then found}
    {#if 'card' in found}
      <button
        title="Build it with {found.compiler}, and read the clocks of the {found.card}"
        disabled={disabled || jobs.busy}
        onclick={() => onclick()}
      >
        Time on NVIDIA
      </button>
    {/if}
  {/await}
{/if}
