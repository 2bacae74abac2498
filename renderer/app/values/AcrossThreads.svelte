<!-- One definition of a variable, in each thread of the warp or the block. A click on a thread goes to it. -->
<script lang="ts">
  import type { FlowNode } from '../../../core/profile/flow/node';
  import { acrossThreads, nameOf, typedValue } from '../../../core/profile/flow/thread-steps';
  import { WARP } from '../../../core/profile/warp-model';
  import { fittedNumber, roomFor } from '../../views/tree/values';
  import { getFocus } from '../state/focus.svelte';
  import Segmented from '../ui/Segmented.svelte';

  const COLUMNS = { usual: 8, most: 16 };

  let { definition }: { definition: FlowNode } = $props();
  const focus = getFocus();
  let among = $state<'warp' | 'block'>('warp');
  const all = $derived(acrossThreads(definition));
  const first = $derived(among === 'warp' ? definition.thread - (definition.thread % WARP) : 0);
  const shown = $derived(among === 'warp' ? all.slice(first, first + WARP) : all);
  /** The rows are the block's own, where a warp has whole ones or the block is shown. */
  const columns = $derived.by(() => {
    const [x = Infinity] = focus.profile!.passes[definition.trace.pass]?.threads ?? [];
    return x <= COLUMNS.most && first % x === 0 ? x : COLUMNS.usual;
  });
</script>

<div class="heading">
  <span class="muted">
    {nameOf(definition)} in threads {first} to {first + shown.length - 1}, as line {definition.site.line} set it
  </span>
  {#if all.length > WARP}
    <Segmented
      label="Among"
      options={[
        { value: 'warp', label: 'Warp' },
        { value: 'block', label: 'Block' },
      ]}
      value={among}
      onchange={(value) => (among = value)}
    />
  {/if}
</div>
<div class="cells" role="group" aria-label="{nameOf(definition)} in each thread" style:--columns={columns}>
  {#each shown as node, at (at)}
    <button
      title="Thread {first + at}: {node ? typedValue(node) : 'not set there, as far as recorded'}"
      tabindex="-1"
      aria-current={node === definition}
      disabled={!node}
      onclick={() => focus.show(node!)}
    >
      {node ? fittedNumber(node.value, typedValue(node), roomFor(48 / columns)) : '·'}
    </button>
  {/each}
</div>

<style>
  .heading {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 2px 8px;
  }
  .cells {
    display: grid;
    grid-template-columns: repeat(var(--columns), minmax(0, 1fr));
    gap: 1px;
    margin: 0 8px 4px;
  }
  button {
    min-height: 0;
    padding: 0;
    overflow: hidden;
    border-color: transparent;
    border-radius: 2px;
    background: var(--raised);
    font-size: 0.86em;
  }
  [aria-current='true'] {
    border-color: var(--selected);
  }
</style>
