<script lang="ts">
  import { untrack } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import type { Startup } from '../../preload/contract';
  import { THEMES } from '../views/theme';
  import { applyTheme } from './apply-theme';
  import Dialogs from './dialogs/Dialogs.svelte';
  import { handleKey } from './keys';
  import DropZone from './layout/DropZone.svelte';
  import Split from './layout/Split.svelte';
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

  // The main process makes this query follow the chosen theme.
  const dark = new MediaQuery('prefers-color-scheme: dark');
  const calm = new MediaQuery('prefers-reduced-motion: reduce');
  $effect.pre(() => applyTheme((focus.theme = dark.current ? THEMES.dark : THEMES.light)));
  $effect.pre(() => void (focus.reducedMotion = calm.current));
</script>

<svelte:window onkeydown={(event) => handleKey(event, session)} />

<div class="window" data-idle={session.idle} data-frozen={focus.frozen}>
  <Toolbar />
  <div class="panes">
    <Split id="sidebar" label="Width of the sidebar" landmark="Layout" initial={0.18} least={[236, 640]}>
      {#snippet first()}<Sidebar />{/snippet}
      {#snippet second()}<Workspace />{/snippet}
    </Split>
  </div>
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
  .window:has(:global([data-filled])) > :global(:is(header, .panes)) {
    visibility: hidden;
  }
</style>
