<!-- Inside the selected block: its stages, its matrices, the elements that its threads touch, or the banks that they ask. -->
<script lang="ts">
  import { greatest } from 'd3';
  import { untrack } from 'svelte';
  import { hasTree, languageOf, stageOfFault, traceOf } from '../../../core/profile/stages';
  import { VOCABULARY } from '../../../core/profile/stages/captions';
  import type { Execution } from '../../../core/profile/stages/warp-costs';
  import { NO_ACCESSES } from '../../views/accesses/chart';
  import { patternsOf } from '../../views/accesses/pattern';
  import { noBanks } from '../../views/banks/chart';
  import { bankExecutions, worstExecution } from '../../views/banks/requests';
  import { isDrawable } from '../../views/fault/figure';
  import { FOLD_MS } from '../../views/tree/fold';
  import { stagesBeside } from '../../views/tree/pair';
  import { blockName, explanationNote, NOT_WRITTEN, recordNote, whyUntraced } from '../../views/tree/subject';
  import { getFocus } from '../state/focus.svelte';
  import Empty from '../ui/Empty.svelte';
  import Pane from '../ui/Pane.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import AccessesView from './AccessesView.svelte';
  import BanksView from './BanksView.svelte';
  import BesideBaseline from './BesideBaseline.svelte';
  import ExplainField from './ExplainField.svelte';
  import FaultView from './FaultView.svelte';
  import MatricesView from './MatricesView.svelte';
  import { Playback } from './playback.svelte';
  import Player from './Player.svelte';
  import StagesView from './StagesView.svelte';
  import ThreadCard from './ThreadCard.svelte';

  const focus = getFocus();
  const profile = $derived(focus.profile!);
  const trace = $derived(traceOf(profile, focus.selection));
  const explains = $derived(!!focus.block!.explains);
  const { mode, stages } = $derived(focus.tree);
  const inStages = $derived(mode === 'stages' || mode === 'matrices');
  const patterns = $derived(trace && mode === 'accesses' ? patternsOf(trace) : []);
  const banks = $derived(trace && mode === 'banks' ? bankExecutions(trace) : []);

  const shared = $derived(VOCABULARY[languageOf(profile)].shared);
  const modes = $derived([
    { value: 'stages' as const, label: 'Stages', title: `The block’s ${shared}, barrier by barrier` },
    ...(trace?.accessesOnly
      ? []
      : [{ value: 'matrices' as const, label: 'Matrices', title: 'Its arrays in rows and columns' }]),
    { value: 'accesses' as const, label: 'Elements', title: 'The elements that each thread touches' },
    ...(mode === 'banks' || trace?.variables.some(({ space }) => space === 'workgroup')
      ? [{ value: 'banks' as const, label: 'Banks', title: `A warp’s lanes against the banks of ${shared}` }]
      : []),
  ]);

  let showsBaseline = $state(true);
  const pinned = $derived(
    mode === 'stages' && hasTree(stages) ? stagesBeside(focus.compared, focus.selection) : [],
  );
  const beside = $derived(showsBaseline && !focus.fault && !explains ? pinned : []);
  const longest = $derived(greatest([...stages, ...beside], ({ caption }) => caption.length)?.caption ?? '');

  // An error's stage is known only once its block has been traced, which may come after Show me.
  const faultStage = $derived(focus.fault && stageOfFault(stages, focus.fault));
  $effect.pre(() => {
    if (focus.fault && faultStage !== undefined) focus.stage = faultStage;
  });

  let buffer = $state('');
  let execution = $state(0);
  const pattern = $derived(patterns.find(({ name }) => name === buffer) ?? patterns[0]);

  const source = $derived(profile.source?.code);
  $effect.pre(() => {
    void source;
    [buffer, execution] = ['', 0];
  });

  // A finding that points at a line brings up the accesses made there.
  $effect.pre(() => {
    const onLine = ({ site }: Execution): boolean => site.line === focus.markedLines[0];
    const owner = patterns.find(({ executions }) => executions.some(onLine));
    const shown = untrack(() => pattern?.executions[execution]);
    if (!owner || (shown && onLine(shown))) return;
    buffer = owner.name;
    execution = owner.executions.findIndex(onLine);
  });

  // The banks open at the worst conflict, and go to that of a line which a finding points at.
  let bankExecution = $state(0);
  let opened: Execution[] | undefined;
  $effect.pre(() => {
    const [line] = focus.markedLines;
    const there = line === undefined || untrack(() => banks[bankExecution])?.site.line === line;
    if (banks !== opened || !there) bankExecution = worstExecution(banks, line);
    opened = banks;
  });

  const playbacks = {
    stages: new Playback(
      { count: () => stages.length, index: () => focus.stage, seek: (index) => (focus.stage = index) },
      2.2 * FOLD_MS,
    ),
    accesses: new Playback(
      {
        count: () => pattern?.executions.length ?? 0,
        index: () => execution,
        seek: (index) => (execution = index),
      },
      FOLD_MS,
    ),
    banks: new Playback(
      { count: () => banks.length, index: () => bankExecution, seek: (index) => (bankExecution = index) },
      2 * FOLD_MS,
    ),
  };
  const playback = $derived(playbacks[mode === 'matrices' ? 'stages' : mode]);

  $effect(() => {
    for (const each of Object.values(playbacks)) if (each !== playback || focus.frozen) each.playing = false;
  });
</script>

{#snippet toolbar()}
  {#if patterns.length > 1}
    <select aria-label="Buffer" bind:value={() => pattern!.name, (name) => ([buffer, execution] = [name, 0])}>
      {#each patterns as { name } (name)}<option>{name}</option>{/each}
    </select>
  {/if}
  {#if pinned.length > 0}
    <label><input type="checkbox" bind:checked={showsBaseline} /> Baseline</label>
  {/if}
  {#if !focus.presenting}
    <span class={{ extra: mode === 'stages' && !focus.treeMode }}>
      <Segmented label="Show" options={modes} value={mode} onchange={(value) => (focus.treeMode = value)} />
    </span>
  {/if}
{/snippet}

{#snippet more()}
  {#if trace && inStages && !focus.presenting}<ExplainField {trace} />{/if}
{/snippet}

{#snippet player()}
  <Player {playback} noun={inStages ? 'stage' : 'access'} />
  {#if mode === 'stages'}
    <span class="extra">
      <label title="Hide each stage until it is reached">
        <input type="checkbox" bind:checked={focus.hideLater} /> Hide later
      </label>
    </span>
  {/if}
{/snippet}

{#snippet tree()}
  <StagesView
    trace={trace!}
    {stages}
    {longest}
    {playback}
    note={explains ? explanationNote(profile) : recordNote(trace!)}
  />
{/snippet}

<Pane
  title="Tree"
  subtitle={explains && mode === 'stages' ? focus.explaining : blockName(profile, focus.selection)}
  toolbar={trace && toolbar}
  {more}
  footer={playback.count > 0 ? player : undefined}
>
  {#if isDrawable(focus.fault)}<FaultView fault={focus.fault} />{/if}
  {#if (!trace || (focus.explaining && !explains && !focus.keepsTree && mode !== 'matrices')) && focus.tracing}
    <Empty state="busy" title="Recording this block on the GPU" />
  {:else if !trace}
    <Empty title="Not captured" message={whyUntraced({ document: profile, selection: focus.selection })} />
  {:else if beside.length > 0}
    <BesideBaseline baseline={focus.compared!} stages={beside} {longest} children={tree} />
  {:else if mode === 'stages' && stages.length > 0}
    {@render tree()}
  {:else if mode === 'matrices' && stages.length > 0}
    <MatricesView {playback} />
  {:else if pattern}
    <AccessesView {trace} {pattern} {playback} />
  {:else if banks.length > 0}
    <BanksView {trace} executions={banks} {playback} />
  {:else}
    <Empty
      title="Nothing to show"
      message={{
        stages: explains ? NOT_WRITTEN : 'This block writes no memory.',
        matrices: 'This block writes no memory.',
        accesses: NO_ACCESSES,
        banks: noBanks(profile),
      }[mode]}
    />
  {/if}
  {#if focus.selection.thread !== undefined && !focus.presenting && !isDrawable(focus.fault) && mode !== 'matrices'}
    <ThreadCard
      {profile}
      thread={focus.selection.thread}
      stage={mode === 'stages' && !explains ? focus.stage : undefined}
    />
  {/if}
</Pane>

<style>
  select {
    max-width: 130px;
  }
  label {
    display: flex;
    align-items: center;
    gap: 3px;
    color: var(--muted);
    font-size: 12px;
    white-space: nowrap;
  }
</style>
