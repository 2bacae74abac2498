<!-- An exercise's task and hints, and the verdict on the last run of its text. -->
<script lang="ts">
  import { EXERCISES } from '../../../core/cuda/exercises';
  import { judgeExercise, type Exercise } from '../../../core/profile/exercise';
  import { getSession } from '../state/session.svelte';
  import Icon from '../ui/Icon.svelte';

  let { exercise }: { exercise: Exercise } = $props();
  const { setup, viewer, runner, examples, preferences } = getSession();

  const { label } = $derived(exercise);
  const index = $derived(EXERCISES.findIndex((each) => each.label === label));
  const next = $derived(index < 0 ? undefined : EXERCISES[index + 1]);
  const solved = $derived(preferences.settings.solved ?? []);
  /** How many hints are shown. It starts again with each exercise. */
  let opened = $derived((void label, 0));
  const verdict = $derived.by(() => {
    const { entry } = viewer;
    const isOfThisText = entry?.provenance.run?.request.target.source?.code === setup.editing?.code;
    return entry?.profile && isOfThisText && !runner.growing
      ? judgeExercise(exercise, entry.profile)
      : undefined;
  });

  $effect(() => {
    if (verdict?.solved && !solved.includes(label)) preferences.update({ solved: [...solved, label] });
  });
</script>

<section aria-label="Exercise" class={{ solved: verdict?.solved }}>
  <h2>
    {label}
    <span class="muted">
      {#if solved.includes(label)}<span class="good" title="You have solved it">✓</span>{/if}
      {#if index >= 0}{index + 1} of {EXERCISES.length}{/if}
    </span>
  </h2>
  <p>{exercise.task}</p>
  {#each exercise.hints.slice(0, opened) as hint, at (at)}<p><strong>Hint {at + 1}.</strong> {hint}</p>{/each}
  <p role="status" class={['verdict', verdict ? (verdict.solved ? 'good' : 'warning') : 'muted']}>
    {#if verdict?.solved}<Icon name="check" size={14} />{/if}
    {verdict?.message ?? (runner.growing ? 'Running…' : 'Press Run to have it judged.')}
  </p>
  {#if verdict?.solved}
    {#if next}
      <button class="primary" onclick={() => examples.open(`exercise:${next.id}`)}>Next exercise</button>
    {/if}
  {:else if opened < exercise.hints.length}
    <button onclick={() => opened++}>Show hint {opened + 1} of {exercise.hints.length}</button>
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
