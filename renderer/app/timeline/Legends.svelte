<script lang="ts">
  import { drawLegends, fitLegends, type Legend } from '../../views/common/legend';
  import { freshRoot } from '../../views/common/svg';
  import { legendsOf } from '../../views/timeline/draw';
  import { getFocus } from '../state/focus.svelte';
  import { drawing } from './drawing.svelte';
  import type { TimelineView } from './timeline-view.svelte';

  const HEIGHT = 16;

  let { view, width }: { view: TimelineView; width: number } = $props();
  /** As text, which stays the same through a pan and so causes no drawing. */
  const wanted = $derived(JSON.stringify(legendsOf(view.scene)));

  const picture = drawing<SVGSVGElement>(getFocus(), () => {
    const { legends, width: taken } = fitLegends(JSON.parse(wanted) as Legend[], width);
    const box = { x: Math.max(0, width - taken), y: 0, width, height: HEIGHT };
    const { theme } = view.model;
    return (svg) => drawLegends(freshRoot(svg), legends, box, theme);
  });
</script>

<svg role="group" aria-label="Legend" {width} height={HEIGHT} {@attach picture}></svg>

<style>
  svg {
    flex: none;
  }
</style>
