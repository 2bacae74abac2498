import { MENU_COMMANDS, type MenuCommand } from '../../../preload/contract';
import type { DialogId, Session } from './session.svelte';

interface Action {
  run(): unknown;
  enabled?: boolean;
}

/** What the native menus and the window's buttons both do, as things now stand. */
export function commandsOf(session: Session): Record<MenuCommand, Action> {
  const { setup, viewer, focus, jobs, editor, runner, examples, checks, preferences } = session;
  const show = (dialog: DialogId) => () => (session.dialog = dialog);
  const showForForm = (dialog: DialogId) => () => runner.checkedForm() && show(dialog)();
  const finished = viewer.entry !== undefined && !jobs.busy;
  const hasLadder = !!setup.workload?.ladder && !setup.editing;
  return {
    run: { run: () => runner.runForm() },
    cancel: { run: () => session.cancel(), enabled: session.working },
    check: { run: () => checks.run(checks.offers.at(-1)!), enabled: checks.offers.length > 0 },
    ladder: { run: () => runner.studyForm('ladder', []), enabled: hasLadder },
    sweep: { run: showForForm('sweep'), enabled: !setup.replay },
    tune: { run: showForForm('tune'), enabled: hasLadder && setup.takes.includes('blocks') },
    precision: { run: showForForm('precision') },
    'new-kernel': { run: () => examples.startNew('wgsl') },
    'new-cuda': { run: () => examples.startNew('cuda') },
    capture: { run: show('capture'), enabled: !session.capture.status },
    'save-kernel': { run: () => editor.save(), enabled: !!setup.editing },
    save: { run: () => session.files.save(), enabled: finished },
    export: { run: show('export'), enabled: finished },
    devices: { run: show('devices') },
    examples: { run: show('examples') },
    shortcuts: { run: show('shortcuts') },
    present: { run: () => (focus.presenting = !focus.presenting), enabled: focus.presentable },
    tour: { run: () => session.tour.go(0) },
    lesson: { run: () => examples.openLesson() },
    'theme-system': { run: () => preferences.update({ theme: 'system' }) },
    'theme-light': { run: () => preferences.update({ theme: 'light' }) },
    'theme-dark': { run: () => preferences.update({ theme: 'dark' }) },
  };
}

/** Listens to the main process, and keeps its menus in step with the window. */
export function connectMenus(session: Session): void {
  const { gridfold } = window;
  const commands = $derived(commandsOf(session));
  const disabled = $derived(MENU_COMMANDS.filter((id) => commands[id].enabled === false).join());
  const working = $derived(session.working);

  gridfold.on('command', (id) => commands[id].enabled === false || commands[id].run());
  gridfold.on('open', (file) => session.files.open(file));
  gridfold.on('kernel', (id) => session.examples.open(id));
  gridfold.on('changed', (file) => session.editor.onFileChanged(file));
  gridfold.on('headerChanged', (fileId) => session.editor.onHeaderChanged(fileId));
  gridfold.on('gpuCrash', () => session.device.crashes++);
  gridfold.on('notice', (note) => session.notices.post(note));

  void session.examples.catalogue.then(({ SHIPPED }) =>
    gridfold.setMenu({ kernels: SHIPPED.map(({ id, label, group }) => ({ id, label, group })) }),
  );
  // A string, so that the menus are rebuilt only when the list has changed.
  $effect(() => void gridfold.setMenu({ disabled: disabled.split(',').filter(Boolean) as MenuCommand[] }));
  $effect(() => void gridfold.setGpuBusy(working));
}
