<!-- A value beside the expected one, what it was made from, and its expression. -->
<script lang="ts">
  import type { Ancestry } from '../../../core/profile/flow/ancestry';
  import { derivationsOf, inputsSentence } from '../../../core/profile/flow/derivation';
  import { originOf } from '../../../core/profile/flow/listing';
  import { isRead, isStore, slotOf } from '../../../core/profile/flow/node';
  import { shortDecimal } from '../../../core/profile/numbers';
  import { bufferFor } from '../../../core/profile/stages/matrices';
  import { launchesIn } from '../../../core/program/launches';
  import { NOT_WRITTEN } from '../../views/tree/subject';
  import { getFocus } from '../state/focus.svelte';
  import Terms from './Terms.svelte';

  let { value }: { value: Ancestry & { name: string } } = $props();
  const focus = getFocus();
  const wrong = $derived(focus.profile!.check?.wrong);
  /** For a write to an output, where the profile has the program's last launch. */
  const expected = $derived.by(() => {
    const [profile, [root, other]] = [focus.profile!, value.roots];
    const launches = profile.survey?.program ? launchesIn(profile.survey.program).length : 0;
    if (!root || other || !isStore(root) || value.launches.get(root.trace) !== launches - 1) return undefined;
    return bufferFor(profile, root.variable)?.expected?.[slotOf(root).slot];
  });
  const derivations = $derived(derivationsOf(value));
  /** Of a value that was only copied, or picked by `max` or `min`, from further off than its first terms show. */
  const origin = $derived.by(() => {
    const found = originOf(value);
    return found && found.node !== derivations[0]!.node ? found : undefined;
  });
</script>

<div role="group" aria-label="Where {value.name} came from">
  {#if wrong?.name === value.name && (!focus.picked || focus.keepsTree)}
    <p>
      <strong class="bad">{wrong.name} is {wrong.value}</strong>, and should be
      <strong class="good">{wrong.expected}</strong>.
    </p>
  {:else if expected !== undefined}
    <p>{value.name} should end as <strong>{shortDecimal(expected)}</strong>.</p>
  {/if}
  {#if value.roots.length === 0}
    {#if value.missing.size === 0}<p>{NOT_WRITTEN}</p>{/if}
  {:else if !isRead(value.roots[0]!)}
    <p class="muted">{inputsSentence(value)}</p>
  {/if}
  {#each value.missing as sentence (sentence)}<p class="warning">{sentence}</p>{/each}
  {#if origin}
    {const { node, text } = $derived(origin)}
    <p>
      Its value is
      <button class="link" onclick={() => focus.show(node)}>{text}, on line {node.site.line}</button>, in
      thread {node.thread}.
    </p>
    <Terms terms={derivationsOf({ ...value, roots: [node] })[0]!.terms?.() ?? []} within={node} />
  {/if}
  <Terms terms={derivations} />
</div>

<style>
  div {
    min-height: 0;
    overflow: auto;
    padding: 0 4px 6px;
  }
  p {
    padding: 0 4px 2px;
  }
</style>
