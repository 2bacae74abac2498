<script lang="ts">
  import { drawLegends, fitLegends } from '../../views/common/legend';
  import { freshRoot } from '../../views/common/svg';
  import { legendsOf } from '../../views/timeline/draw';
  import { getFocus } from '../state/focus.svelte';
  import { drawing } from './drawing.svelte';
  import type { TimelineView } from './timeline-view.svelte';

  const HEIGHT = 16;
  /** The share of the plot's width that the legends may take from the minimap. */
  const MOST_WIDTH = 0.8;

  let { view }: { view: TimelineView } = $props();
  const { legends, width } = $derived(fitLegends(legendsOf(view.scene), view.scene.plot.width * MOST_WIDTH));

  const picture = drawing<SVGSVGElement>(getFocus(), () => {
    const [shown, box, { theme }] = [legends, { x: 0, y: 0, width, height: HEIGHT }, view.model];
    return (svg) => drawLegends(freshRoot(svg), shown, box, theme);
  });
</script>

<svg role="group" aria-label="Legend" {width} height={HEIGHT} {@attach picture}></svg>

<style>
  svg {
    flex: none;
  }
</style>
