<!-- The selected thread, line by line: what it has just done, and its variables then. -->
<script lang="ts">
  import { grouped } from '../../../core/profile/collections';
  import { statementWords } from '../../../core/profile/flow/derivation';
  import type { FlowNode } from '../../../core/profile/flow/node';
  import { isOutdated, nameOf, typedValue, variablesAfter } from '../../../core/profile/flow/thread-steps';
  import { getFocus } from '../state/focus.svelte';
  import { Playback } from '../tree/playback.svelte';
  import Player from '../tree/Player.svelte';
  import AcrossThreads from './AcrossThreads.svelte';

  const STEP_MS = 600;
  const MOST_STATEMENTS = 4;

  const focus = getFocus();
  const { stepper } = focus;
  const playback = new Playback(
    { count: () => stepper.steps.length, index: () => stepper.index, seek: (index) => stepper.seek(index) },
    STEP_MS,
  );
  const step = $derived(stepper.step!);
  const variables = $derived(
    variablesAfter(stepper.steps, stepper.index).filter((node) => !isOutdated(node, step, stepper.cutLoops!)),
  );
  /** The address of the variable that is shown across threads. */
  let address = $state<number>();
  const spread = $derived(variables.find(({ offset }) => offset === address));
  /** The names that several variables have, as a function's parameter and its caller's argument may. */
  const repeated = $derived(
    new Set(grouped(variables, nameOf).flatMap(([, other]) => (other ? [nameOf(other)] : []))),
  );

  function statementOf(node: FlowNode): string {
    const { text, numbers } = statementWords(node);
    if (node.kind === 'branch') return `${text}${numbers && ` (${numbers})`} is ${node.low !== 0}`;
    return [...new Set([nameOf(node), text, numbers, typedValue(node)])].filter(Boolean).join(' = ');
  }

  function onkeydown(event: KeyboardEvent): void {
    const isOwn = event.key === ' ' || event.target instanceof HTMLInputElement;
    if (!isOwn && !event.ctrlKey && !event.metaKey && !event.altKey && playback.press(event.key))
      event.preventDefault();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div class="steps" role="group" aria-label="Steps of the thread" {onkeydown}>
  <div class="player"><Player {playback} noun="step" /></div>
  <div class="scroller">
    <p class="now" aria-live="polite">
      <span class="muted">Line {step.line}</span>
      {#if step.barrier}<span>waits at {step.barrier}</span>{/if}
      {#each step.nodes.slice(0, MOST_STATEMENTS) as node (node)}<span>{statementOf(node)}</span>{/each}
    </p>
    {#if spread}<AcrossThreads definition={spread} />{/if}
    <ul aria-label="Variables">
      {#each variables as node (node.offset)}
        {const { line, typeName, numbers } = $derived(node.site)}
        <li class={{ changed: step.nodes.includes(node) }}>
          <span class="ellipsis">
            <button
              class="link"
              title="Show it in the other threads"
              aria-pressed={node === spread}
              onclick={() => (address = node === spread ? undefined : node.offset)}
            >
              {nameOf(node)}
            </button>
            <span class="muted">
              {numbers.some(({ part }) => part) ? `of ${typeName}` : typeName}{repeated.has(nameOf(node))
                ? `, line ${line}`
                : ''}
            </span>
          </span>
          <button
            class="link value"
            title="Set on line {line}. Where did it come from?"
            onclick={() => focus.pick([node])}
          >
            {typedValue(node)}
          </button>
        </li>
      {/each}
    </ul>
    {#if stepper.cutLoops!.size > 0 || stepper.trace!.endsAt !== undefined}
      <p class="warning">Some of its steps are not in the record, nor what they set.</p>
    {/if}
  </div>
</div>

<style>
  .steps {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .player {
    display: flex;
    padding: 0 8px 0 4px;
  }
  .scroller {
    overflow: auto;
  }
  p {
    padding: 2px 8px;
  }
  .now {
    display: flex;
    flex-wrap: wrap;
    align-content: start;
    column-gap: 1.2em;
    min-height: calc(2lh + 4px);
  }
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(12em, 1fr));
    gap: 0 6px;
    margin: 0;
    padding: 0 4px 4px;
  }
  li {
    display: flex;
    justify-content: space-between;
    gap: 6px;
    padding: 0 4px;
    border-top: 1px solid var(--gridline);
  }
  .changed {
    background: var(--tint);
  }
  button.link {
    text-decoration: none;
  }
  button.link[aria-pressed='true'] {
    text-decoration: underline;
  }
  button.link.value {
    color: inherit;
    font-weight: 600;
  }
</style>
