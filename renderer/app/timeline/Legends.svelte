<script lang="ts">
  import { drawLegends, fitLegends } from '../../views/common/legend';
  import { freshRoot } from '../../views/common/svg';
  import { legendsOf } from '../../views/timeline/draw';
  import { getFocus } from '../state/focus.svelte';
  import { drawing } from './drawing.svelte';
  import type { TimelineView } from './timeline-view.svelte';

  const HEIGHT = 16;
  /** A fixed share of the plot's width: the minimap must not change size under the pointer as legends come and go. */
  const SHARE = 0.46;
  const LEAST_WIDTH = 270;

  let { view }: { view: TimelineView } = $props();
  const width = $derived(Math.max(LEAST_WIDTH, Math.round(view.scene.plot.width * SHARE)));

  const picture = drawing<SVGSVGElement>(getFocus(), () => {
    const { legends, width: taken } = fitLegends(legendsOf(view.scene), width);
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
