<!-- Everything to the right of the sidebar. -->
<script lang="ts">
  import { launchesOf } from '../../../core/profile/survey';
  import { showsProgram } from '../program/launches.svelte';
  import { getSession } from '../state/session.svelte';
  import { LEAST_WIDTHS } from '../state/panes.svelte';
  import { spokenOutcome } from '../summary/describe';
  import TourCard from '../tour/TourCard.svelte';
  import Lazy from './Lazy.svelte';
  import NothingYet from './NothingYet.svelte';
  import NoticeList from './NoticeList.svelte';
  import ProfileViews from './ProfileViews.svelte';
  import SourcePane from './SourcePane.svelte';
  import Split from './Split.svelte';

  /** The output's pane begins as tall as its text, in pixels. */
  const OUTPUT = { frame: 58, line: 18, mostLines: 20, mostShare: 0.28 };

  const { viewer, focus, runner, panes, capture, setup } = getSession();
  const { profile } = $derived(focus);
  const output = $derived(panes.showsHost ? profile?.survey?.output : undefined);
  let height = $state(1);
  const outputHeight = $derived(
    OUTPUT.frame + OUTPUT.line * `${output?.stdout}${output?.stderr}`.split('\n', OUTPUT.mostLines).length,
  );
  const hasStrip = $derived(
    !!profile &&
      showsProgram(profile) &&
      profile.survey!.commands.length > 0 &&
      (panes.showsHost || launchesOf(profile.survey!).length > 1),
  );
  const leastOfViews = $derived(
    Math.max(
      400,
      (panes.shown.includes('tree') ? panes.leastTreeWidth : 0) +
        (panes.shown.includes('grid') ? LEAST_WIDTHS.grid : 0),
    ),
  );
  const outcome = $derived(viewer.entry && !runner.growing ? spokenOutcome(viewer.entry.document) : '');
</script>

{#snippet code()}
  <Split
    id="output"
    label="Height of the source"
    axis="y"
    initial={1 - Math.min(OUTPUT.mostShare, outputHeight / height)}
    least={[150, 84]}
    show={[true, !!output]}
  >
    {#snippet first()}<SourcePane />{/snippet}
    {#snippet second()}
      <Lazy title="Output" module={import('../program/OutputPane.svelte')}>
        {#snippet children(OutputPane)}{#if output}<OutputPane {output} />{/if}{/snippet}
      </Lazy>
    {/snippet}
  </Split>
{/snippet}

{#snippet views()}
  {#if profile?.passes.length}
    {#if !focus.presenting}<ProfileViews />{/if}
  {:else if profile}
    <Lazy title="Kernels" module={import('../program/NoLaunch.svelte')}>
      {#snippet children(NoLaunch)}{#if profile}<NoLaunch {profile} />{/if}{/snippet}
    </Lazy>
  {:else if viewer.study}
    <Lazy title="Study" module={import('../study/StudyView.svelte')}>
      {#snippet children(StudyView)}
        {#if viewer.study}<StudyView
            study={viewer.study}
            onOpenPoint={(point) => runner.openPoint(point)}
          />{/if}
      {/snippet}
    </Lazy>
  {:else}
    <NothingYet />
  {/if}
{/snippet}

<main
  bind:clientWidth={panes.width}
  bind:clientHeight={height}
  onpointerdowncapture={() => panes.point(undefined)}
>
  {#if capture.status}
    {#await import('../capture/CaptureBar.svelte') then { default: CaptureBar }}
      {#if capture.status}<CaptureBar status={capture.status} />{/if}
    {/await}
  {/if}
  <TourCard />
  <NoticeList />
  <p class="visually-hidden" aria-live="polite">{outcome}</p>
  {#if hasStrip}
    {#await import('../program/ProgramStrip.svelte')}
      <div aria-busy="true"></div>
    {:then { default: ProgramStrip }}
      {#key viewer.entry}{#if profile?.survey}<ProgramStrip {profile} />{/if}{/key}
    {/await}
  {/if}
  <Split
    {...setup.editing
      ? { id: 'editor', label: 'Width of the editor', initial: 0.38 }
      : { id: 'code', label: 'Width of the source', initial: 0.3 }}
    least={[LEAST_WIDTHS.source, leastOfViews]}
    show={[panes.hasSource && (!focus.presenting || !!setup.editing), true]}
    first={code}
    second={views}
  />
</main>

<style>
  main {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 6px;
    min-height: 0;
  }
  /* The strip's room, so that nothing moves when its code arrives. */
  div {
    flex: 0 0 38px;
  }
</style>
