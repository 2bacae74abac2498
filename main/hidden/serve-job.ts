/** The inside of a hidden process: an offscreen page that does one job for the process that started it. */
import { app, BrowserWindow } from 'electron';
import { basename, dirname, resolve } from 'node:path';
import { EXAMPLE_PREFIX, type CallInput, type CommandLineJob } from '../../preload/contract';
import type { CommandLine } from '../../core/options';
import { decodeSource, encodingInComments } from '../../core/options/source-text';
import { badInput } from '../../core/profile/errors';
import { locatePage } from '../capture/address';
import { captureHandlers } from '../capture/captures';
import { startChromium } from '../chromium';
import { keepTunedShape, openConfig } from '../config/config';
import { readBytes, writeBytes } from '../files/disk';
import { findHeaders, readUnits, type HeaderSearch } from '../files/headers';
import { offerReach, pipedInput } from '../files/host-reach';
import { keepFiles } from '../files/keep-files';
import { locate } from '../files/examples';
import { offer } from '../files/offers';
import { PiecewiseWrites } from '../files/piecewise-writes';
import { onScratchFile } from '../files/replace-file';
import { onGpuCrash, restartGpu } from '../gpu-process';
import { emit, serve } from '../ipc';
import { nativeHandlers } from '../native/handlers';
import { CONFIG_FOLDER, PRELOAD } from '../paths';
import { svgToPdf } from '../pdf';
import { ORIGIN } from '../protocol';
import { SAFE_PREFERENCES } from '../security';
import { endWithParent, tellParent } from './second-process';

/** What a hidden process tells the one that started it. The only message the other way is its job. */
export type HiddenMessage =
  | { type: 'ready'; hardware: boolean }
  | ({ type: 'print' } & CallInput<'print'>)
  | ({ type: 'progress' } & CallInput<'showProgress'>)
  | { type: 'scratch'; path: string }
  | { type: 'exit'; status: number }
  | { type: 'crash'; reason: string };

const tell: (message: HiddenMessage) => void = tellParent;

function named(path: string, paths: string[]): string {
  if (!paths.includes(path)) throw badInput(`${path} was not named on the command line.`);
  return path;
}

/** The files themselves say what may be read, not the page. A shipped program has none. */
async function programAt(typed: string, line: CommandLine): Promise<HeaderSearch | undefined> {
  if (typed.startsWith(EXAMPLE_PREFIX)) return undefined;
  const path = resolve(typed);
  const { code } = await decodeSource(await readBytes(path), line.encoding);
  const encoding = line.encoding ?? encodingInComments(code);
  const units = await readUnits(path, (typed === line.launch?.sourcePath && line.units) || [], encoding);
  return { path, source: { name: basename(path), code }, units, encoding };
}

function openPage(probe: boolean): void {
  const job = new Promise<CommandLineJob>((resolve) => process.once('message', resolve));
  const { webContents: page } = new BrowserWindow({
    show: false,
    width: 64,
    height: 64,
    webPreferences: { ...SAFE_PREFERENCES, preload: PRELOAD, offscreen: true, backgroundThrottling: false },
  });
  // Painting would share the GPU with the kernels that are being timed.
  page.stopPainting();
  const writes = new PiecewiseWrites();
  serve(page, {
    reportHardware: (hardware) => tell({ type: 'ready', hardware }),
    takeJob: () => job,
    readInput: async (typed) => {
      const { path, label } = locate(named(typed, (await job).line.paths));
      return {
        name: basename(path),
        ...(await offer(path === resolve(typed) ? typed : path)),
        example: label,
      };
    },
    readHeaders: async ({ file }) => {
      const { line } = await job;
      const program = await programAt(named(file, line.paths), line);
      return program ? (await findHeaders({ ...program, includeFolders: line.includes })).headers : [];
    },
    readProject: async ({ file }) => {
      const { line } = await job;
      const program = await programAt(named(file, line.paths), line);
      const files = offerReach(file, {
        folders: program ? [file, ...(line.units ?? [])].map((each) => dirname(resolve(each))) : [],
        // Only what was typed counts. A file's own comments can give it arguments too.
        args: line.launch?.parameters.cuda?.args ?? [],
        from: process.cwd(),
        input: () => pipedInput(line.deadlineMs),
      });
      return { units: program?.units, files };
    },
    keepFiles: async (files) => {
      const { outputDir } = (await job).line;
      return outputDir === undefined ? undefined : keepFiles(outputDir, files);
    },
    beginWrite: async (typed) => {
      const path = named(typed, (await job).line.outputs);
      return writes.begin((pieces) => writeBytes(path, pieces));
    },
    writePiece: (piece) => writes.add(piece),
    endWrite: (end) => writes.end(end),
    print: (output) => tell({ type: 'print', ...output }),
    showProgress: (progress) => tell({ type: 'progress', ...progress }),
    exit: (status) => tell({ type: 'exit', status }),
    keepTunedShape: (shape) => {
      const config = openConfig(CONFIG_FOLDER, ({ message }) => {
        tell({ type: 'print', stream: 'stderr', text: `Warning: ${message}\n` });
      });
      return keepTunedShape(config, shape);
    },
    ...captureHandlers({
      mode: 'headless',
      switches: async () => (await job).switches,
      locate: async (wanted) => {
        const { capture } = (await job).line;
        return locatePage(
          named('address' in wanted ? wanted.address : wanted.fileId, capture ? [capture.target] : []),
        );
      },
      onStatus: (status) => emit(page, 'capture', status),
    }),
    // This process's own folder is removed however it ends.
    ...nativeHandlers(
      app.getPath('userData'),
      async () => (await job).line.launch?.parameters.native === true,
    ),
    svgToPdf,
    setGpuBusy: () => undefined,
    restartGpu,
  });
  page.on('render-process-gone', (_, { reason }) => tell({ type: 'crash', reason }));
  page
    .loadURL(`${ORIGIN}/cli.html${probe ? '?probe' : ''}`)
    .catch(({ message }) => tell({ type: 'crash', reason: message }));
  // Switches that end the GPU process have failed their trial, even if the next such process offers the card.
  if (probe) onGpuCrash(() => tell({ type: 'ready', hardware: false }));
  else tell({ type: 'ready', hardware: false });
}

export function serveJob(probe: boolean): void {
  endWithParent();
  onScratchFile((path) => tell({ type: 'scratch', path }));
  // Electron's own handler would open a dialog that nobody sees.
  process.on('uncaughtException', ({ message }) => tell({ type: 'crash', reason: message }));
  app.dock?.hide();
  startChromium([], app.getPath('userData'), () => openPage(probe));
}
