<!-- What a program's host has printed. It follows the end of the text, unless the user has scrolled back. -->
<script lang="ts">
  import { countOf, formatBytes } from '../../../core/profile/format';
  import type { HostOutput } from '../../../core/profile/survey';
  import { copyText } from '../../host/clipboard';
  import { getSession } from '../state/session.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import Pane from '../ui/Pane.svelte';

  /** More would make every new line slow to lay out. */
  const MOST_CHARACTERS = 100_000;

  let { output }: { output: HostOutput } = $props();
  const { stdout, stderr, exitCode, stopped, files = [] } = $derived(output);
  /** A saved profile has only their names. */
  const held = $derived(files.flatMap(({ name, bytes }) => (bytes ? { name, bytes } : [])));
  const { notices } = getSession();
  const running = $derived(exitCode === undefined && !stopped);
  const hidden = $derived(
    Math.max(0, stdout.length - MOST_CHARACTERS) + Math.max(0, stderr.length - MOST_CHARACTERS),
  );
  let following = true;

  async function save(): Promise<void> {
    const names = await notices.attempt('save', () => window.gridfold.keepFiles(held));
    if (names) notices.post({ id: 'save', level: 'info', message: `Saved ${names.join(', ')}.` });
  }

  function follow(scroller: HTMLElement): void {
    void [stdout, stderr, stopped];
    if (following) scroller.scrollTop = scroller.scrollHeight;
  }

  function onscroll({
    currentTarget: { scrollTop, clientHeight, scrollHeight },
  }: {
    currentTarget: HTMLElement;
  }): void {
    following = scrollTop + clientHeight >= scrollHeight - 8;
  }
</script>

<Pane title="Output" subtitle={running ? 'running' : stopped ? 'stopped' : `exit status ${exitCode}`}>
  {#snippet toolbar()}
    {#if held.length > 0}<button class="quiet" onclick={save}>Save files…</button>{/if}
    <IconButton icon="copy" label="Copy the output" onclick={() => copyText(stdout + stderr)} />
  {/snippet}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div role="log" aria-label="What the program printed" tabindex="0" {onscroll} {@attach follow}>
    {#if hidden > 0}<p class="muted small">
        {countOf(hidden, 'earlier character')} are not shown. Copy takes them all.
      </p>{/if}
    <pre>{stdout.slice(-MOST_CHARACTERS)}</pre>
    <pre class="warning" title="Standard error">{stderr.slice(-MOST_CHARACTERS)}</pre>
    {#if stopped}
      <p class="bad small">{stopped}</p>
    {:else if !stdout && !stderr}
      <p class="muted small">{running ? 'Nothing has been printed yet.' : 'It printed nothing.'}</p>
    {/if}
    {#if files.length > 0}
      <p class="muted small">
        It wrote {files.map(({ name, byteLength }) => `${name} (${formatBytes(byteLength)})`).join(', ')}.
      </p>
    {/if}
  </div>
</Pane>

<style>
  div {
    flex: 1;
    padding: 6px 10px;
    overflow: auto;
  }
  pre {
    margin: 0;
    font-size: 0.9em;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
