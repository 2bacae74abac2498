<!-- The terms of an expression. A click on one goes to its thread and line, and opens its own terms. -->
<script lang="ts">
  import { SvelteMap } from 'svelte/reactivity';
  import { asFoundBy } from '../../../core/profile/flow/ancestry';
  import type { Derivation } from '../../../core/profile/flow/derivation';
  import type { FlowNode } from '../../../core/profile/flow/node';
  import { formatCount } from '../../../core/profile/format';
  import { getSession } from '../state/session.svelte';
  import Icon from '../ui/Icon.svelte';
  import Terms from './Terms.svelte';

  const PAGE = 32;

  /** `within` is where the expression was made that these are the terms of. Without it, they start open. */
  let { terms, within }: { terms: Derivation[]; within?: FlowNode } = $props();
  const { focus, tracer } = getSession();
  const opened = new SvelteMap<number, boolean>();
  let listed = $state(PAGE);

  const isOpen = (at: number): boolean => opened.get(at) ?? !within;

  function canFollow({ unfollowed }: Derivation): boolean {
    return (
      !!unfollowed &&
      focus.value?.roots === focus.picked?.roots &&
      !!focus.picked &&
      tracer.canRecord &&
      !!asFoundBy(focus.picked, unfollowed)
    );
  }

  /** The line, and as much of the rest as differs from the expression's. */
  function placeOf({ trace, thread, site }: FlowNode): string {
    const elsewhere = trace !== within?.trace;
    const launch = (focus.profile!.launch ?? 0) + trace.pass;
    return [
      within && trace.pass !== within.trace.pass && `launch ${launch}`,
      elsewhere && `block ${formatCount(trace.block)}`,
      (elsewhere || thread !== within?.thread) && `thread ${thread}`,
      (elsewhere || thread !== within?.thread || site.line !== within.site.line) && `line ${site.line}`,
    ]
      .filter(Boolean)
      .join(', ');
  }

  function toggle(term: Derivation, at: number): void {
    const follows = canFollow(term);
    opened.set(at, follows || !isOpen(at));
    if (follows) focus.following = term.unfollowed;
    focus.show(term.node);
  }
</script>

<ul>
  {#each terms.slice(0, listed) as term, at (at)}
    {const { kind, name, text, numbers, value, remark, node } = $derived(term)}
    {const opens = $derived(!!term.terms || canFollow(term))}
    <li>
      <button class="quiet" aria-expanded={opens ? isOpen(at) : undefined} onclick={() => toggle(term, at)}>
        <span class="arrow muted">
          {#if opens}<Icon name={isOpen(at) ? 'down' : 'next'} size={11} />{/if}
        </span>
        <span>
          {#if kind === 'index'}
            <span class="muted">{node.kind === 'read' ? 'read' : 'stored'} at</span>
            {[...new Set([text, numbers])].join(' = ')}
          {:else if kind === 'condition'}
            <span class="muted">since</span>
            {text} <span class="muted">{numbers && `(${numbers})`} is</span> <b>{value}</b>
          {:else}
            {[name, text, numbers].filter(Boolean).join(' = ')}{#if value}&nbsp;= <b>{value}</b>{/if}
          {/if}
          <i class="muted">{[remark, placeOf(node)].filter(Boolean).join(', ')}</i>
        </span>
      </button>
      {#if isOpen(at) && term.terms}<Terms terms={term.terms()} within={node} />{/if}
    </li>
  {/each}
  {#if terms.length > listed}
    <li>
      <button class="link" onclick={() => (listed *= 4)}>{formatCount(terms.length - listed)} more</button>
    </li>
  {/if}
</ul>

<style>
  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  li > :global(ul) {
    min-width: 15em;
    margin-left: 7px;
    padding-left: 3px;
    border-left: 1px solid var(--gridline);
  }
  .quiet {
    align-items: baseline;
    justify-content: start;
    gap: 2px;
    width: 100%;
    min-height: 0;
    padding: 0 2px;
    text-align: left;
    white-space: normal;
    overflow-wrap: anywhere;
  }
  .arrow {
    flex: none;
    width: 11px;
  }
  i {
    display: inline-block;
    margin-left: 0.4em;
    font-size: 0.92em;
  }
</style>
