/** Checks stored run parameters: the config and the `.gridfold` file both hold them. */
import { z } from 'zod';
import { FILLS, GENERATORS } from './fills';
import { RANDS, RUN_CLOCKS, TENSOR_TYPES, type RunParameters } from './request';

// Without this zod compiles its checks with `new Function`, which the page's CSP forbids.
z.config({ jitless: true });

const count = z.int().min(1);
const index = z.int().min(0);
const name = z.string();
const expression = z.string();
const file = z.object({ name, column: z.string().optional() });

const fill = z.enum(FILLS);
const range = z.tuple([z.number(), z.number()]).optional();

const type = z.enum(TENSOR_TYPES).optional();

export const sourceSchema = z.object({ name, code: z.string() });

const kernel = z
  .object({
    blocks: expression,
    buffers: z.array(
      z.union([z.object({ name, count: expression, fill, range, type }), z.object({ name, file })]),
    ),
    textures: z.array(
      z.union([z.object({ name, size: expression, fill: fill.optional(), range }), z.object({ name, file })]),
    ),
    set: z.array(z.object({ name, value: expression })),
    passes: z.array(z.object({ entry: name, blocks: expression })),
    print: z.array(name),
    expect: z.array(z.object({ name, file })),
    tolerance: z.number().min(0),
    bytes: expression,
    call: name,
    threads: expression,
    shared: expression,
    against: file,
    reference: name,
    guess: z.boolean(),
  })
  .partial();

const data = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('generator'), generator: z.enum(GENERATORS) }),
  z.object({ kind: z.literal('values'), values: z.array(z.number()) }),
  z.object({ kind: z.literal('file'), file }),
]);

/** Parsing drops unknown fields, and so a data file's bytes. */
export const runParametersSchema: z.ZodType<RunParameters> = z
  .object({
    workload: name,
    variant: name,
    source: sourceSchema,
    kernel,
    n: count,
    blocks: count,
    threads: count,
    data,
    precision: z.enum(['f32', 'extended']),
    cuda: z
      .object({ defines: z.array(z.string()), args: z.array(z.string()), rand: z.enum(RANDS) })
      .partial(),
    launch: z.union([index, name]),
    clock: z.enum(RUN_CLOCKS),
    samples: count,
    batch: count,
    cache: z.enum(['warm', 'cold']),
    stages: z.object({ pass: index, block: index }),
    check: z.boolean(),
    timingOnly: z.boolean(),
    force: z.boolean(),
  })
  .partial();
