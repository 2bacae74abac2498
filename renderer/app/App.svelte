<script lang="ts">
  import { untrack } from 'svelte';
  import type { Startup } from '../../preload/contract';
  import { FONT, MONO_FONT, type Theme } from '../views/theme';
  import Dialogs from './dialogs/Dialogs.svelte';
  import { handleKey } from './keys';
  import DropZone from './layout/DropZone.svelte';
  import Split from './layout/Split.svelte';
  import TopBar from './layout/TopBar.svelte';
  import Workspace from './layout/Workspace.svelte';
  import Sidebar from './sidebar/Sidebar.svelte';
  import { connectMenus } from './state/commands.svelte';
  import { setFocus } from './state/focus.svelte';
  import { Session, setSession } from './state/session.svelte';
  import Toolbar from './toolbar/Toolbar.svelte';

  let { startup }: { startup: Startup } = $props();

  const session = setSession(new Session(untrack(() => startup)));
  const focus = setFocus(session.focus);
  connectMenus(session);
  const { panes, setup } = session;
  const hasSidebar = $derived(panes.showsForm || panes.showsFindings || !!setup.editing?.exercise);

  /** Sets a theme's colours as CSS variables: `onAccent` is `--on-accent`, the first series `--series-0`. */
  function applyTheme({ name, series, ...colours }: Theme): void {
    const { style, dataset } = document.documentElement;
    for (const [key, colour] of Object.entries(colours)) {
      style.setProperty(`--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`, colour);
    }
    series.forEach((colour, index) => style.setProperty(`--series-${index}`, colour));
    style.setProperty('--font', FONT);
    style.setProperty('--mono-font', MONO_FONT);
    style.colorScheme = name;
    dataset.theme = name;
  }

  $effect.pre(() => applyTheme(focus.theme));
</script>

<svelte:window onkeydown={(event) => handleKey(event, session)} />

<div class="window" data-idle={session.idle} data-frozen={focus.frozen}>
  <Toolbar />
  <TopBar />
  <div class="panes">
    <Split
      id="sidebar"
      label="Width of the sidebar"
      landmark="Layout"
      initial={0.18}
      least={[236, 640]}
      show={[hasSidebar, true]}
    >
      {#snippet first()}<Sidebar />{/snippet}
      {#snippet second()}<Workspace />{/snippet}
    </Split>
  </div>
  {#if focus.presenting}
    {#await import('./lessons/Presentation.svelte') then { default: Presentation }}
      {#if focus.profile && focus.presenting}<Presentation profile={focus.profile} />{/if}
    {/await}
  {/if}
  <Dialogs />
  <DropZone />
</div>

<style>
  .window {
    display: flex;
    flex-direction: column;
    height: 100vh;
  }
  .panes {
    display: flex;
    flex: 1;
    min-height: 0;
    padding: 6px;
  }
  /* What a filled pane covers is out of the keyboard's reach too. */
  .window:has(:global([data-filled])) > :global(:is(header, .bar, .panes)) {
    visibility: hidden;
  }
</style>
