<script lang="ts">
  import type { Profile } from '../../profile/profile';
  import type { Entry } from '../state/history.svelte';
  import { getSession } from '../state/session.svelte';
  import Icon from '../ui/Icon.svelte';
  import { launchText } from './describe';
  import Figures from './Figures.svelte';
  import PaneToggles from './PaneToggles.svelte';
  import Remarks from './Remarks.svelte';
  import UnitChoice from './UnitChoice.svelte';

  let { entry, profile }: { entry: Entry; profile: Profile } = $props();
  const { viewer, tour } = getSession();

  const { provenance } = $derived(entry);
  const about = $derived([launchText(profile), profile.device?.name].filter(Boolean).join(' · '));
  const origin = $derived(
    { recording: 'Recording', import: 'Imported', run: provenance.run ? '' : 'Saved' }[profile.origin],
  );
</script>

<section aria-label="Summary" class={{ pointed: tour.showing?.points === 'summary' }}>
  <div class="heading">
    {#if provenance.study}
      {const { study } = $derived(provenance)}
      <button class="back" title={study.recording.title} onclick={() => viewer.show(study)}>
        <Icon name="previous" size={13} />Back to the study
      </button>
    {/if}
    <h1 class="ellipsis" title={profile.title}>{profile.title}</h1>
    {#if origin}<span class="origin small">{origin}</span>{/if}
    <span class="about muted ellipsis" title={about}>{about}</span>
    {#if provenance.imported}<UnitChoice {entry} />{/if}
    <PaneToggles />
  </div>
  <Figures {profile} />
  <Remarks {profile} />
</section>

<style>
  section {
    flex: none;
    overflow: hidden;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  .heading {
    --control-height: 22px;
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 31px;
    margin-bottom: -1px;
    padding: 3px 4px 3px 10px;
    border-bottom: 1px solid var(--gridline);
    font-size: 12px;
  }
  h1 {
    font-size: 13px;
  }
  .about {
    flex: 1;
  }
  .origin {
    padding: 0 7px;
    border-radius: 9px;
    background: var(--tint);
    color: var(--accent);
  }
  .back {
    gap: 2px;
    margin-left: -5px;
    padding: 0 7px 0 3px;
  }
</style>
