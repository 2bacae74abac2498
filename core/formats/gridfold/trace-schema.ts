/** The shape of what the traced and the counted runs leave in a stored profile. */
import { z } from 'zod';
import type { BlockTrace, ExplainedElement, LaunchWrites, RecordedLaunch } from '../../profile/block-trace';
import { SITE_KINDS, type Site, type Term } from '../../profile/sites';
import type { Counts } from '../../profile/line-figures';
import { LIMITS } from '../limits';
import { amount, count, index, passSchema, slotType as type } from '../validation';
import { byStep } from './log-order';
import { anyNumber, indexColumn, valueColumn } from './numbers';
import { withLog } from './trace-migration';

const text = z.string();
const place = { source: text.optional(), line: index };

const flag = z.boolean().optional();
const numbers = z.array(z.object({ type, offset: index, part: text.optional(), upperPart: text.optional() }));

const variables = z.array(
  z.object({
    name: text,
    space: z.enum(['workgroup', 'storage']),
    scalar: type,
    length: index,
    elementSlots: count,
    shape: z.array(index),
    numbers: numbers.optional(),
    address: index.optional(),
    storage: z.object({ resource: index, offset: index }).optional(),
  }),
);

const accessSites = z.array(
  z.object({
    ...place,
    variable: index,
    kind: z.enum(['read', 'write', 'update']),
    atomic: z.boolean(),
    operation: text.optional(),
    // Views visit every slot that a site touches.
    width: count.max(2 ** 16),
  }),
);

const term: z.ZodType<Term> = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('constant'), text }),
    z.object({ kind: z.literal('given'), name: text }),
    z.object({ kind: z.literal('variable'), type, address: index }),
    z.object({ kind: z.literal('result'), site: index, part: index }),
    z.object({ kind: z.literal('bytes'), site: index }),
    z.object({ kind: z.literal('choice'), site: index, part: index, operands: z.array(term).length(2) }),
    z.object({
      kind: z.literal('operation'),
      operator: text,
      type,
      from: type.optional(),
      operands: z.array(term),
    }),
  ]),
);

const site: z.ZodType<Site> = z.object({
  ...place,
  kind: z.enum(SITE_KINDS),
  numbers: numbers.max(4),
  terms: z.array(term).optional(),
  indices: z.array(term).optional(),
  statements: z.array(z.object({ ...place, call: index })).optional(),
  slot: index,
  byteLength: index.max(2 ** 24).optional(),
  indexed: z.object({ name: text, byteLength: index }).optional(),
  masked: z.boolean().optional(),
  gathers: z.enum(['one', 'all', 'inclusive', 'exclusive']).optional(),
  orders: z.enum(['workgroup', 'storage']).optional(),
  ...z
    .object({ loop: index, align: index, variable: index, address: index, of: index, vectorBytes: index })
    .partial().shape,
  ...z.object({ name: text, typeName: text, operation: text }).partial().shape,
  ...{ flushes: flag, continues: flag, copy: flag, atomic: flag, volatile: flag, replaceable: flag },
  ...{ discardable: flag, ordered: flag, split: flag, unused: flag, addsFloats: flag },
});

const snapshot = z.object({ ...place, barrier: text.optional(), memory: z.array(valueColumn) });

const block = z.object({
  pass: index,
  block: index,
  threads: count.max(LIMITS.threads),
  variables,
  snapshots: z.array(snapshot),
  final: snapshot,
  capped: text.optional(),
});

const flowTrace = block.extend({
  sites: z.array(site),
  log: z.object({
    thread: indexColumn,
    interval: indexColumn,
    site: indexColumn,
    variable: indexColumn,
    offset: indexColumn,
    words: indexColumn,
  }),
  endsAt: index.optional(),
  accessesOnly: flag,
});

export const blockTraceSchema: z.ZodType<BlockTrace> = flowTrace.transform(byStep);

/** As versions 1 and 2 have it. */
export const accessTraceSchema: z.ZodType<BlockTrace> = block
  .extend({
    sites: accessSites,
    accesses: z.object({
      thread: indexColumn,
      interval: indexColumn,
      site: indexColumn,
      index: indexColumn,
      value: valueColumn.optional(),
    }),
    subgroupSteps: z.array(
      z.object({
        ...place,
        operation: text,
        interval: index,
        thread: indexColumn,
        leader: indexColumn,
        input: valueColumn,
        output: valueColumn,
      }),
    ),
  })
  .transform(withLog);

export const launchWritesSchema: z.ZodType<LaunchWrites> = z
  .object({
    pass: index,
    variables,
    sites: accessSites,
    block: indexColumn,
    thread: indexColumn,
    site: indexColumn,
    index: indexColumn,
    value: valueColumn,
    after: valueColumn,
    complete: z.boolean(),
  })
  .refine(
    (writes) =>
      [writes.block, writes.thread, writes.index, writes.value, writes.after].every(
        ({ length }) => length === writes.site.length,
      ) &&
      writes.site.every((site) => site < writes.sites.length) &&
      writes.sites.every(({ variable }) => variable < writes.variables.length),
    'has columns that do not agree',
  );

export const recordedLaunchSchema: z.ZodType<RecordedLaunch> = z.object({
  launch: index,
  pass: passSchema,
  // An explanation's earlier launches count back from the profile's first.
  traces: z.array(flowTrace.extend({ pass: z.int() }).transform(byStep)),
  writes: launchWritesSchema.optional(),
  partial: flag,
});

export const explainedSchema: z.ZodType<ExplainedElement> = z.object({
  name: text,
  resource: index,
  numbers: z.array(z.object({ type, offset: index, value: anyNumber })).min(1),
  before: index.optional(),
  launches: z.array(recordedLaunchSchema),
});

export const wrongSchema = z.object({
  name: text,
  resource: index,
  offset: index,
  type,
  value: text,
  expected: text,
});

const cost = { actual: amount, ideal: amount, variable: text };

export const countsSchema: z.ZodType<Counts> = z.object({
  lines: z.array(
    z.object({
      ...place,
      pass: index,
      executions: amount,
      activeShare: amount.max(1).optional(),
      sectors: z.object(cost).optional(),
      wavefronts: z.object({ ...cost, ways: index }).optional(),
    }),
  ),
  passes: z.array(
    z.object({
      pass: index,
      idleBlocks: index,
      idleThreads: index,
      idleRuns: z.array(z.tuple([index, index])).optional(),
      bytesRead: amount,
      bytesWritten: amount,
      flops: amount.optional(),
      sampled: text.optional(),
    }),
  ),
});
