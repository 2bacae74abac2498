/** Drives the real app. Import `test` and `expect` from here, and take `launch` and `folder` as fixtures. */
import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project.js';
import { executableIn, runtimeFolder } from '../../scripts/runtime.js';

export { expect };

// Each worker has a screen of its own, with its own focus and clipboard.
const display = process.env.GRIDFOLD_DISPLAYS?.split(',')[Number(process.env.TEST_PARALLEL_INDEX ?? 0)];
if (display) process.env.DISPLAY = display;

export interface LaunchOptions {
  /** After the app's folder: a file to open, or options. */
  args?: string[];
  env?: Record<string, string>;
  /** Settings to start from, such as `{ theme: 'dark', tourDismissed: true }`. */
  settings?: Record<string, unknown>;
  /** The config folder of an earlier launch, to start again where it ended. A fresh one by default. */
  configFolder?: string;
  /** The page's size. */
  size?: { width: number; height: number };
  /** Console errors that this test causes on purpose. Any other fails it. */
  expectedErrors?: RegExp[];
}

export interface Gridfold {
  app: ElectronApplication;
  page: Page;
  configFolder: string;
  /** Clicks a native menu item by its id: a MenuCommand, `open`, `recent:0`, `example:FILE` or `kernel:ID`. */
  menu(id: string): Promise<void>;
  /** Has the next native open or save dialog give this path; without one, the dialog is cancelled. */
  answerDialog(path: string): Promise<void>;
  /** The native questions so far. Later ones are answered with the button of this index: at first, the first. */
  questions(button?: number): Promise<string[]>;
  /** Drops real files on the window. */
  drop(path: string | string[]): Promise<void>;
  /** Quits, and throws if the page logged an unexpected error. */
  close(): Promise<void>;
}

function stubDialogs({ dialog }) {
  const answers: string[] = (globalThis.dialogAnswers = []);
  dialog.showOpenDialog = async () => ({ canceled: answers.length === 0, filePaths: answers.splice(0, 1) });
  const questions = (globalThis.questions = { asked: [], button: 0 });
  dialog.showMessageBox = async (_, { message, detail }) => {
    questions.asked.push(`${message}\n${detail}`);
    return { response: questions.button };
  };
  dialog.showSaveDialog = async () => ({ canceled: answers.length === 0, filePath: answers.shift() ?? '' });
}

async function clickMenuItem(app: ElectronApplication, id: string) {
  const click = ({ Menu }, id: string) => {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id);
    if (item?.enabled) item.click();
    return Boolean(item?.enabled);
  };
  await expect.poll(() => app.evaluate(click, id), { message: `the menu item ${id} is enabled` }).toBe(true);
}

async function drop(page: Page, path: string | string[]) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [path].flat(), dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', { type, x: 500, y: 300, data });
  }
  await devtools.detach();
}

/** Now and then Playwright attaches while the first page is changing processes, and then waits for it for ever. */
async function startElectron(options: Parameters<typeof _electron.launch>[0]) {
  try {
    return await _electron.launch({ ...options, timeout: 15_000 });
  } catch (error) {
    if (error.name !== 'TimeoutError') throw error;
    return _electron.launch({ ...options, timeout: 90_000 });
  }
}

/** Needs a built app and a display. The caller closes it; the `launch` fixture does so by itself. */
export async function launch(options: LaunchOptions = {}): Promise<Gridfold> {
  const configFolder = options.configFolder ?? mkdtempSync(join(tmpdir(), 'gridfold-config-'));
  if (options.settings) {
    const settings = {
      device: 'high-performance',
      theme: 'system',
      panes: {},
      tourDismissed: false,
      ...options.settings,
    };
    mkdirSync(configFolder, { recursive: true });
    writeFileSync(join(configFolder, 'config.json'), JSON.stringify({ version: 1, settings }));
  }
  const app = await startElectron({
    executablePath: executableIn(runtimeFolder()),
    args: [ROOT, ...(options.args ?? [])],
    env: { ...process.env, GRIDFOLD_CONFIG_DIR: configFolder, ...options.env },
    // Leaves the theme to the app, where Playwright would force a light one.
    colorScheme: null,
  });

  const errors: string[] = [];
  app.context().on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  app.context().on('weberror', (error) => errors.push(error.error().stack ?? error.error().message));
  const page = await app.firstWindow({ timeout: 120_000 });
  await app.evaluate(stubDialogs);
  if (options.size) {
    await app.evaluate(({ BrowserWindow }, { width, height }) => {
      BrowserWindow.getAllWindows()[0].setContentSize(width, height);
    }, options.size);
  }
  await page.waitForLoadState();

  return {
    app,
    page,
    configFolder,
    menu: (id) => clickMenuItem(app, id),
    answerDialog: (path) => app.evaluate((_, answer) => void globalThis.dialogAnswers.push(answer), path),
    questions: (button) =>
      app.evaluate((_, button) => {
        globalThis.questions.button = button ?? globalThis.questions.button;
        return globalThis.questions.asked;
      }, button),
    drop: (path) => drop(page, path),
    async close() {
      await app.close();
      const unexpected = errors
        .splice(0)
        .filter((text) => !options.expectedErrors?.some((known) => known.test(text)));
      expect(unexpected, 'errors in the page’s console').toEqual([]);
    },
  };
}

export const test = base.extend<{ folder: string; launch: typeof launch }>({
  /** An empty folder, removed after the test. */
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'gridfold-test-'));
    await use(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },
  launch: async ({ folder }, use) => {
    const launched: Gridfold[] = [];
    await use(async (options) => {
      const gridfold = await launch({ configFolder: join(folder, `.config-${launched.length}`), ...options });
      launched.push(gridfold);
      return gridfold;
    });
    await Promise.all(launched.map((gridfold) => gridfold.close()));
  },
});
