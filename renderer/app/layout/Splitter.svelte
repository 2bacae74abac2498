<!-- The gap between two panes: drag it, or move it with the arrow keys. -->
<script lang="ts">
  interface Props {
    label: string;
    /** The direction in which it moves. */
    axis: 'x' | 'y';
    /** Its place, as a share of its split. */
    value: number;
    min: number;
    max: number;
    onchange: (value: number) => void;
    /** Called when a move ends. */
    onsettle: () => void;
  }

  let { label, axis, value, min, max, onchange, onsettle }: Props = $props();

  const KEY_STEPS: Record<string, number> = {
    ArrowLeft: -0.02,
    ArrowUp: -0.02,
    ArrowRight: 0.02,
    ArrowDown: 0.02,
    Home: -1,
    End: 1,
  };

  function moveTo(share: number): void {
    onchange(Math.min(max, Math.max(min, share)));
  }

  function drag({ currentTarget, pointerId, x, y }: PointerEvent & { currentTarget: HTMLElement }): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const box = currentTarget.closest('.split')!.getBoundingClientRect();
    moveTo(axis === 'x' ? (x - box.x) / box.width : (y - box.y) / box.height);
  }

  function step(event: KeyboardEvent): void {
    const change = KEY_STEPS[event.key];
    if (change === undefined) return;
    event.preventDefault();
    moveTo(value + change);
    onsettle();
  }
</script>

<!-- A focusable separator is a widget in ARIA, which Svelte's check does not know. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class={axis}
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation={axis === 'x' ? 'vertical' : 'horizontal'}
  aria-valuenow={Math.round(value * 100)}
  onpointerdown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
  onpointermove={drag}
  onlostpointercapture={onsettle}
  onkeydown={step}
></div>

<style>
  div {
    flex: 1;
    border-radius: 3px;
    outline: 0;
    touch-action: none;
    user-select: none;
  }
  .x {
    cursor: col-resize;
  }
  .y {
    cursor: row-resize;
  }
  div:is(:hover, :focus-visible) {
    background: color-mix(in srgb, var(--accent) 60%, transparent);
  }
</style>
