import { app, BrowserWindow, dialog, nativeTheme } from 'electron';
import type { Events, MenuCommand, OfferedFile, Startup, WindowCall } from '../../preload/contract';
import type { Settings } from '../../preload/settings';
import type { CommandLine } from '../../core/options';
import { messageOf } from '../../core/profile/errors';
import type { ImportUnit } from '../../core/profile/units';
import { localPage, webAddress } from '../capture/address';
import { captureHandlers } from '../capture/captures';
import { keepTunedShape, type Config, type DraftFile } from '../config/config';
import { forgetSoftware } from '../devices/discover';
import { allSwitches, cardSwitches, SOFTWARE } from '../devices/switches';
import { EXAMPLES } from '../files/examples';
import { PiecewiseWrites } from '../files/piecewise-writes';
import { onGpuCrash, restartGpu } from '../gpu-process';
import { emit, serve, type Handlers } from '../ipc';
import { askingOnce, nativeHandlers } from '../native/handlers';
import { ICON, PRELOAD } from '../paths';
import { svgToPdf } from '../pdf';
import { ORIGIN } from '../protocol';
import { SAFE_PREFERENCES } from '../security';
import { MINIMUM_SIZE, rememberBounds, startingBounds } from './bounds';
import { Documents } from './documents';
import { IncludedHeaders } from './included-headers';
import { disableCommands, showMenu, type MenuState } from './menu';
import type { NoticeQueue } from './notices';

/** How long the page has to stop a run by itself before the native Cancel ends the GPU process. */
const CANCEL_GRACE_MS = 2000;
/** A page that ends again this soon would do so for ever, so the user is asked. */
const CRASH_LOOP_MS = 3000;

/** A file that was named on a command line, or by the desktop. */
export interface FileToOpen {
  path: string;
  unit?: ImportUnit;
}

export interface WindowOptions {
  config: Config;
  drafts: DraftFile;
  notices: NoticeQueue;
  line: CommandLine;
  /** Whether the switches can reach only the software adapter. */
  softwareOnly: boolean;
  /** Those that this process was started with. */
  switches: string[];
}

/** The one window: it answers the page's calls, and passes the menus' commands on to it. */
export class MainWindow {
  readonly #window: BrowserWindow;
  readonly #documents: Documents;
  readonly #writes = new PiecewiseWrites();
  readonly #captures = captureHandlers({
    mode: 'window',
    // A captured page computes on the device that will replay it.
    switches: () =>
      this.#settings.device === 'fallback' ? allSwitches(SOFTWARE, 'fallback') : this.options.switches,
    locate: (page) =>
      'address' in page ? webAddress(page.address) : localPage(this.#documents.files.pathOf(page.fileId)),
    onStatus: (status) => this.#emit('capture', status),
  });
  readonly #native = nativeHandlers(
    app.getPath('temp'),
    askingOnce(() => this.#window),
  );
  #menu: Pick<MenuState, 'disabled' | 'kernels'> = { disabled: [], kernels: [] };
  /** The stored settings, but for what the command line sets for this start. */
  #settings: Settings;
  #started = false;
  #fileToOpen?: FileToOpen;
  #gpuBusy = false;
  #cancelTimer?: NodeJS.Timeout;
  #lastCrash = -Infinity;

  constructor(private readonly options: WindowOptions) {
    const { config, drafts, line } = options;
    const stored = config.value.settings;
    this.#settings = { ...stored, device: line.device ?? stored.device, theme: line.theme ?? stored.theme };
    nativeTheme.themeSource = this.#settings.theme;
    this.#window = new BrowserWindow({
      ...startingBounds(config),
      minWidth: MINIMUM_SIZE.width,
      minHeight: MINIMUM_SIZE.height,
      title: app.name,
      icon: ICON,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#0e1116' : '#eef0f4',
      webPreferences: { ...SAFE_PREFERENCES, preload: PRELOAD, backgroundThrottling: false },
    });
    this.#documents = new Documents(this.#window, config, drafts, () => this.#showMenu());
    rememberBounds(this.#window, config);
    serve(this.#window.webContents, this.#handlers());
    this.#window.webContents.on('render-process-gone', (_, { reason }) => void this.#recover(reason));
    onGpuCrash(() => this.#emit('gpuCrash', undefined));
    this.#window.on('closed', () => void this.#dropUnfinished().finally(() => app.quit()));
    void this.#window.loadURL(`${ORIGIN}/index.html`);
    this.#showMenu();
  }

  /** Comes to the front, with the file that another program asked for. */
  present(file?: FileToOpen): void {
    if (this.#window.isMinimized()) this.#window.restore();
    this.#window.focus();
    if (!file) return;
    if (this.#started) void this.#deliver(this.#open(file));
    else this.#fileToOpen = file;
  }

  async #open({ path, unit }: FileToOpen): Promise<OfferedFile> {
    return { ...(await this.#documents.open(path)), unit };
  }

  #handlers(): Handlers<WindowCall> {
    const { config, softwareOnly } = this.options;
    const documents = this.#documents;
    const card = (): string => String(cardSwitches(process.platform, this.#settings.device));
    const headers = new IncludedHeaders(this.#window, documents, (id) => this.#emit('headerChanged', id));
    const cardAtStart = card();
    return {
      startup: () => this.#startup(),
      updateSettings: (change) => this.#updateSettings(change),
      keepTunedShape: (shape) => keepTunedShape(config, shape),
      keepDraft: (draft) => documents.keepDraft(draft),
      chooseDevice: (device) => {
        this.#updateSettings({ device });
        const outOfReach = softwareOnly && device !== 'fallback';
        if (outOfReach) forgetSoftware(config);
        return { needsRestart: outOfReach || card() !== cardAtStart };
      },
      openFile: (kind) => documents.openByDialog(kind),
      openPath: (paths) => documents.openTogether(paths),
      openExample: (name) => documents.openExample(name),
      readAgain: (id) => documents.files.read(id),
      chooseSaveFile: (suggestion) => documents.chooseSaveFile(suggestion),
      beginWrite: (id) => {
        documents.files.pathOf(id);
        return this.#writes.begin((pieces) => documents.write(id, pieces));
      },
      writePiece: (piece) => this.#writes.add(piece),
      endWrite: (end) => this.#writes.end(end),
      readHeaders: (search) => headers.read(search),
      readProject: (project) => headers.project(project),
      keepFiles: (files) => documents.keepFiles(files),
      saveToFolder: (files) => documents.saveToFolder(files),
      watchFile: (id) => {
        headers.follow(id);
        documents.files.watch(id, (file) => this.#emit('changed', file));
      },
      ...this.#captures,
      ...this.#native,
      svgToPdf,
      setMenu: ({ disabled = this.#menu.disabled, kernels }) => {
        this.#menu = { disabled, kernels: kernels ?? this.#menu.kernels };
        if (kernels) this.#showMenu();
        else disableCommands(disabled);
      },
      setGpuBusy: (busy) => this.#setGpuBusy(busy),
      restartGpu: () => {
        clearTimeout(this.#cancelTimer);
        return restartGpu();
      },
    };
  }

  async #startup(): Promise<Startup> {
    const { config, notices, line } = this.options;
    const named = this.#fileToOpen;
    this.#fileToOpen = undefined;
    const file = named && (await this.#orNotice(this.#open(named)));
    this.#started = true;
    return {
      version: app.getVersion(),
      settings: this.#settings,
      tuned: config.value.tuned,
      restrictions: line.restrictions,
      notices: notices.connect((note) => this.#emit('notice', note)),
      examples: EXAMPLES,
      draft: this.#documents.draft(),
      file,
    };
  }

  #updateSettings(change: Partial<Settings>): void {
    const named = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
    this.options.config.update(({ settings }) => ({ settings: { ...settings, ...named } }));
    this.#settings = { ...this.#settings, ...named };
    if (!change.theme) return;
    nativeTheme.themeSource = change.theme;
    this.#showMenu();
  }

  #showMenu(): void {
    const { recent } = this.options.config.value;
    const documents = this.#documents;
    showMenu(
      { ...this.#menu, recent, theme: this.#settings.theme },
      {
        command: (command) => this.#command(command),
        open: () => void this.#deliver(documents.openByDialog('any')),
        openRecent: (path) => void this.#deliver(documents.open(path)),
        clearRecent: () => documents.clearRecent(),
        openExample: (file) => void this.#deliver(documents.openExample(file)),
        openKernel: (id) => this.#emit('kernel', id),
      },
    );
  }

  #command(command: MenuCommand): void {
    this.#emit('command', command);
    if (command !== 'cancel' || !this.#gpuBusy) return;
    // A page that is waiting on a hung GPU process hears nothing until that process has gone.
    clearTimeout(this.#cancelTimer);
    this.#cancelTimer = setTimeout(restartGpu, CANCEL_GRACE_MS);
  }

  #setGpuBusy(busy: boolean): void {
    this.#gpuBusy = busy;
    clearTimeout(this.#cancelTimer);
  }

  /** For when the page has gone. */
  async #dropUnfinished(): Promise<void> {
    await Promise.all([this.#writes.abandon(), this.#captures.closeCapture(), this.#native.stopNative()]);
  }

  async #recover(reason: string): Promise<void> {
    const { notices } = this.options;
    this.#started = false;
    notices.disconnect();
    await this.#dropUnfinished();
    if (this.#gpuBusy) await restartGpu();
    this.#setGpuBusy(false);
    const looping = performance.now() - this.#lastCrash < CRASH_LOOP_MS;
    if (looping && !(await this.#wantsReload(reason))) return app.quit();
    this.#lastCrash = performance.now();
    notices.add({
      id: 'window-restarted',
      level: 'warning',
      message: `The window stopped (${reason}) and was started again. Your runs, settings and kernel text were kept.`,
    });
    // Reloading from inside the event that reports the crash can crash the main process too.
    setImmediate(() => this.#window.isDestroyed() || this.#window.reload());
  }

  async #wantsReload(reason: string): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.#window, {
      type: 'error',
      message: `The window keeps stopping (${reason}).`,
      detail:
        'Your settings and kernel text are kept. If this goes on, start Gridfold with --device software.',
      buttons: ['Try Again', 'Quit'],
    });
    return response === 0;
  }

  async #deliver(opening: Promise<OfferedFile | undefined>): Promise<void> {
    const file = await this.#orNotice(opening);
    if (file) this.#emit('open', file);
  }

  async #orNotice(opening: Promise<OfferedFile | undefined>): Promise<OfferedFile | undefined> {
    try {
      return await opening;
    } catch (error) {
      this.options.notices.add({ id: 'open-failed', level: 'warning', message: messageOf(error) });
      return undefined;
    }
  }

  #emit<Name extends keyof Events>(event: Name, payload: Events[Name]): void {
    if (!this.#window.isDestroyed()) emit(this.#window.webContents, event, payload);
  }
}
