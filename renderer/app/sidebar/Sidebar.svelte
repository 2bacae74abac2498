<script lang="ts">
  import { errorsOf } from '../../../core/profile/findings';
  import { launchesOf } from '../../../core/profile/survey';
  import Parameters from '../parameters/Parameters.svelte';
  import { showsProgram } from '../program/launches.svelte';
  import { getSession } from '../state/session.svelte';
  import StudyButtons from '../study/StudyButtons.svelte';
  import Section from '../ui/Section.svelte';
  import EarlierRuns from './EarlierRuns.svelte';
  import Findings from './Findings.svelte';

  const { setup, focus, viewer, panes } = getSession();
  const { profile } = $derived(focus);
  const exercise = $derived(setup.editing?.exercise);
  const hasErrors = $derived(!!profile && errorsOf(profile).length > 0);
  /** With no launch profiled, the table has the place of the views. */
  const hasKernels = $derived(
    !!profile?.passes.length && showsProgram(profile) && launchesOf(profile.survey!).length > 1,
  );

  function showErrorsFirst(results: HTMLElement): void {
    if (hasErrors && viewer.entry) results.scrollTop = 0;
  }
</script>

<aside aria-label="Sidebar">
  {#if exercise}
    {#await import('../lessons/ExerciseCard.svelte') then { default: ExerciseCard }}
      {#if exercise}<ExerciseCard {exercise} />{/if}
    {/await}
  {/if}
  {#if panes.showsForm}
    <div>
      <Parameters />
    </div>
  {/if}
  {#if (panes.showsMore || (panes.showsForm && setup.isProgram)) && !setup.replay}<StudyButtons />{/if}
  <div
    hidden={!panes.showsMore && !panes.showsFindings}
    class={['results', { tall: hasErrors || hasKernels, ruled: !!setup.replay }]}
    {@attach showErrorsFirst}
  >
    {#if profile && panes.showsFindings}
      <Findings {profile} kind="error" />
      <Findings {profile} kind="advice" {hasKernels} />
    {/if}
    {#if hasKernels && panes.showsMore}
      {#await import('../program/KernelTotals.svelte') then { default: KernelTotals }}
        <Section title="Kernels" remark="by total time">
          {#if profile?.survey}<KernelTotals {profile} rows={6} />{/if}
        </Section>
      {/await}
    {/if}
    {#if panes.showsMore}<EarlierRuns />{/if}
  </div>
</aside>

<style>
  aside {
    --control-height: 24px;
    --label-width: 60px;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  div {
    position: relative;
    min-height: 32px;
    overflow: hidden auto;
  }
  /* However long the form, the findings stay in sight. */
  .results {
    flex: 1 0 28%;
  }
  .tall {
    flex-basis: 50%;
  }
  .ruled {
    border-top: 1px solid var(--gridline);
  }
</style>
