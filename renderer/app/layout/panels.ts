/** The panes' code loads apart from the window's, so that the first run need not wait for three.js or CodeMirror. */
export const PANELS = {
  grid: () => import('../grid/GridPanel.svelte'),
  timeline: () => import('../timeline/TimelinePanel.svelte'),
  tree: () => import('../tree/TreePanel.svelte'),
  source: () => import('../kernel/SourcePanel.svelte'),
};

/** Loads them while the device opens. A pane that cannot load says so when it is shown. */
export function preloadPanels(): void {
  void Promise.allSettled(Object.values(PANELS).map((load) => load()));
}
