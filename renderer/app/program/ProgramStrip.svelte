<!-- Every command of the program, in order. Picking a launch profiles it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { formatCount } from '../../../core/profile/format';
  import type { Profile } from '../../../core/profile/profile';
  import type { Survey } from '../../../core/profile/survey';
  import { freshRoot } from '../../views/common/svg';
  import { marksOf } from '../../views/program/chart';
  import { lanesOf } from '../../views/program/lanes';
  import {
    commandAt,
    including,
    rangeFrom,
    stripLayout,
    WHOLE_STRIP,
    zoomed,
  } from '../../views/program/layout';
  import { commandName, drawStrip, LANES_NOTE, stripShape, WIDTHS_NOTE } from '../../views/program/strip';
  import { getSession } from '../state/session.svelte';
  import { describeCommand } from '../summary/describe';
  import { drawing } from '../timeline/drawing.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Tooltip from '../ui/Tooltip.svelte';

  const HEIGHT = { alone: 32, lane: 24 };
  const ZOOM = 1.5;
  /** A share of what is visible. */
  const PAN = 0.2;
  const PAGE = 100;
  /** A pointer that moves further than this many pixels is dragging, and no longer clicking. */
  const CLICK_SLACK = 4;

  let { profile }: { profile: Profile } = $props();
  const { focus, launches } = getSession();

  const survey: Survey = $derived(profile.survey!);
  const layout = $derived(stripLayout(survey));
  const count = $derived(layout.commandOf.length);
  const marks = $derived(marksOf(profile));
  const shape = $derived(stripShape(survey, marks));
  const height = $derived(shape.lanes > 1 ? shape.lanes * HEIGHT.lane : HEIGHT.alone);
  const pointed = $derived(marks.races?.find((race) => race === focus.fault));
  const current = $derived(launches.picked ?? marks.profiled?.[0]);
  let width = $state(0);
  let range = $state.raw(WHOLE_STRIP);
  /** The launch that the arrow keys have reached. */
  let cursor = $derived(current);
  let hover = $state.raw<{ x: number; y: number; command: number }>();
  let drag: { x: number; from: number; moved: boolean } | undefined;
  const length = $derived(range[1] - range[0]);

  const heading = $derived.by(() => {
    const [first, last] = marks.profiled ?? [];
    if (cursor === undefined) return 'Commands';
    return cursor === first && last !== first ? `Launches ${first}–${last}` : `Launch ${formatCount(cursor)}`;
  });

  const spoken = $derived.by(() => {
    const command = layout.commands[layout.commandOf[cursor ?? -1] ?? -1];
    return command ? `Launch ${cursor}: ${commandName(command)}, ${describeCommand(command)}` : 'No launch';
  });

  // Show me brings the missing wait into view.
  $effect(() => {
    const [wait] = (pointed && lanesOf(survey, marks.races)?.missing(pointed)) ?? [];
    if (wait)
      range = including(
        layout,
        untrack(() => range),
        Math.min(wait.to.edge, layout.commands.length - 1),
      );
  });

  function shareAt({ currentTarget, clientX }: MouseEvent): number {
    const box = (currentTarget as Element).getBoundingClientRect();
    return (clientX - box.x - shape.left) / (box.width - shape.left);
  }

  function moveTo(launch: number): void {
    if (count === 0) return;
    cursor = Math.max(0, Math.min(launch, count - 1));
    range = including(layout, range, layout.commandOf[cursor]!);
  }

  function zoom(factor: number): void {
    const share = layout.edges[layout.commandOf[cursor ?? -1] ?? -1] ?? -1;
    const visible = share >= range[0] && share <= range[1];
    range = zoomed(layout, range, factor, visible ? (share - range[0]) / length : 0.5);
  }

  function step(by: number): void {
    moveTo(cursor === undefined ? 0 : cursor + by);
    void launches.profile(cursor!);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const from = cursor ?? -1;
    const pick = (): unknown => cursor !== undefined && launches.profile(cursor);
    const actions: Record<string, (() => unknown) | undefined> = {
      ArrowLeft: () => moveTo(from - 1),
      ArrowRight: () => moveTo(from + 1),
      PageUp: () => moveTo(from - PAGE),
      PageDown: () => moveTo(from + PAGE),
      Home: () => moveTo(0),
      End: () => moveTo(count),
      Enter: pick,
      Space: pick,
      KeyW: () => zoom(ZOOM),
      KeyS: () => zoom(1 / ZOOM),
      KeyA: () => (range = rangeFrom(range[0] - PAN * length, length)),
      KeyD: () => (range = rangeFrom(range[0] + PAN * length, length)),
      Digit0: () => (range = WHOLE_STRIP),
    };
    const action = actions[event.key] ?? actions[event.code];
    if (!action) return;
    event.preventDefault();
    action();
  }

  function onwheel(event: WheelEvent): void {
    hover = undefined;
    range =
      Math.abs(event.deltaX) > Math.abs(event.deltaY)
        ? rangeFrom(range[0] + (event.deltaX / width) * length, length)
        : zoomed(layout, range, 2 ** (-event.deltaY / 200), shareAt(event));
  }

  function onpointerdown(event: PointerEvent & { currentTarget: Element }): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag = { x: event.clientX, from: range[0], moved: false };
  }

  function onpointermove(event: PointerEvent): void {
    if (drag && (drag.moved ||= Math.abs(event.clientX - drag.x) > CLICK_SLACK)) {
      hover = undefined;
      range = rangeFrom(drag.from - ((event.clientX - drag.x) / width) * length, length);
    } else if (!focus.frozen && layout.commands.length > 0) {
      hover = {
        x: event.clientX,
        y: event.clientY,
        command: commandAt(layout, range[0] + shareAt(event) * length),
      };
    }
  }

  function onpointerup(event: PointerEvent): void {
    const clicked = drag?.moved === false;
    drag = hover = undefined;
    if (!clicked) return;
    const command = commandAt(layout, range[0] + shareAt(event) * length);
    const launch = layout.launchOf[command] ?? -1;
    const place = layout.commands[command]?.place;
    if (launch >= 0) void launches.profile((cursor = launch));
    else if (place && (place.source ?? profile.source?.name) === profile.source?.name)
      focus.markedLines = [place.line];
  }

  const picture = drawing<SVGSVGElement>(focus, () => {
    const shown = { ...marks, range, pointed, cursor: cursor === marks.profiled?.[0] ? undefined : cursor };
    const [drawn, frame] = [survey, { width, height, theme: focus.theme }];
    return width > 0 ? (svg) => drawStrip(freshRoot(svg), drawn, shown, frame) : undefined;
  });
</script>

<section aria-label="Program">
  <h2>{heading}</h2>
  {#if launches.chain}
    {const chain = $derived(launches.chain)}
    <button class="link small" onclick={() => launches.show(chain)}>
      All {chain.passes.length} together
    </button>
  {/if}
  {#if count > 1}
    <div class="steps">
      <IconButton icon="previous" label="Previous launch" disabled={!cursor} onclick={() => step(-1)} />
      <IconButton icon="next" label="Next launch" disabled={cursor === count - 1} onclick={() => step(1)} />
    </div>
  {/if}
  <div
    class={['strip', { launch: hover && layout.launchOf[hover.command]! >= 0 }]}
    role="slider"
    tabindex="0"
    aria-label="Commands, in order"
    aria-valuemin={0}
    aria-valuemax={Math.max(0, count - 1)}
    aria-valuenow={cursor ?? 0}
    aria-valuetext={spoken}
    bind:clientWidth={width}
    {onkeydown}
    {onwheel}
    {onpointerdown}
    {onpointermove}
    {onpointerup}
    onpointerleave={() => (hover = undefined)}
  >
    <svg {height} aria-hidden="true" {@attach picture}></svg>
    {#if length < 1}<div
        class="visible"
        style:left="{range[0] * 100}%"
        style:width="{length * 100}%"
      ></div>{/if}
  </div>
  {#if shape.lanes > 1}<p class="muted small overlap">Overlap is not measured</p>{/if}
  {#if length < 1}
    <IconButton icon="fit" label="Whole program" shortcut="0" onclick={() => (range = WHOLE_STRIP)} />
  {/if}
</section>

{#if hover && layout.commands[hover.command]}
  {const command = $derived(layout.commands[hover.command]!)}
  <Tooltip x={hover.x} y={hover.y}>
    <strong>{commandName(command)}</strong>
    {#if command.kind === 'launch'}<span class="muted">
        launch {formatCount(layout.launchOf[hover.command]!)}
      </span>{/if}
    <p>{describeCommand(command)}</p>
    <p class="muted small">One reading. {WIDTHS_NOTE} {shape.lanes > 1 ? LANES_NOTE : ''}</p>
  </Tooltip>
{/if}

<style>
  section {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    padding: 2px 4px 2px 10px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  h2 {
    min-width: 66px;
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  .overlap {
    width: min-content;
    min-width: 64px;
  }
  .steps {
    display: flex;
  }
  .strip {
    position: relative;
    flex: 1;
    min-width: 0;
    border-radius: 4px;
    outline-offset: 1px;
    touch-action: none;
    user-select: none;
  }
  .launch {
    cursor: pointer;
  }
  svg {
    display: block;
    width: 100%;
  }
  .visible {
    position: absolute;
    bottom: -2px;
    min-width: 4px;
    height: 3px;
    border-radius: 2px;
    background: var(--muted);
  }
  strong {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
</style>
