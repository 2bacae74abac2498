/** Pieces of zod schemas that stored formats share. */
import { z } from 'zod';
import { badInput } from '../profile/errors';
import { volume } from '../profile/launch';
// That module sets zod up for the page's content security policy, which must come before any schema is made.
import '../profile/request-schema';
import { SLOT_BYTES, type SlotType } from '../profile/sites';
import { LIMITS } from './limits';

export const index = z.int().min(0).max(0xffffffff);
export const count = z.int().min(1);
export const amount = z.number().min(0).max(1e30);
export const slotType = z.enum(Object.keys(SLOT_BYTES) as SlotType[]);

const side = count.max(0xffffffff);
const dimensions = (most: number): z.ZodType<[number, number, number]> =>
  z.tuple([side, side, side]).refine((sides) => volume(sides) <= most, 'is too large');

export const passSchema = z.object({
  name: z.string(),
  blocks: dimensions(2 ** 32),
  threads: dimensions(LIMITS.threads).optional(),
  overrides: z.record(z.string(), z.number()).optional(),
  emulated: z.array(z.string()).optional(),
});

export const noteSchema = z.object({
  id: z.string(),
  level: z.enum(['info', 'warning']),
  message: z.string(),
});

/** A list checked in one plain loop: `z.array` is many times slower over millions of numbers. */
export function listOf<Item>(what: string, accepts: (item: unknown) => boolean): z.ZodType<Item[]> {
  return z.custom<Item[]>((list) => Array.isArray(list) && list.every(accepts), `is not a list of ${what}`);
}

export const numberList = listOf<number>('numbers', Number.isFinite);

export function insist(holds: boolean, fault: string): void {
  if (!holds) throw badInput(`It is damaged: ${fault}. Save it again.`);
}

/** Throws a `Failure` that names the first field at fault. */
export function parseWith<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw badInput(
    `It is damaged at ${z.core.toDotPath(path) || 'its top level'} (${message}). Save it again.`,
  );
}
