import { join } from 'node:path';
import * as z from 'zod';
import { DEFAULT_SETTINGS, draftSchema, settingsSchema, tunedShapeSchema } from '../../preload/settings';
import type { Note } from '../../core/profile/profile';
import type { TunedShape } from '../../core/profile/request';
import { StoredFile } from './stored-file';

/** The switch set that discovery settled on, and the machine as it was then. */
const discovery = z.object({ switches: z.string(), machine: z.string() });

const configSchema = z.object({
  version: z.literal(1),
  settings: settingsSchema.default(DEFAULT_SETTINGS),
  window: z
    .object({
      x: z.int(),
      y: z.int(),
      width: z.int().positive(),
      height: z.int().positive(),
      maximized: z.boolean(),
    })
    .optional(),
  /** The window and the command line reach a GPU by different switches. */
  discovered: z.object({ window: discovery.optional(), headless: discovery.optional() }).default({}),
  tuned: z.array(tunedShapeSchema).default([]),
  recent: z.array(z.string()).default([]),
  /** For a recent CUDA file: the files that it was opened with, and their folders. */
  projects: z
    .record(z.string(), z.object({ unitPaths: z.array(z.string()), includeFolders: z.array(z.string()) }))
    .optional(),
  /** Where the file dialogs open. */
  folder: z.string().optional(),
});

const draftFileSchema = z.object({
  version: z.literal(1),
  draft: draftSchema.extend({ path: z.string().optional() }).optional(),
});

export type Config = StoredFile<z.infer<typeof configSchema>>;
export type DraftFile = StoredFile<z.infer<typeof draftFileSchema>>;

export function openConfig(folder: string, notify: (note: Note) => void): Config {
  return new StoredFile(
    join(folder, 'config.json'),
    configSchema,
    configSchema.parse({ version: 1 }),
    notify,
  );
}

/** Kept apart from the config: it is written as the user types, and outlives a damaged config. */
export function openDraftFile(folder: string, notify: (note: Note) => void): DraftFile {
  return new StoredFile(join(folder, 'draft.json'), draftFileSchema, { version: 1 }, notify);
}

/** Keeps a shape in place of any that was tuned for the same device, kernel and size. */
export function keepTunedShape(config: Config, shape: TunedShape): TunedShape[] {
  const keys = ['device', 'workload', 'variant', 'n'] as const;
  config.update(({ tuned }) => ({
    tuned: [...tuned.filter((old) => keys.some((key) => old[key] !== shape[key])), shape],
  }));
  return config.value.tuned;
}
