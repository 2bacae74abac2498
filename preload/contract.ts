/**
 * Everything that crosses between the main process and a page. The bridge (`window.gridfold`) and the main
 * process's handlers are both derived from these tables, and every call's input is checked against its schema.
 */
import * as z from 'zod';
import { nativeFileSchema, nativeJobSchema, type NativeReply, type Toolkit } from '../core/native/job';
import type { CommandLine } from '../core/options';
import type { AdapterPreference, Restriction } from '../core/profile/device';
import type { Note } from '../core/profile/profile';
import type { CudaTarget, TunedShape } from '../core/profile/request';
import { sourceSchema } from '../core/profile/request-schema';
import type { Source } from '../core/profile/source';
import type { ImportUnit } from '../core/profile/units';
import { recordingLimitsSchema, type CaptureReply, type CaptureStatus } from './capture';
import { draftSchema, preferenceSchema, settingsSchema, tunedShapeSchema, type Settings } from './settings';

/** The items of the native menus that the window carries out. */
export const MENU_COMMANDS = [
  'new-kernel',
  'new-cuda',
  'capture',
  'save',
  'save-kernel',
  'export',
  'run',
  'cancel',
  'check',
  'ladder',
  'sweep',
  'tune',
  'precision',
  'devices',
  'examples',
  'theme-system',
  'theme-light',
  'theme-dark',
  'present',
  'tour',
  'lesson',
  'shortcuts',
] as const;
export type MenuCommand = (typeof MENU_COMMANDS)[number];

/** A file that the user chose. The page knows it by an id, and can reach no other. */
export interface ChosenFile {
  id: string;
  name: string;
}

/** A file that the page may read once, with `readBlob` or `readBytes` of renderer/host/files.ts. */
export interface OfferedFile extends ChosenFile {
  url: string;
  size: number;
  /** The label of a recording that ships with Gridfold. */
  example?: string;
  /** The unit of a trace's times, where the command line gives one. */
  unit?: ImportUnit;
  /** The names of the source files that were opened with it, to make one program. */
  companions?: string[];
}

/** A small file with its contents. */
export interface OpenedFile extends Omit<OfferedFile, 'url' | 'size'> {
  bytes: Uint8Array<ArrayBuffer>;
}

/** On the command line, this marks a recording or a kernel that ships with Gridfold. */
export const EXAMPLE_PREFIX = 'example:';

export interface ExampleFile {
  file: string;
  label: string;
  description?: string;
}

/** `fileId` is the file that the draft is an edit of. */
const draft = draftSchema.extend({ fileId: z.string().optional() });
export type StoredDraft = z.infer<typeof draft>;

export interface Startup {
  version: string;
  settings: Settings;
  tuned: TunedShape[];
  restrictions: Restriction[];
  /** To be shown: no GPU was found, the settings were damaged, the window had to be reloaded. */
  notices: Note[];
  examples: ExampleFile[];
  draft?: StoredDraft;
  /** The file named on the command line. */
  file?: OfferedFile;
}

/** What the command line's page is to do. */
export interface CommandLineJob {
  line: CommandLine;
  device: AdapterPreference;
  /** The Chromium switches that reach the device. */
  switches: string[];
  tuned: TunedShape[];
  examples: ExampleFile[];
  terminal: { columns: number; colour: boolean };
}

interface Call<Schema, Result> {
  input: Schema;
  /** Only its type is used. */
  output: Result;
}

function call<Result = void>(): <Schema extends z.ZodType>(input: Schema) => Call<Schema, Result> {
  return (input) => ({ input, output: undefined as Result });
}

const nothing = z.void();
const id = z.string().max(100);
const name = z.string().max(1000);
const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);
const pixels = z.number().min(1).max(20_000);
const filters = z.array(z.object({ name, extensions: z.array(name) }));

/** A call that fails rejects with an Error whose message is fit to show. */
const windowCalls = {
  startup: call<Startup>()(nothing),
  /** Changes only the settings that are named. */
  updateSettings: call()(settingsSchema.partial()),
  /** Gives all the shapes that are now kept. */
  keepTunedShape: call<TunedShape[]>()(tunedShapeSchema),
  /** Stores the draft at once; `undefined` forgets it. */
  keepDraft: call()(draft.optional()),
  /** Stores the choice. Where the system needs a restart to change cards, says so. */
  chooseDevice: call<{ needsRestart: boolean }>()(preferenceSchema),

  /** A native dialog; nothing if it is cancelled. `any` offers profiles, traces and kernels; `page` is for a capture. */
  openFile: call<OfferedFile | undefined>()(z.enum(['any', 'kernel', 'data', 'picture', 'page'])),
  openExample: call<OfferedFile>()(name),
  /** A chosen file as it is now; nothing if it has gone. */
  readAgain: call<OpenedFile | undefined>()(id),
  /** A native dialog; nothing if it is cancelled. Follow it with `saveFile` of renderer/host/files.ts. */
  chooseSaveFile: call<ChosenFile | undefined>()(z.object({ name, filters })),
  /** The three calls of `saveFile`. The first takes the target, and gives the id of the write. */
  beginWrite: call<string>()(z.string()),
  writePiece: call()(z.object({ id, bytes })),
  endWrite: call()(z.object({ id, keep: z.boolean() })),
  /**
   * The local headers that a CUDA source and its other files include. `file` is its id, or on the command line its
   * path as typed. The window asks the user once before it reads outside the file's folder; with `ask` false such a
   * header is left out.
   */
  readHeaders: call<Source[]>()(
    z.object({ file: z.string(), source: sourceSchema, ask: z.boolean().optional() }),
  ),
  /**
   * The files that were named or opened with that source, and where its host's reads are served. In the window, the user
   * is asked before the host reads a file that only `args` bring within its reach.
   */
  readProject: call<Pick<CudaTarget, 'units' | 'files'>>()(
    z.object({ file: z.string(), args: z.array(z.string()).optional() }),
  ),
  /** Keeps what a host wrote, in `--output-dir` or in a folder that it asks for. Gives the names; nothing if it is cancelled. */
  keepFiles: call<string[] | undefined>()(z.array(z.object({ name, bytes }))),
  /** Asks for a folder, and writes new files into it. Gives the folder's name; nothing if it is cancelled. */
  saveToFolder: call<string | undefined>()(z.array(z.object({ name, bytes }))),
  /** Reports changes that other programs make to this file, in place of the last one watched. */
  watchFile: call()(id.optional()),
  /** A vector page for each picture, of the size given in CSS pixels. */
  svgToPdf: call<Uint8Array<ArrayBuffer>>()(
    z.object({ svg: z.union([z.string(), z.array(z.string()).min(1)]), width: pixels, height: pixels }),
  ),

  /** The calls of renderer/host/capture.ts. The first answers when the capture has ended. */
  capturePage: call<CaptureReply>()(
    z.object({
      page: z.union([z.object({ address: z.string() }), z.object({ fileId: id })]),
      record: recordingLimitsSchema.optional(),
    }),
  ),
  recordPage: call()(z.object({ limits: recordingLimitsSchema, reload: z.boolean() })),
  stopCapture: call()(nothing),
  closeCapture: call()(nothing),

  /** The calls that `Nvcc` of core/native/job.ts describes. */
  findNvcc: call<Toolkit>()(nothing),
  allowNative: call<boolean>()(nativeFileSchema),
  runNative: call<NativeReply>()(nativeJobSchema),
  stopNative: call()(nothing),

  /** Greys out menu items, and lists example kernels in the Examples menu, with a submenu for each group. */
  setMenu: call()(
    z.object({
      disabled: z.array(z.enum(MENU_COMMANDS)).optional(),
      kernels: z.array(z.object({ id, label: name, group: name.optional() })).optional(),
    }),
  ),
  /** While the GPU is busy, the native Cancel ends its process unless the page answers first. */
  setGpuBusy: call()(z.boolean()),
  /** Ends the GPU process, which is the only way to stop a kernel that never ends. */
  restartGpu: call()(nothing),
};

/** Answered only for the command line's hidden page, as are the calls for writing, headers, PDFs, captures and the GPU. */
const commandLineCalls = {
  /** Whether this process's switches reached a hardware adapter. */
  reportHardware: call()(z.boolean()),
  takeJob: call<CommandLineJob>()(nothing),
  /** Only the paths that the job names can be read and written. */
  readInput: call<Omit<OfferedFile, 'id'>>()(z.string()),
  print: call()(z.object({ stream: z.enum(['stdout', 'stderr']), text: z.string() })),
  showProgress: call()(z.object({ label: z.string(), fraction: z.number() })),
  exit: call()(z.int()),
};

/** Called by the preload script alone, which turns each dropped `File` into its path. */
const privateCalls = {
  openPath: call<OfferedFile>()(z.array(z.string().min(1)).min(1)),
};

export interface Events {
  command: MenuCommand;
  /** From Open, Open Recent, Examples, or another program. */
  open: OfferedFile;
  /** The id of an example kernel chosen in the Examples menu. */
  kernel: string;
  /** The watched file, as it now is. */
  changed: OpenedFile;
  /** A header that the watched file includes has changed. Gives the watched file's id. */
  headerChanged: string;
  capture: CaptureStatus;
  notice: Note;
  gpuCrash: undefined;
}

export const bridgeCalls = { ...windowCalls, ...commandLineCalls };
export const calls = { ...bridgeCalls, ...privateCalls };

export type Calls = typeof calls;
export type WindowCall = keyof typeof windowCalls | keyof typeof privateCalls;
export type CallInput<Name extends keyof Calls> = z.infer<Calls[Name]['input']>;
export type CallOutput<Name extends keyof Calls> = Calls[Name]['output'];

/** Electron would wrap a thrown error's message in its own words, so failures travel as values. */
export type Reply<Value> = { value: Value } | { failure: string };

export type Bridge = {
  [Name in keyof typeof bridgeCalls]: (input: CallInput<Name>) => Promise<CallOutput<Name>>;
} & {
  openDropped(...files: File[]): Promise<OfferedFile>;
  /** Gives a function that ends the subscription. */
  on<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): () => void;
};

declare global {
  interface Window {
    gridfold: Bridge;
  }
}
