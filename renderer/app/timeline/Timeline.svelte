<!-- The pane of a profile that has bars. -->
<script lang="ts">
  import { describeClock } from '../../../core/profile/analysis';
  import type { TimelineLayout } from '../../views/chart';
  import { rowChoices } from '../../views/timeline/bands';
  import { baselineCaveat } from '../../views/timeline/model';
  import { getSession } from '../state/session.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Pane from '../ui/Pane.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import BarTip from './BarTip.svelte';
  import Foot from './Foot.svelte';
  import { Player } from './player.svelte';
  import Plot from './Plot.svelte';
  import { Pointer } from './pointer.svelte';
  import Statistics from './Statistics.svelte';
  import { TimelineView } from './timeline-view.svelte';

  const ROWS = {
    blocks: { label: 'Blocks', title: 'A row for each block' },
    lanes: { label: 'Lanes', title: 'Blocks packed into as few rows as hold them' },
    sm: { label: 'SMs', title: 'Blocks grouped by multiprocessor' },
  };
  const WIDTH_FOR_SUMMARY = 860;
  const WIDTH_FOR_STATISTICS = 660;
  const TALL = 380;
  const SORTS: TimelineLayout['sort'][] = ['id', 'start', 'duration'];

  const { focus, panes } = getSession();
  const view = new TimelineView(focus, () => !panes.isOpen('Timeline'));
  const player = new Player(view);
  const pointer = new Pointer(view, player);
  let width = $state(0);
  let height = $state(0);
  /** The user's choice; until there is one, the pane's width decides. */
  let wantsStatistics = $state<boolean>();
  const unfolded = $derived(panes.isOpen('Timeline'));
  const statistics = $derived(wantsStatistics ?? (unfolded && width >= WIDTH_FOR_STATISTICS));

  const layout = $derived(view.model.main.layout);
  const clock = $derived(describeClock(view.timeline));
  const subtitle = $derived.by(() => {
    const { origin, device } = view.model.main.profile;
    const how = view.width < WIDTH_FOR_SUMMARY ? clock.brief : clock.summary;
    return origin === 'recording'
      ? [`Recorded on an ${device?.name}`, unfolded && how].filter(Boolean).join(' · ')
      : how;
  });
  const caveats = $derived.by(() => {
    // The ruler already says that a run is a replay or that its passes are joined, and the pane has little height to spare.
    const ofClock =
      view.timeline.clock === 'replay' ? [] : describeClock({ ...view.timeline, joined: false }).caveats;
    return [...ofClock, baselineCaveat(view.model.main.profile, focus.baseline)].join(' ').trim();
  });

  function switchTimes(): void {
    player.stop();
    view.reset();
    focus.layout = undefined;
    focus.ownTimes = !focus.ownTimes;
  }
</script>

<Pane title="Timeline" {subtitle}>
  {#snippet toolbar()}
    {#if focus.reference}
      <button
        class="quiet toggle"
        title="This machine has no GPU in use, so its blocks ran one after another"
        aria-pressed={focus.ownTimes}
        onclick={switchTimes}
      >
        This machine’s
      </button>
    {/if}
  {/snippet}
  {#snippet more()}
    <IconButton
      icon={player.playing ? 'pause' : 'play'}
      label={player.playing ? 'Pause the run' : 'Play the run'}
      shortcut="Space"
      disabled={!view.playable}
      onclick={() => player.toggle()}
    />
    <IconButton
      icon="stop"
      label="Remove the playhead"
      shortcut="Esc"
      disabled={focus.playhead === undefined}
      onclick={() => player.stop()}
    />
    <Segmented
      label="Rows"
      options={rowChoices(view.timeline).map((value) => ({ value, ...ROWS[value] }))}
      value={layout.rows}
      onchange={(rows) => view.arrange({ rows })}
    />
    <select
      aria-label="Sort by"
      disabled={layout.rows === 'lanes'}
      bind:value={() => layout.sort, (sort) => view.arrange({ sort })}
    >
      {#each SORTS as sort (sort)}<option value={sort}>By {sort}</option>{/each}
    </select>
    <IconButton icon="zoom-in" label="Zoom in on the timeline" shortcut="W" onclick={() => view.zoom(2)} />
    <IconButton
      icon="table"
      label="Make the rows taller"
      shortcut="Shift+W"
      disabled={!view.canOpenRows && !focus.rows}
      pressed={focus.rows !== undefined}
      onclick={() => (focus.rows ? view.arrange({}) : view.openRows())}
    />
    <IconButton
      icon="fit"
      label="Show the whole run"
      shortcut="0"
      disabled={!view.zoomedIn}
      onclick={() => view.reset()}
    />
    <IconButton
      icon="chart"
      label="Statistics"
      pressed={statistics}
      onclick={() => (wantsStatistics = !statistics)}
    />
  {/snippet}

  {#if caveats}<p class="caveat small warning" role="note">{caveats}</p>{/if}
  <div class="split" bind:clientWidth={width} bind:clientHeight={height}>
    <div class="main">
      <Plot {view} {player} {pointer} />
      <Foot {view} tall={height >= TALL} mapped={unfolded || view.zoomedIn} />
    </div>
    {#if statistics || view.marked}<Statistics {view} />{/if}
  </div>
  <BarTip {view} {pointer} />
</Pane>

<style>
  .caveat {
    padding: 2px 10px;
    background: var(--raised);
  }
  .split {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  :global([data-filled]) .split {
    zoom: 1.35;
  }
  /* The plot's focus ring takes in the minimap, so that it stays clear of the axis's labels. */
  .main:has(> :global(:focus-visible))::after {
    position: absolute;
    inset: 0;
    border: 2px solid var(--accent);
    content: '';
    pointer-events: none;
  }
  .main {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }
</style>
