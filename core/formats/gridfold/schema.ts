/** The shape of a stored document. `consistency.ts` checks that its parts agree. */
import { z } from 'zod';
import type { NativeRun } from '../../profile/native';
import type { Profile, TexturePicture, Timing } from '../../profile/profile';
import { RUN_CLOCKS } from '../../profile/request';
import { runParametersSchema, sourceSchema } from '../../profile/request-schema';
import type { AxisName, Study } from '../../profile/study';
import type { Timeline } from '../../profile/timeline';
import { LIMITS } from '../limits';
import { amount, count, index, noteSchema, passSchema, slotType } from '../validation';
import { checkedPartsShape } from './faults-schema';
import { surveySchema } from './program-schema';
import {
  blockTraceSchema,
  countsSchema,
  accessTraceSchema,
  explainedSchema,
  recordedLaunchSchema,
  launchWritesSchema,
  wrongSchema,
} from './trace-schema';
import { byteColumn, anyNumber, indexColumn, timeColumn, timeList, valueColumn } from './numbers';

const text = z.string();
const origin = z.enum(['run', 'recording', 'import']);

const kernelNs = z.object({
  median: amount.min(1e-6),
  min: amount,
  max: amount,
  samples: count,
  noise: amount,
});

const timing: z.ZodType<Timing> = z.object({
  timer: z.enum(['timestamps', 'wall', 'events']),
  cache: z.enum(['warm', 'cold']),
  kernelNs,
  samplesNs: timeList,
  dropped: index,
  batch: count,
  stoppedBy: z.enum(['settled', 'budget', 'count']),
  timerStepNs: amount,
  emptyPassNs: amount,
  submitNs: amount,
  uploadNs: amount,
  readbackNs: amount,
  cpuNs: amount.optional(),
  bytes: amount.optional(),
  ceilingBytesPerSecond: amount.optional(),
});

const timeline: z.ZodType<Timeline> = z.object({
  clock: z.enum([...RUN_CLOCKS, 'hardware']),
  unit: z.enum(['ns', 'cycles', 'steps']),
  resolution: amount.optional(),
  pass: indexColumn,
  block: indexColumn,
  start: timeColumn,
  end: timeColumn,
  sm: indexColumn.optional(),
  phases: z
    .object({ names: z.array(text), bar: indexColumn, name: indexColumn, start: timeColumn, end: timeColumn })
    .optional(),
  stages: z
    .array(
      z.object({
        source: text.optional(),
        line: count.optional(),
        barriers: index,
        cycles: amount,
        share: amount,
      }),
    )
    .optional(),
  stagesRatio: amount.optional(),
  unaligned: z.boolean().optional(),
  assumedBlocks: z.boolean().optional(),
  runs: count.optional(),
  joined: z.boolean().optional(),
  agreement: z.object({ ratio: amount, agrees: z.boolean() }).optional(),
});

const native: z.ZodType<NativeRun> = z.object({
  compiler: text,
  multiprocessors: count.optional(),
  occupancy: z.object({ registers: index, blocks: index, share: amount }).optional(),
  webGpu: z
    .object({
      device: text,
      output: surveySchema.shape.output.unwrap(),
      kernelNs: kernelNs.optional(),
      emulated: text.optional(),
      agrees: z.boolean(),
    })
    .optional(),
});

const texture: z.ZodType<TexturePicture> = z.object({
  name: text,
  format: text,
  size: z.tuple([count, count, count]),
  width: count,
  height: count,
  pixels: byteColumn,
  range: z.tuple([anyNumber, anyNumber]).optional(),
  written: z.boolean(),
  printed: z.boolean(),
});

const profileParts = z.object({
  kind: z.literal('profile'),
  title: text,
  origin,
  createdAt: z.iso.datetime({ offset: true }).optional(),
  parameters: runParametersSchema.optional(),
  device: z
    .object({
      name: text,
      software: z.boolean(),
      vendor: text.optional(),
      architecture: text.optional(),
      subgroupSize: z.object({ min: index, max: index }).optional(),
    })
    .optional(),
  source: sourceSchema.optional(),
  survey: surveySchema.optional(),
  launch: index.optional(),
  passes: z.array(passSchema).max(LIMITS.passes),
  check: z
    .object({
      ok: z.boolean(),
      result: text,
      reference: text,
      quantity: text,
      error: anyNumber.optional(),
      reason: text.optional(),
      wrong: wrongSchema.optional(),
    })
    .optional(),
  timing: timing.optional(),
  timeline: timeline.optional(),
  native: native.optional(),
  combination: z
    .object({
      by: z.enum(['atomic', 'second-pass', 'cpu']),
      per: z.enum(['block', 'thread']),
      partials: valueColumn,
      total: text,
      slots: z.object({ limbBits: count.max(32), scale: z.number() }).optional(),
    })
    .optional(),
  buffers: z
    .array(
      z.object({
        name: text,
        scalar: slotType,
        length: index,
        values: valueColumn,
        printed: z.boolean(),
        layout: text.optional(),
        shape: z.array(count).optional(),
        expected: valueColumn.optional(),
        address: index.optional(),
      }),
    )
    .optional(),
  textures: z.array(texture).optional(),
  writes: z.array(launchWritesSchema).optional(),
  counts: countsSchema.optional(),
  ...checkedPartsShape,
  notes: z.array(noteSchema),
});

const profile: z.ZodType<Profile> = profileParts.extend({
  traces: z.array(blockTraceSchema),
  linked: z.array(recordedLaunchSchema).optional(),
  explained: explainedSchema.optional(),
});

/** Versions 1 and 2 have no data flow, and one later launch at the most. */
const profileOfAccesses: z.ZodType<Profile> = profileParts
  .extend({
    traces: z.array(accessTraceSchema),
    following: z
      .object({ pass: passSchema, trace: accessTraceSchema, writes: launchWritesSchema })
      .optional(),
  })
  .transform(({ following, ...rest }) => {
    if (!following) return rest;
    const { pass, trace, writes } = following;
    return {
      ...rest,
      linked: [{ launch: (rest.launch ?? 0) + rest.passes.length, pass, traces: [trace], writes }],
    };
  });

const axisName = text.regex(/^(n|blocks|threads|variant|precision|(set|define):.+)$/) as z.ZodType<AxisName>;
const axisValues = z.array(z.union([z.number(), text]));

const studyOf = (profileSchema: z.ZodType<Profile>): z.ZodType<Study> =>
  z.object({
    kind: z.enum(['sweep', 'ladder', 'precision', 'tune']),
    title: text,
    origin,
    axes: z.array(z.object({ name: axisName, values: axisValues.min(1) })),
    points: z.array(
      z.object({
        at: axisValues,
        profile: profileSchema.optional(),
        refusal: text.optional(),
        agrees: z.boolean().optional(),
        step: z.object({ label: text, change: text }).optional(),
        cpuF32Error: anyNumber.optional(),
      }),
    ),
  });

export function documentSchemas(version: number): {
  profileSchema: z.ZodType<Profile>;
  studySchema: z.ZodType<Study>;
} {
  const profileSchema = version < 3 ? profileOfAccesses : profile;
  return { profileSchema, studySchema: studyOf(profileSchema) };
}
