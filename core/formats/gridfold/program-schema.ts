/** The shape of a stored survey and its program. `program-consistency.ts` checks that their parts agree. */
import { z } from 'zod';
import { FILLS, GENERATORS } from '../../profile/fills';
import { sourceSchema } from '../../profile/request-schema';
import type { Survey } from '../../profile/survey';
import { HOST, MOST_LANES } from '../../program/operations';
import type { ValueType } from '../../program/probes';
import type { Command, Contents, Kernel, Program, Resource, ShaderModule } from '../../program/program';
import { LIMITS } from '../limits';
import { amount, count, index, noteSchema, slotType } from '../validation';
import { checkedPartsShape } from './faults-schema';
import { byteColumn } from './numbers';

const text = z.string();
const flag = z.boolean().optional();
const byteCount = z.int().min(0);
const language = z.enum(['wgsl', 'cuda']);
const place = z.object({ source: text.optional(), line: index });
/** An indirect launch may have no blocks. */
const dim3 = z.tuple([index, index, index]);
const sides = z.tuple([count, count, count]);
const threads = sides.refine(([x, y, z]) => x * y * z <= LIMITS.threads, 'is too large');

/** A word of one of WebGPU's enumerations. The device knows which there are, and refuses any other. */
const gpuWord = <Word extends string>(): z.ZodType<Word> =>
  z.custom<Word>(
    (word) => typeof word === 'string' && /^[a-z0-9-]{1,40}$/.test(word),
    'is not a WebGPU name',
  );

export const hashSchema = text.regex(/^[0-9a-f]{64}$/);

const contents: z.ZodType<Contents> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('bytes'), bytes: byteColumn }),
  z.object({ kind: z.literal('blob'), hash: hashSchema }),
  z.object({
    kind: z.literal('recipe'),
    recipe: z.enum([...FILLS, ...GENERATORS]),
    first: byteCount,
    count: byteCount,
    scalar: z.enum(['i32', 'u32', 'f32']),
    seed: z.number().optional(),
    range: z.tuple([z.number(), z.number()]).optional(),
  }),
]);

const sampler = z
  .object({
    label: text,
    addressModeU: gpuWord<GPUAddressMode>(),
    addressModeV: gpuWord<GPUAddressMode>(),
    addressModeW: gpuWord<GPUAddressMode>(),
    magFilter: gpuWord<GPUFilterMode>(),
    minFilter: gpuWord<GPUFilterMode>(),
    mipmapFilter: gpuWord<GPUMipmapFilterMode>(),
    lodMinClamp: z.number(),
    lodMaxClamp: z.number(),
    compare: gpuWord<GPUCompareFunction>(),
    maxAnisotropy: index,
  })
  .partial();

const textureView = z
  .object({
    label: text,
    format: gpuWord<GPUTextureFormat>(),
    dimension: gpuWord<GPUTextureViewDimension>(),
    usage: index,
    aspect: gpuWord<GPUTextureAspect>(),
    baseMipLevel: index,
    mipLevelCount: index,
    baseArrayLayer: index,
    arrayLayerCount: index,
    swizzle: gpuWord(),
  })
  .partial();

const resource: z.ZodType<Resource> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('buffer'), name: text, byteLength: byteCount, contents: contents.optional() }),
  z.object({
    kind: z.literal('texture'),
    name: text,
    size: sides,
    dimension: z.enum(['1d', '2d', '3d']),
    format: gpuWord<GPUTextureFormat>(),
    mipLevels: count.max(32).optional(),
    contents: contents.optional(),
  }),
  z.object({ kind: z.literal('sampler'), name: text, descriptor: sampler }),
]);

const valueType: z.ZodType<ValueType> = z.object({
  name: text,
  byteLength: index,
  numbers: z.array(z.object({ type: slotType, offset: index, part: text.optional() })),
});

const shaderModule: z.ZodType<ShaderModule> = z.object({
  source: text,
  code: text,
  map: z.object({ lines: z.array(place.nullable()), names: z.record(text, text) }).optional(),
});

const kernel: z.ZodType<Kernel> = z.object({
  name: text,
  module: index,
  entry: text,
  overrides: z.record(text, z.number()),
  threads: threads.optional(),
  clockFunction: text.optional(),
  epilogue: text.optional(),
  emulated: z.array(text).optional(),
  lowered: z.object({ symbol: text, sharedBytes: index, floats: z.literal('exact').optional() }).optional(),
});

const range = z.object({ resource: index, offset: byteCount, byteLength: byteCount });
const region = z.object({ resource: index, mipLevel: index, origin: dim3, size: dim3 });
const slot = z.object({ group: index, binding: index });
const placed = z.object({ place: place.optional() });

const binding = z.discriminatedUnion('kind', [
  slot.extend({ kind: z.literal('buffer'), ...range.shape }),
  slot.extend({ kind: z.literal('texture'), resource: index, view: textureView.optional() }),
  slot.extend({ kind: z.literal('sampler'), resource: index }),
  slot.extend({ kind: z.literal('uniform'), bytes: byteColumn }),
]);

const allocation = z.object({
  name: text,
  address: index,
  range,
  element: valueType.optional(),
  freed: flag,
  place: place.optional(),
  pitch: count.optional(),
});

const rows = z.object({ pitch: count, width: count }).optional();

const operation = placed.extend({
  kind: z.enum(['launch', 'copy', 'fill', 'event', 'wait', 'access']),
  stream: z.int().min(HOST).max(MOST_LANES),
  after: z.array(index).optional(),
  position: index,
  touches: z
    .array(z.object({ kind: z.enum(['read', 'write', 'update']), address: index, byteLength: index, rows }))
    .optional(),
});

const command: z.ZodType<Command> = z.discriminatedUnion('kind', [
  placed.extend({
    kind: z.literal('write'),
    to: z.union([range, region]),
    contents: contents.optional(),
    rows,
    internal: flag,
  }),
  placed.extend({ kind: z.literal('read'), from: range, rows }),
  placed.extend({ kind: z.literal('copy'), from: range, to: range }),
  placed.extend({ kind: z.literal('allocate'), range }),
  placed.extend({
    kind: z.literal('launch'),
    kernel: index,
    blocks: z.union([dim3, range]),
    bindings: z.array(binding),
    allocations: z.array(allocation).optional(),
    expected: z.array(z.object({ at: z.union([range, region]), contents })).optional(),
  }),
]);

/** Its blobs lie outside the JSON, and are attached once it has been read. */
const program: z.ZodType<Program> = z
  .object({
    id: text,
    language,
    sources: z.array(sourceSchema),
    modules: z.array(shaderModule),
    kernels: z.array(kernel),
    resources: z.array(resource),
    commands: z.array(command).max(LIMITS.commands),
    deviceIr: text.optional(),
    globalAddresses: z.array(index).optional(),
    operations: z.array(operation).optional(),
    notes: z.array(noteSchema).optional(),
    faults: checkedPartsShape.faults,
    cutAt: index.optional(),
    requires: z.object({ features: z.array(gpuWord()), limits: z.record(text, amount) }).optional(),
  })
  .transform((parts) => ({ ...parts, blobs: {} }));

const timed = placed.extend({ ns: amount.optional(), startNs: amount.optional() });

export const surveySchema = z.object({
  language: language.optional(),
  commands: z
    .array(
      z.discriminatedUnion('kind', [
        timed.extend({
          kind: z.literal('launch'),
          kernel: text,
          blocks: dim3.optional(),
          threads: threads.optional(),
          matches: flag,
        }),
        timed.extend({ kind: z.enum(['write', 'read', 'copy']), bytes: byteCount.optional() }),
      ]),
    )
    .max(LIMITS.commands),
  sources: z.array(sourceSchema).optional(),
  output: z
    .object({
      stdout: text,
      stderr: text,
      exitCode: z.int().optional(),
      stopped: text.optional(),
      files: z.array(z.object({ name: text, byteLength: z.int() })).optional(),
    })
    .optional(),
  program: program.optional(),
}) satisfies z.ZodType<Survey>;
