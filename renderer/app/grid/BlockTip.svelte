<script lang="ts">
  import { barOf } from '../../../core/profile/analysis';
  import { formatTime } from '../../../core/profile/format';
  import type { Profile } from '../../../core/profile/profile';
  import { blockPartials } from '../../../core/profile/stages/block-results';
  import { shortDecimal } from '../../../core/profile/numbers';
  import type { Selection } from '../../views/chart';
  import { blockName } from '../../views/tree/subject';
  import { describeThread, type Fact } from '../../views/tree/thread-facts';
  import Tooltip from '../ui/Tooltip.svelte';

  let { profile, at, x, y }: { profile: Profile; at: Selection; x: number; y: number } = $props();

  function describeBlock({ timeline }: Profile): Fact[] {
    const facts: Fact[] = [];
    const bar = timeline && barOf(timeline, at);
    if (timeline && bar !== undefined) {
      const { start, end, sm, unit, clock } = timeline;
      facts.push([
        clock === 'replay' ? 'Solo duration' : 'Duration',
        formatTime(end[bar]! - start[bar]!, unit),
      ]);
      if (clock !== 'replay') facts.push(['Start', formatTime(start[bar]!, unit)]);
      if (sm) facts.push(['Multiprocessor', String(sm[bar])]);
    }
    const partial = (at.pass === 0 ? blockPartials(profile)[at.block] : undefined) ?? NaN;
    if (!Number.isNaN(partial)) facts.push(['Partial sum', shortDecimal(partial)]);
    return facts;
  }

  const facts = $derived(
    at.thread === undefined ? describeBlock(profile) : describeThread(profile, at, at.thread),
  );
</script>

<Tooltip {x} {y}>
  <strong>{blockName(profile, at)}</strong>
  {#each facts as [term, detail] (term)}<p><span class="muted">{term}</span> {detail}</p>{/each}
</Tooltip>
