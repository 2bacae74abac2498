<script lang="ts">
  import { findings } from '../../../core/profile/findings';
  import { countOf } from '../../../core/profile/format';
  import type { Profile } from '../../../core/profile/profile';
  import { parametersOf } from '../../../core/profile/request';
  import { showsProgram } from '../program/launches.svelte';
  import type { HistoryEntry } from '../state/history.svelte';
  import { getSession } from '../state/session.svelte';
  import { isBuiltIn } from '../state/setup.svelte';
  import Icon from '../ui/Icon.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Brief from './Brief.svelte';
  import { launchText } from './describe';
  import Figures from './Figures.svelte';
  import H100Link from './H100Link.svelte';
  import PaneToggles from './PaneToggles.svelte';
  import Remarks from './Remarks.svelte';
  import UnitChoice from './UnitChoice.svelte';

  let { entry, profile }: { entry: HistoryEntry; profile: Profile } = $props();
  const { viewer, panes, setup, notices } = getSession();

  const { provenance } = $derived(entry);
  const parameters = $derived(
    provenance.builtIn ?? (provenance.run ? parametersOf(provenance.run.request) : profile.parameters),
  );
  const kernel = $derived(showsProgram(profile) && profile.passes.length === 1 && profile.passes[0]!.name);
  const about = $derived([kernel, launchText(profile), profile.device?.name].filter(Boolean).join(' · '));

  const tips = $derived(findings(profile).filter(({ kind }) => kind === 'advice').length);

  /** Marks a profile that was not just measured here. */
  const origin = $derived.by(() => {
    if (profile.origin !== 'run') return { recording: 'Recording', import: 'Imported' }[profile.origin];
    if (provenance.run) return undefined;
    if (provenance.unreplayed) return 'Not replayed';
    return (provenance.study ?? entry).provenance.recovered ? 'Recovered' : 'Saved';
  });
</script>

<section aria-label="Summary" class={{ pointed: panes.pointed === 'summary' }}>
  <div class="heading">
    {#if provenance.study}
      {const study = $derived(provenance.study)}
      <button class="back" title={study.document.title} onclick={() => viewer.show(study)}>
        <Icon name="previous" size={13} />Back to the study
      </button>
    {/if}
    <h1 class="ellipsis" title={profile.title}>{profile.title}</h1>
    {#if origin}<span class="tag">{origin}</span>{/if}
    {#if provenance.edit}<span class="tag">Edit {provenance.edit.number}</span>{/if}
    <span class="about muted ellipsis" title={about}>
      {panes.showsMore || !provenance.builtIn ? about : origin && profile.device?.name}
    </span>
    {#if !panes.showsMore}<Brief {profile} />{/if}
    <button
      class="quiet toggle"
      title="What holds this kernel back, and what was checked"
      aria-expanded={panes.isOpen('tips')}
      onclick={() => panes.toggleOpen('tips')}
    >
      {tips > 0 ? countOf(tips, 'tip') : 'No tips'}
    </button>
    <!-- The notice of a software adapter has the same link. -->
    {#if panes.showsMore && profile.device?.software && !notices.has('software-adapter')}
      <H100Link />
    {/if}
    {#if provenance.imported}<UnitChoice {entry} />{/if}
    {#if panes.showsMore && parameters && isBuiltIn(parameters)}
      <IconButton
        icon="reset"
        label="Fill the form from this run"
        onclick={() => setup.load(parameters, provenance.builtIn ? 'cuda' : 'wgsl')}
      />
    {/if}
    <PaneToggles />
  </div>
  {#if panes.showsMore}<Figures {profile} />{/if}
  {#key entry}<Remarks {entry} {profile} />{/key}
</section>

<style>
  section {
    outline-offset: -2px;
  }
  .heading {
    --control-height: 24px;
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 38px;
    padding: 0 8px 0 12px;
    border-left: 1px solid var(--gridline);
    font-size: 12px;
  }
  h1 {
    font-size: 13px;
  }
  .about {
    flex: 1 1 0;
  }
  .back {
    gap: 2px;
    margin-left: -5px;
    padding: 0 7px 0 3px;
  }
</style>
