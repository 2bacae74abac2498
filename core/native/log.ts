/** The lines that recorder.cu writes. */
import { z } from 'zod';
import { kernelTotals, type SurveyedCommand } from '../profile/survey';

const dim3 = z.tuple([z.int(), z.int(), z.int()]);

const entrySchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('device'),
    name: z.string(),
    multiprocessors: z.int(),
    threadsPerMultiprocessor: z.int(),
  }),
  z.object({
    kind: z.literal('launch'),
    /** What another run knows it by. */
    id: z.string(),
    symbol: z.string(),
    /** Demangled, with its parameters. */
    name: z.string(),
    blocks: dim3,
    threads: dim3,
    /** Negative where the kernel failed. */
    ns: z.number(),
    registers: z.int(),
    blocksPerMultiprocessor: z.int(),
  }),
  z.object({ kind: z.enum(['write', 'read', 'copy']), bytes: z.number(), ns: z.number() }),
  z.object({
    kind: z.literal('sample'),
    form: z.enum(['plain', 'bars', 'stages', 'empty', 'submit']),
    ns: z.number(),
  }),
  z.object({ kind: z.enum(['stop', 'unusable']), reason: z.string() }),
]);
export type LogEntry = z.infer<typeof entrySchema>;
export type LoggedLaunch = Extract<LogEntry, { kind: 'launch' }>;

/** A program that was ended may have left half a line. */
export function readLog(text: string): LogEntry[] {
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => entrySchema.parse(JSON.parse(line)));
}

export function entriesOf<Kind extends LogEntry['kind']>(
  log: LogEntry[],
  kind: Kind,
): (LogEntry & { kind: Kind })[] {
  return log.filter((entry): entry is LogEntry & { kind: Kind } => entry.kind === kind);
}

const LONG_NAME = 60;

/** `void ns::sum<256u>(int*)` is `ns::sum<256u>`. A library's long name loses its namespaces. */
function kernelName(demangled: string): string {
  let [at, depth] = [demangled.length, 0];
  do depth += { ')': 1, '(': -1 }[demangled[--at]!] ?? 0;
  while (depth > 0 && at > 0);
  const name = demangled.endsWith(')') ? demangled.slice(0, at) : demangled;
  const whole = name.replace(/^void /, '').replaceAll('(anonymous namespace)::', '');
  return whole.length > LONG_NAME ? whole.replace(/(?<![>\w])(?:\w+::)+/g, '') : whole;
}

/** Two compilers spell a template's arguments differently, so a kernel is known to both by its bare name. */
export function bareName(kernel: string): string {
  return kernel.replaceAll('(anonymous namespace)', '').split(/[<(]/)[0]!.split('::').at(-1)!;
}

export function commandsOf(log: LogEntry[]): SurveyedCommand[] {
  return log.flatMap((entry): SurveyedCommand[] => {
    if ('bytes' in entry) return [entry];
    if (entry.kind !== 'launch') return [];
    const { name, blocks, threads, ns } = entry;
    return [{ kind: 'launch', kernel: kernelName(name), blocks, threads, ns: ns < 0 ? undefined : ns }];
  });
}

/** The number of the launch to profile; none where there is no such launch. */
export function chooseLaunch(
  log: LogEntry[],
  wanted?: number | { kernel: string; nth: number },
): number | undefined {
  const launches = entriesOf(log, 'launch');
  if (wanted === undefined) return kernelTotals({ commands: commandsOf(log) })[0]?.first;
  if (typeof wanted === 'number') return launches[wanted] && wanted;
  const isWanted = (kernel: string): boolean => [kernel, bareName(kernel)].includes(wanted.kernel);
  return launches.flatMap(({ name }, launch) => (isWanted(kernelName(name)) ? [launch] : []))[wanted.nth];
}
