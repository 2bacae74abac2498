<script lang="ts">
  import type { BlockTrace } from '../../../core/profile/block-trace';
  import type { Execution } from '../../../core/profile/stages/warp-costs';
  import { BanksFigure } from '../../views/banks/figure';
  import { bankRequest, describeBankRequest, worstExecution } from '../../views/banks/requests';
  import type { Selection } from '../../views/chart';
  import { freshRoot } from '../../views/common/svg';
  import { getFocus } from '../state/focus.svelte';
  import Caption from './Caption.svelte';
  import Figure from './Figure.svelte';
  import type { Playback } from './playback.svelte';
  import { markLine, shownThread } from './thread-focus.svelte';

  let { trace, executions, playback }: { trace: BlockTrace; executions: Execution[]; playback: Playback } =
    $props();
  const focus = getFocus();
  let svg = $state<SVGSVGElement>();
  let size = $state({ width: 0, height: 0 });
  let figure = $state.raw<BanksFigure>();
  const request = $derived(bankRequest(executions[playback.index]!, focus.selection.thread));
  const longest = $derived(
    `${describeBankRequest(bankRequest(executions[worstExecution(executions)]!))} and a little more`,
  );

  $effect(() => {
    if (!svg || size.height === 0 || focus.frozen) return;
    figure = new BanksFigure(freshRoot(svg), trace.threads, { ...size, theme: focus.theme });
  });

  $effect(() => {
    if (!focus.frozen) figure?.mark(request, shownThread(focus));
  });

  markLine(focus, () => request.execution.site.line);

  function onpoint(point?: [number, number]): { at: Selection; text: string[] } | undefined {
    const thread = point && figure?.threadAt(...point);
    if (thread === undefined) return undefined;
    const served = request.words
      .filter(({ threads }) => threads.includes(thread))
      .map(({ bank, wavefront }) => `bank ${bank}, in wavefront ${wavefront + 1}`);
    return { at: { ...focus.selection, thread }, text: [`Thread ${thread}`, ...served] };
  }
</script>

<Caption text={describeBankRequest(request)} {longest} />
<Figure label="Lanes and banks" threads={trace.threads} {playback} {onpoint} bind:svg bind:size />
