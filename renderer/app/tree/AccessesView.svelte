<script lang="ts">
  import { touchedBy } from '../../../core/profile/stages/thread';
  import type { BlockTrace } from '../../../core/profile/block-trace';
  import { AccessesFigure } from '../../views/accesses/figure';
  import { describeRequest, describeTouched, requestOf, type Pattern } from '../../views/accesses/pattern';
  import type { Selection } from '../../views/chart';
  import { freshRoot } from '../../views/common/svg';
  import { getFocus } from '../state/focus.svelte';
  import Caption from './Caption.svelte';
  import Figure from './Figure.svelte';
  import type { Playback } from './playback.svelte';
  import { markLine, shownThread } from './thread-focus.svelte';

  let { trace, pattern, playback }: { trace: BlockTrace; pattern: Pattern; playback: Playback } = $props();
  const focus = getFocus();
  let svg = $state<SVGSVGElement>();
  let size = $state({ width: 0, height: 0 });
  let figure = $state.raw<AccessesFigure>();
  const thread = $derived(shownThread(focus));
  const request = $derived(requestOf(pattern, playback.index, thread));
  const longest = $derived(`${describeRequest(pattern, requestOf(pattern, 0))} and a little more`);
  const text = $derived(describeRequest(pattern, request));

  $effect(() => {
    if (!svg || size.height === 0 || focus.frozen) return;
    figure = new AccessesFigure(freshRoot(svg), pattern, trace.threads, { ...size, theme: focus.theme });
  });

  $effect(() => {
    if (!focus.frozen) figure?.mark(request, thread);
  });

  markLine(focus, () => request.execution.site.line);

  function onpoint(point?: [number, number]): { at: Selection; text: string[] } | undefined {
    const under = point && figure?.threadAt(...point);
    if (under === undefined) return undefined;
    return {
      at: { ...focus.selection, thread: under },
      text: [`Thread ${under}`, ...touchedBy(trace, under).map(describeTouched)],
    };
  }
</script>

<Caption {text} {longest} note={trace.capped} />
<Figure label="Elements of each thread" threads={trace.threads} {playback} {onpoint} bind:svg bind:size />
