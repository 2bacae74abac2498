<script lang="ts">
  import { commandsOf } from '../state/commands.svelte';
  import { getSession } from '../state/session.svelte';

  const session = getSession();
  const commands = $derived(commandsOf(session));

  const STUDIES = [
    { id: 'ladder', label: 'Ladder', title: 'Run every optimisation step, from the plainest to the fastest' },
    { id: 'sweep', label: 'Sweep', title: 'Time a range of sizes, shapes, variants or macros' },
    { id: 'tune', label: 'Autotune', title: 'Find the best blocks × threads for this device' },
    { id: 'precision', label: 'Precision', title: 'Chart the error of pi against the number of terms' },
  ] as const;
  const offered = $derived(
    STUDIES.filter(({ id }) =>
      session.setup.isProgram ? id === 'sweep' : id !== 'precision' || session.setup.takes.includes(id),
    ),
  );
</script>

<div role="group" aria-label="Studies">
  {#each offered as { id, label, title } (id)}
    <button {title} disabled={commands[id].enabled === false} onclick={commands[id].run}>{label}</button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
    padding: 8px 10px;
    border-block: 1px solid var(--gridline);
    font-size: 12px;
  }
  button {
    flex: auto;
    padding-inline: 5px;
  }
</style>
