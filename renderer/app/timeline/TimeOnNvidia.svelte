<!-- A button and not a stored switch, so that only a click ever starts a native program. -->
<script module lang="ts">
  import type { Toolkit } from '../../../core/native/job';

  let toolkit: Promise<Toolkit> | undefined;
</script>

<script lang="ts">
  import { getSession } from '../state/session.svelte';

  const { focus, runner, jobs, setup } = getSession();
  /** The launch on screen, if it is of the text in the editor. */
  const picked = $derived(
    setup.editing?.code === focus.profile?.source?.code && { launch: focus.profile?.launch },
  );
</script>

{#if setup.editing ? setup.editing.language === 'cuda' : !setup.replay && setup.inCuda}
  {#await (toolkit ??= window.gridfold.findNvcc()) then found}
    {#if 'card' in found}
      <button
        title="Build it with {found.compiler}, and read the clocks of the {found.card}"
        disabled={jobs.busy}
        onclick={() => runner.runForm({ native: true, ...picked })}
      >
        Time on NVIDIA
      </button>
    {/if}
  {/await}
{/if}
