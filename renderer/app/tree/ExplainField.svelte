<!-- Asks where an element came from. The tree is then of that element, until the field is emptied. -->
<script lang="ts">
  import type { BlockTrace } from '../../../core/profile/block-trace';
  import { elementName } from '../../../core/profile/elements';
  import { slotOf } from '../../../core/profile/flow/node';
  import { lastStores } from '../../../core/profile/stages/block-results';
  import { getFocus } from '../state/focus.svelte';

  let { trace }: { trace: BlockTrace } = $props();
  const focus = getFocus();
  const output = $derived(lastStores(trace).at(-1));
  const example = $derived(output && elementName(slotOf(output)));
</script>

{#if example && focus.profile!.survey?.program}<input
    type="search"
    aria-label="Explain an element"
    title="Name an element, such as {example}, or click one, to see where its value came from"
    placeholder="Explain {example}"
    value={focus.explaining ?? ''}
    onchange={({ currentTarget }) => focus.explain(currentTarget.value)}
    oninput={({ currentTarget }) => currentTarget.value || focus.explain('')}
  />{/if}

<style>
  input {
    width: 104px;
    padding: 0 4px;
  }
</style>
