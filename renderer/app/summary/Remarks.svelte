<script lang="ts">
  import { countOf } from '../../../core/profile/format';
  import type { Profile } from '../../../core/profile/profile';
  import { colourChoices } from '../../views/common/block-colours';
  import { describeIdle } from '../kernel/line-columns';
  import type { HistoryEntry } from '../state/history.svelte';
  import { getSession } from '../state/session.svelte';
  import Icon from '../ui/Icon.svelte';
  import type { IconName } from '../ui/icons';
  import { changeFrom, type Change } from './change';
  import { canInterleave, timeInterleaved } from './interleaved';

  /** A line under the summary's figures. */
  interface Remark {
    id: string;
    icon: IconName;
    tone: 'good' | 'warning' | 'bad' | 'muted';
    lead?: string;
    message: string;
  }

  /** The gravest first: a wrong result's reason, the change from the baseline, warnings, and then other notes. */
  function remarksOf(change: Change | undefined): Remark[] {
    const { check, notes } = profile;
    const remarks: Remark[] = [];
    if (check?.reason)
      remarks.push({ id: 'wrong', icon: 'warning', tone: 'bad', lead: 'Wrong.', message: check.reason });
    if (change) remarks.push({ id: 'baseline', icon: 'pin', ...change });
    const idle = profile.counts?.passes.find(({ idleBlocks }) => idleBlocks > 0);
    if (idle)
      remarks.push({ id: 'idle', icon: 'info', tone: 'muted', message: describeIdle(profile, idle.pass)! });
    // The sidebar offers the check itself, and a kernel's own clock is seen only in its host's output.
    const shown = notes.filter(
      ({ id }) =>
        id !== 'check-offered' && (!['device-clock', 'outputs-vary'].includes(id) || panes.showsHost),
    );
    for (const level of ['warning', 'info'] as const) {
      for (const { id, message } of shown.filter((note) => note.level === level)) {
        remarks.push({ id, icon: level, tone: level === 'warning' ? level : 'muted', message });
      }
    }
    // What was cut or assumed in a user's own file is always said.
    const isOurs = entry.provenance.builtIn || entry.provenance.run?.request.target.kind === 'workload';
    return isOurs && !panes.showsMore ? remarks.filter(({ icon }) => icon !== 'info') : remarks;
  }

  let { entry, profile }: { entry: HistoryEntry; profile: Profile } = $props();
  const { focus, viewer, device, jobs, notices, panes } = getSession();
  const remarks = $derived(
    remarksOf(focus.compared && changeFrom(focus.compared, profile, entry.interleaved)),
  );
  const { baseline } = $derived(viewer.history);

  /** Notes that only inform share one line until they are asked for, which leaves the views their room. */
  const quiet = $derived(remarks.filter(({ icon }) => icon === 'info'));
  let unfolded = $state(false);

  function settle(): void {
    void notices.attempt('run', () => timeInterleaved(baseline!, entry, device.engine, jobs));
  }
</script>

{#if remarks.length > 0}
  <!-- It may scroll, which the keyboard must be able to do. -->
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <ul aria-label="Notes" class={['small', { unfolded }]} tabindex="0">
    {#each remarks as remark, index (index)}
      {const { id, icon, tone, lead, message } = $derived(remark)}
      {const folded = $derived(!unfolded && quiet.length > 1 && quiet.includes(remark))}
      <li data-note={id} hidden={folded && remark !== quiet[0]}>
        <span class={tone}><Icon name={icon} size={14} /></span>
        <p class={{ ellipsis: folded }}>
          {#if lead}<strong class={tone}>{lead}</strong>{/if}
          {#if id === 'baseline' && !jobs.busy && canInterleave([baseline!, entry], device.engine)}
            <button
              class="link"
              title="Times both again in alternation, which cancels drift"
              onclick={settle}
            >
              Time both interleaved.
            </button>
          {/if}
          {message}
          {#if id === 'idle' && colourChoices(profile).includes('work')}
            <button class="link" onclick={() => panes.showIdleBlocks()}>Show them</button>
          {/if}
          {#if id === 'wrong' && profile.check?.wrong}
            <button class="link" onclick={() => focus.explain(profile.check!.wrong!.name)}>
              Where did {profile.check.wrong.name} come from?
            </button>
          {/if}
        </p>
        {#if folded && remark === quiet[0]}
          <button class="link" onclick={() => (unfolded = true)}>
            {countOf(quiet.length - 1, 'more note')}
          </button>
        {/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
    clear: both;
    max-height: 11vh;
    margin: 0;
    padding: 4px 10px;
    overflow: auto;
    border-top: 1px solid var(--gridline);
  }
  .unfolded {
    max-height: 24vh;
  }
  li:not([hidden]),
  span {
    display: flex;
    gap: 6px;
  }
  span {
    margin-top: 1px;
  }
  p {
    overflow-wrap: anywhere;
  }
  strong {
    font-weight: 600;
  }
</style>
