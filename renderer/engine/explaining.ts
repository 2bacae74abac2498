/** Records what one element of a launch's output rests on: in each launch, the blocks that wrote what is wanted. */
import type { LaunchMemory } from '../../core/observe/kernel';
import { ANY_VARIABLE, MOST_BLOCKS, MOST_WATCHED, type TraceRequest } from '../../core/observe/trace';
import type {
  AskedElement,
  BlockTrace,
  ExplainedElement,
  RecordedLaunch,
} from '../../core/profile/block-trace';
import { grouped } from '../../core/profile/collections';
import { elementNamed } from '../../core/profile/elements';
import { followBack, handsOver, type Question, type WantedBytes } from '../../core/profile/flow/ancestry';
import { volume } from '../../core/profile/launch';
import { numberAt } from '../../core/profile/numbers';
import { SLOT_BYTES } from '../../core/profile/sites';
import { PreparedChain } from './chain';
import { probedKernel, record } from './recording';

/** The most writes that are watched for, and the most entries of logs, for one element. */
const MOST_WRITES = 2 ** 18;
const MOST_ENTRIES = 2 ** 22;

/** A wide store may begin this far before the bytes that it covers. */
const WIDEST_STORE = 256;

/** For each buffer that has some of the wanted bytes, the stretch that holds them all. */
function watchedIn(
  { regions, variables }: LaunchMemory,
  wanted: WantedBytes[],
): NonNullable<TraceRequest['watched']> {
  const shared = variables.filter(({ space }) => space === 'workgroup').length;
  return regions.flatMap(({ range, writable, address }, row) => {
    const offsets = wanted.flatMap(({ resource, offset }) =>
      resource === range.resource && offset >= range.offset && offset < range.offset + range.byteLength
        ? offset - range.offset
        : [],
    );
    if (!writable || offsets.length === 0) return [];
    const from = Math.max(0, offsets.reduce((a, b) => Math.min(a, b)) - WIDEST_STORE);
    const to = offsets.reduce((a, b) => Math.max(a, b)) + 8;
    return address === undefined
      ? { variable: shared + row, from, to }
      : { variable: ANY_VARIABLE, from: address + from, to: address + to };
  });
}

/** The blocks that write the wanted bytes, each with the threads that do; nothing where they are too many to tell. */
async function writersOf(
  chain: PreparedChain,
  wanted: WantedBytes[],
): Promise<{ block: number; threads: number[] }[] | undefined> {
  const probed = probedKernel(chain.kernels[0]!);
  const watched = watchedIn(probed.memoryOf(chain.kernels[0]!.command), wanted);
  if (watched.length === 0) return [];
  const log = (
    await record(chain, 0, {
      blocks: [],
      writes: MOST_WRITES,
      watched: watched.length > MOST_WATCHED ? [] : watched,
    })
  ).writes!;
  if (!log.complete) return undefined;
  const bytes = new Set(
    wanted.flatMap(({ resource, offset, size }) =>
      Array.from({ length: size }, (_, at) => `${resource} ${offset + at}`),
    ),
  );
  const entries = [...log.site.keys()].filter((entry) => {
    const { variable, width } = log.sites[log.site[entry]!]!;
    const { storage, scalar } = log.variables[variable]!;
    const first = storage!.offset + log.index[entry]! * SLOT_BYTES[scalar];
    return Array.from({ length: width * SLOT_BYTES[scalar] }).some((_, at) =>
      bytes.has(`${storage!.resource} ${first + at}`),
    );
  });
  return grouped(entries, (entry) => log.block[entry])
    .map((own) => ({
      block: log.block[own[0]!]!,
      threads: [...new Set(own.map((entry) => log.thread[entry]!))],
    }))
    .sort((a, b) => a.block - b.block);
}

class Explainer {
  private entries = 0;

  constructor(private readonly last: PreparedChain) {}

  async answer({ launch, wanted }: Question): Promise<RecordedLaunch | undefined> {
    const { loaded, first, kernels, edited } = this.last;
    const chain = await PreparedChain.prepare(loaded, {
      first: launch,
      edited: launch >= first && launch < first + kernels.length ? edited : undefined,
    });
    const pass = chain.passes[0]!;
    const count = volume(pass.blocks);
    const writers = count > 0 ? await writersOf(chain, wanted) : [];
    if (writers?.length === 0) return undefined;
    const traces: BlockTrace[] = [];
    if (!writers) return { launch, pass, traces, partial: true };
    // Blocks that hand values to one another are recorded together, since which of them comes last differs from run to run.
    const all = count <= MOST_BLOCKS && handsOver(probedKernel(chain.kernels[0]!));
    const blocks = all
      ? Array.from({ length: count }, (_, block) => block)
      : writers.map(({ block }) => block);
    for (let size = MOST_BLOCKS; traces.length < blocks.length && this.entries < MOST_ENTRIES;) {
      const chosen = blocks.slice(traces.length, traces.length + size);
      const recorded = async (whole: TraceRequest['whole']): Promise<BlockTrace[]> =>
        (await record(chain, 0, { blocks: chosen, whole }, launch - first)).traces;
      let batch = await recorded(true);
      if (batch.length === 0) {
        size = Math.ceil(chosen.length / 8);
        if (chosen.length > 1) continue;
        // One block is too much to record whole, so only the thread that writes the element is.
        batch = await recorded({ thread: writers.find(({ block }) => block === chosen[0])?.threads[0] ?? 0 });
      }
      traces.push(...batch);
      this.entries += batch.reduce((sum, { log }) => sum + log.site.length, 0);
    }
    return { launch, pass, traces, ...(traces.length < blocks.length && { partial: true }) };
  }
}

/** An element's place, and its numbers as this chain leaves them. */
async function readElement(chain: PreparedChain, name: string): Promise<ExplainedElement> {
  const kernel = chain.kernels.at(-1)!;
  const { variable, numbers } = elementNamed(probedKernel(kernel).memoryOf(kernel.command).variables, name);
  const { resource, offset: start } = variable.storage!;
  chain.device.gpu.submit((encoder) => chain.runUpTo(encoder));
  const element: ExplainedElement = { name, resource, numbers: [], launches: [] };
  for (const { type, offset } of numbers) {
    const [at, skew] = [start + offset, (start + offset) % 4];
    const bytes = await chain.read({
      resource,
      offset: at - skew,
      byteLength: Math.max(4, SLOT_BYTES[type]),
    });
    element.numbers.push({ type, offset: at, value: numberAt(new DataView(bytes), skew, type) });
  }
  return element;
}

/** It prepares other chains, and so ends this one. */
export async function explain(chain: PreparedChain, asked: AskedElement): Promise<ExplainedElement> {
  const element: ExplainedElement =
    typeof asked === 'string' ? await readElement(chain, asked) : { ...asked, launches: [] };
  const explainer = new Explainer(chain);
  const walk = followBack(chain.loaded.program, chain.first + chain.kernels.length - 1, element);
  for (let step = walk.next(); !step.done;) {
    const recorded = await explainer.answer(step.value);
    if (recorded) element.launches.unshift(recorded);
    step = walk.next(recorded);
  }
  return element;
}
