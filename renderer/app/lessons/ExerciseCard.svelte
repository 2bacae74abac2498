<!-- An exercise's task, and the verdict on the last run of its text. -->
<script lang="ts">
  import { EXERCISES, judgeExercise, type Exercise } from '../../../core/cuda/exercises';
  import { getSession } from '../state/session.svelte';
  import Icon from '../ui/Icon.svelte';

  let { exercise }: { exercise: Exercise } = $props();
  const { setup, viewer, runner, examples } = getSession();

  const index = $derived(EXERCISES.indexOf(exercise));
  const next = $derived(EXERCISES[index + 1]);
  const verdict = $derived.by(() => {
    const { entry } = viewer;
    const isOfThisText = entry?.provenance.run?.request.target.source?.code === setup.editing?.code;
    return entry?.profile && isOfThisText && !runner.growing
      ? judgeExercise(exercise, entry.profile)
      : undefined;
  });
</script>

<section aria-label="Exercise" class={{ solved: verdict?.solved }}>
  <h2>{exercise.label} <span class="muted">{index + 1} of {EXERCISES.length}</span></h2>
  <p>{exercise.task}</p>
  <p role="status" class={['verdict', verdict ? (verdict.solved ? 'good' : 'warning') : 'muted']}>
    {#if verdict?.solved}<Icon name="check" size={14} />{/if}
    {verdict?.message ?? (runner.growing ? 'Running…' : 'Press Run to have it judged.')}
  </p>
  {#if verdict?.solved && next}
    <button class="primary" onclick={() => examples.openExercise(next)}>Next exercise</button>
  {/if}
</section>

<style>
  section {
    display: grid;
    gap: 5px;
    padding: 8px 10px;
    border-bottom: 1px solid var(--gridline);
    background: var(--tint);
    font-size: 12px;
  }
  .solved {
    background: color-mix(in srgb, var(--good) 10%, var(--surface));
  }
  h2 {
    display: flex;
    justify-content: space-between;
    gap: 8px;
  }
  h2 span {
    font-weight: 400;
    white-space: nowrap;
  }
  .verdict {
    display: flex;
    gap: 5px;
    font-weight: 600;
  }
</style>
