/** What Gridfold remembers between starts. The main process stores it; the window reads and changes it. */
import * as z from 'zod';
import type { AdapterPreference } from '../core/profile/device';
import type { RunParameters, TunedShape } from '../core/profile/request';
import { runParametersSchema, sourceSchema } from '../core/profile/request-schema';

const count = z.int().positive();

/** A kernel's text is remembered as the draft, and `force` is asked for each time. */
const parameters = runParametersSchema.transform((all): RunParameters => ({
  ...all,
  source: undefined,
  force: undefined,
}));

export const tunedShapeSchema: z.ZodType<TunedShape, TunedShape> = z.object({
  device: z.string(),
  workload: z.string(),
  variant: z.string(),
  n: count,
  blocks: count,
  threads: count,
});

/** Kernel text that has not been saved, and how it was being launched. */
export const draftSchema = sourceSchema.extend({
  parameters: parameters.optional(),
  /** The text of the file that it is an edit of, as that was last read or written. An older draft lacks it. */
  savedCode: z.string().optional(),
});

export const preferenceSchema = z.enum([
  'high-performance',
  'low-power',
  'fallback',
] satisfies AdapterPreference[]);

export const settingsSchema = z.object({
  device: preferenceSchema,
  theme: z.enum(['system', 'light', 'dark']),
  parameters: parameters.optional(),
  /** That in which the built-in kernels run. Parameters stored without one were run in WGSL. */
  language: z.enum(['cuda', 'wgsl']).optional(),
  /** The size of each resizable pane, by a name of the window's choosing. */
  panes: z.record(z.string(), z.number()),
  /** Which folded parts of the window the user has opened or closed, by names of the window's choosing. */
  opened: z.record(z.string(), z.boolean()).optional(),
  /** The titles of the exercises that have been solved. */
  solved: z.array(z.string()).optional(),
  tourDismissed: z.boolean(),
});

export type Settings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Settings = {
  device: 'high-performance',
  theme: 'system',
  panes: {},
  tourDismissed: false,
};
