<script lang="ts">
  import type { HistoryEntry } from '../state/history.svelte';
  import { getSession } from '../state/session.svelte';
  import { changeFrom } from '../summary/change';
  import { headlineFigure, isFaulty, launchText } from '../summary/describe';
  import IconButton from '../ui/IconButton.svelte';
  import Section from '../ui/Section.svelte';

  const { viewer, setup } = getSession();
  const { history } = viewer;
  const baseline = $derived(history.baseline?.profile);

  /** Run then runs what is on screen, where that is a program or the draft. */
  function show(entry: HistoryEntry): void {
    const { profile, provenance } = entry;
    const target = provenance.run?.request.target;
    if ((target?.source ?? profile?.source)?.code !== setup.editing?.code) setup.putDraftAside();
    if (target?.kind === 'replay' && !setup.editing)
      setup.chooseProgram({ title: target.title, program: target.program, launch: profile?.launch });
    viewer.show(entry);
  }
</script>

<Section title="Earlier runs">
  <ul>
    {#each history.entries as entry (entry)}
      {const { document, profile, provenance } = $derived(entry)}
      {const pinned = $derived(entry === history.baseline)}
      {const change = $derived(
        profile && baseline && !pinned && changeFrom(baseline, profile, entry.interleaved),
      )}
      <li class={{ current: entry === viewer.entry }}>
        <button
          class="quiet"
          aria-current={entry === viewer.entry}
          title="{document.title}: {launchText(document)}"
          onclick={() => show(entry)}
        >
          <span class="ellipsis wide">{document.title}</span>
          {#if provenance.edit}
            {const { number, line, text } = $derived(provenance.edit)}
            <span class="small ellipsis wide" title="Line {line}: {text}">
              <span class="tag">Edit {number}</span> <span class="muted">{line}:</span> <code>{text}</code>
            </span>
          {/if}
          <span class="small muted ellipsis">{pinned ? 'Baseline' : launchText(document)}</span>
          <span class={['small', { bad: isFaulty(document) }]}>{headlineFigure(document)}</span>
          {#if change}<span class={['small wide', change.tone]}>{change.headline}</span>{/if}
        </button>
        {#if profile}
          <IconButton
            icon="pin"
            label="Pin as the baseline"
            pressed={pinned}
            onclick={() => history.togglePin(entry)}
          />
        {/if}
      </li>
    {:else}
      <li class="muted none">Runs and opened files gather here. Pin one to compare the rest with it.</li>
    {/each}
  </ul>
</Section>

<style>
  ul {
    margin: 0 -6px -4px;
    padding: 0;
    list-style: none;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 26px;
    align-items: center;
    border-radius: var(--radius);
  }
  .current {
    background: var(--tint);
  }
  .none {
    display: block;
    padding: 0 6px 4px;
  }
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    gap: 0 8px;
    padding: 3px 5px;
    text-align: left;
  }
  .current button:hover {
    background: none;
  }
  .wide {
    grid-column: 1 / -1;
  }
</style>
