/** The stored shape of what the checked run found. */
import { z } from 'zod';
import { FAULT_CAUSES, FAULT_IDS, type Coverage, type Fault } from '../../profile/faults';
import { amount, count, index } from '../validation';

const text = z.string();
const place = z.object({ source: text.optional(), line: index });
const range = z.tuple([index, index]);
/** A count over a whole launch, which may pass 2^32. */
const tally = z.int().min(0);

const party = z.object({
  operation: index,
  by: text,
  stream: z.int(),
  place: place.optional(),
  kind: z.enum(['read', 'write', 'update']),
});

const fault: z.ZodType<Fault> = z.object({
  id: z.enum(FAULT_IDS),
  launch: index,
  launches: count.optional(),
  kernel: text.optional(),
  places: z.array(place),
  count: tally,
  outOf: tally.optional(),
  target: z
    .object({
      variable: text,
      space: z.enum(['workgroup', 'storage', 'private']),
      index: z.int(),
      length: tally.optional(),
      text,
      stride: count.optional(),
      packedStride: count.optional(),
      others: z.array(z.int()).optional(),
    })
    .optional(),
  accesses: z
    .array(
      place.extend({
        kind: z.enum(['read', 'write', 'update', 'barrier']),
        atomic: z.boolean().optional(),
        block: index,
        thread: index,
        interval: index.optional(),
      }),
    )
    .optional(),
  parties: z.tuple([party, party]).optional(),
  threads: range.optional(),
  blocks: range.optional(),
  cause: z.enum(FAULT_CAUSES).optional(),
  harmless: z.enum(['discarded', 'same-value']).optional(),
  value: text.optional(),
  reason: text.optional(),
  alignment: z.object({ needed: count, offset: z.int() }).optional(),
});

const coverage: z.ZodType<Coverage> = z.object({
  launches: index,
  blocks: tally,
  compileNs: amount.optional(),
  ns: amount.optional(),
  shadowBytes: tally.optional(),
  complete: z.boolean(),
  lookedFor: z.array(z.enum(FAULT_IDS)),
  leftOut: z.array(text),
});

/** The fields of `CheckedParts`, to spread into a profile's schema. */
export const checkedPartsShape = { faults: z.array(fault).optional(), checked: coverage.optional() };
