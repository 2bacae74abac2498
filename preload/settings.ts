/** What Gridfold remembers between starts. The main process stores it; the window reads and changes it. */
import * as z from 'zod';
import type { AdapterPreference } from '../renderer/profile/device';
import {
  FILLS,
  GENERATORS,
  RUN_CLOCKS,
  type RunParameters,
  type TunedShape,
} from '../renderer/profile/request';

// Zod would otherwise probe for `eval`, which the content security policy forbids.
z.config({ jitless: true });

const count = z.int().positive();
const fileName = z.object({ name: z.string(), column: z.string().optional() });

const name = z.string();
const expression = z.string();

const kernelOptions = z.object({
  blocks: expression.optional(),
  buffers: z
    .array(
      z.union([
        z.object({ name, count: expression, fill: z.enum(FILLS) }),
        z.object({ name, file: fileName }),
      ]),
    )
    .optional(),
  set: z.array(z.object({ name, value: expression })).optional(),
  passes: z.array(z.object({ entry: name, blocks: expression })).optional(),
  print: z.array(name).optional(),
  expect: z.array(z.object({ name, file: fileName })).optional(),
  tolerance: z.number().optional(),
  bytes: expression.optional(),
});

/** Without the source, which is remembered as the draft, and without `force`, which is asked for each time. */
const parameters: z.ZodType<RunParameters, RunParameters> = z.object({
  kernel: kernelOptions.optional(),
  workload: z.string().optional(),
  variant: z.string().optional(),
  n: count.optional(),
  blocks: count.optional(),
  threads: count.optional(),
  data: z
    .discriminatedUnion('kind', [
      z.object({ kind: z.literal('generator'), generator: z.enum(GENERATORS) }),
      z.object({ kind: z.literal('values'), values: z.array(z.number()) }),
      z.object({ kind: z.literal('file'), file: fileName }),
    ])
    .optional(),
  precision: z.enum(['f32', 'extended']).optional(),
  clock: z.enum(RUN_CLOCKS).optional(),
  samples: count.optional(),
  batch: count.optional(),
  cache: z.enum(['warm', 'cold']).optional(),
});

export const tunedShapeSchema: z.ZodType<TunedShape, TunedShape> = z.object({
  device: z.string(),
  workload: z.string(),
  variant: z.string(),
  n: count,
  blocks: count,
  threads: count,
});

/** Kernel text that has not been saved, and how it was being launched. */
export const draftSchema = z.object({ name, code: z.string(), parameters: parameters.optional() });

export const preferenceSchema = z.enum([
  'high-performance',
  'low-power',
  'fallback',
] satisfies AdapterPreference[]);

export const settingsSchema = z.object({
  device: preferenceSchema,
  theme: z.enum(['system', 'light', 'dark']),
  parameters: parameters.optional(),
  /** The size of each resizable pane, by a name of the window's choosing. */
  panes: z.record(z.string(), z.number()),
  tourDismissed: z.boolean(),
});

export type Settings = z.infer<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Settings = {
  device: 'high-performance',
  theme: 'system',
  panes: {},
  tourDismissed: false,
};
