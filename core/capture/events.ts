/**
 * What the hook in a captured page reports. The page can forge any of it, so every event is checked against these
 * schemas, and its references are checked as the program is built. Ids are the hook's own, within one take.
 */
import * as z from 'zod';

const count = z.int().nonnegative();
const extent = z
  .int()
  .min(1)
  .max(2 ** 16);
const label = z.string().transform((text) => text.replace(/\p{C}/gu, ' ').trim().slice(0, 120));
const word = z.string().regex(/^[\w-]{1,80}$/);
const identifier = z
  .string()
  .regex(/^[\p{XID_Start}_]\p{XID_Continue}*$/u)
  .max(1000);

const range = z.object({ resource: count, offset: count, byteLength: count });
/** A texture is always read a whole mip level at a time. */
const level = z.object({ resource: count, mipLevel: count });
const part = z.union([range, level]);

const addressMode = z.enum(['clamp-to-edge', 'repeat', 'mirror-repeat']);
const filter = z.enum(['nearest', 'linear']);
const sampler = z
  .object({
    addressModeU: addressMode,
    addressModeV: addressMode,
    addressModeW: addressMode,
    magFilter: filter,
    minFilter: filter,
    mipmapFilter: filter,
    lodMinClamp: z.number(),
    lodMaxClamp: z.number(),
    maxAnisotropy: z.number(),
    compare: z.enum([
      'never',
      'less',
      'equal',
      'less-equal',
      'greater',
      'not-equal',
      'greater-equal',
      'always',
    ]),
  })
  .partial();

const format = word.transform((name) => name as GPUTextureFormat);
const view = z
  .object({
    format,
    dimension: z.enum(['1d', '2d', '2d-array', 'cube', 'cube-array', '3d']),
    baseMipLevel: count,
    mipLevelCount: count,
    baseArrayLayer: count,
    arrayLayerCount: count,
    swizzle: z.string().regex(/^[rgba01]{4}$/),
  })
  .partial();

/** `name` is the shader's variable. */
const slot = z.object({ group: count.max(255), binding: count.max(2 ** 16), name: identifier });
const binding = z.discriminatedUnion('kind', [
  slot.extend({ kind: z.literal('buffer'), ...range.shape }),
  slot.extend({ kind: z.literal('texture'), resource: count, view: view.optional() }),
  slot.extend({ kind: z.literal('sampler'), resource: count }),
]);

/** Why a hook has stopped recording. */
const ending = z.enum(['asked', 'launches', 'frame', 'size', 'rejected', 'lost']);

const event = <Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> => z.object({ type: z.literal(type), ...shape });

const captureEventSchema = z.discriminatedUnion('type', [
  event('device', { features: z.array(word).max(200), limits: z.record(word, z.number().nonnegative()) }),
  event('module', { id: count, label, code: z.string() }),
  event('kernel', {
    id: count,
    label,
    module: count,
    entry: identifier,
    overrides: z.record(identifier, z.number()),
  }),
  event('buffer', { id: count, label, byteLength: count }),
  event('texture', {
    id: count,
    label,
    size: z.tuple([extent, extent, extent]).readonly(),
    dimension: z.enum(['1d', '2d', '3d']),
    format,
    mipLevels: z.int().min(1).max(17),
  }),
  event('sampler', { id: count, label, descriptor: sampler }),
  /** The next `length` bytes of the message are a piece of the data that later events know by `id`. */
  event('data', { id: count, length: count, last: z.boolean() }),
  /** `initial` is data that was there before the recording began. */
  event('write', { to: part, data: count, initial: z.boolean() }),
  event('copy', { from: range, to: range }),
  event('read', { from: range }),
  event('launch', {
    kernel: count,
    blocks: z.union([z.tuple([count, count, count]).readonly(), range]),
    bindings: z.array(binding).max(1000),
    expected: z
      .array(z.object({ at: part, data: count }))
      .max(1000)
      .optional(),
  }),
  /** A launch that cannot be recorded. */
  event('omitted', { kernel: label, reason: label }),
  event('ended', {
    reason: ending,
    detail: z
      .string()
      .transform((text) => text.slice(0, 500))
      .optional(),
  }),
]);

export type CaptureEvent = z.infer<typeof captureEventSchema>;
export type CaptureEventOf<Type extends CaptureEvent['type']> = Extract<CaptureEvent, { type: Type }>;
export type CapturedPart = z.infer<typeof part>;
export type CapturedBinding = z.infer<typeof binding>;
export type HookEnding = z.infer<typeof ending>;

/**
 * A message is four bytes that give the length of this header, the header as JSON, and then the bytes of its `data`
 * events. One with no events says that the hook is still at work.
 */
export const messageHeaderSchema = z.object({ take: count.max(1), events: z.array(captureEventSchema) });
