/** Compares what a chain has left: with its plain run, or with what a captured page's own launch left. */
import type { ResultCheck, Note } from '../../core/profile/profile';
import { differencesOf, ROUNDING } from '../../core/wgsl/differences';
import type { PreparedChain } from './chain';
import { describeOffset, matchExpected, outputsOf, type LaunchOutput } from './program/outputs';

/** The start of each output that is compared with the plain run's. */
const MOST_BYTES = 2 ** 26;

/** Gives a note if the memory now differs from the plain run's. `run` names the run that left it. */
export type OutputCheck = (run: string) => Promise<Note[]>;

/**
 * An instrumented run must compute what the plain run did, or its picture is of another kernel. Call it while the
 * memory holds the plain run's output.
 */
export async function rememberOutputs(chain: PreparedChain): Promise<OutputCheck> {
  const { program, resources } = chain.loaded;
  // A kernel that reads a clock leaves other times in every run.
  const all = chain.kernels.some(({ clockFunction }) => clockFunction)
    ? []
    : chain.kernels.flatMap((kernel) => outputsOf(program, kernel));
  const keyOf = ({ at }: LaunchOutput): string =>
    JSON.stringify('byteLength' in at ? [at.resource, at.offset, at.byteLength] : at);
  const outputs = [...new Map(all.map((output) => [keyOf(output), output])).values()];
  const plain: Uint8Array[] = [];
  for (const { at } of outputs) plain.push(await resources.read(at, MOST_BYTES));
  return async (run) => {
    for (const [index, { name, at, numberAt }] of outputs.entries()) {
      const { first } = differencesOf(plain[index]!, await resources.read(at, MOST_BYTES), numberAt);
      if (first === undefined) continue;
      const message = `The ${run} run's output differs from the plain run's, first in ${name} at ${describeOffset(program, at, first)}. The kernel depends on the order of its threads or blocks, perhaps through a race.`;
      return [{ id: 'output-differs', level: 'warning', message }];
    }
    return [];
  };
}

/** Whether the chain's last launch has left what the captured page's own did. Call it after a plain run. */
export async function checkExpected({
  loaded,
  kernels,
}: PreparedChain): Promise<{ check?: ResultCheck; notes: Note[] }> {
  const { bytes, differing, firstAt, rounded } = await matchExpected(
    loaded.program,
    loaded.resources,
    kernels.at(-1)!,
  );
  if (bytes === 0) return { notes: [] };
  const ok = differing === 0;
  const reason = firstAt && `The output differs from what the page's own launch left, first in ${firstAt}.`;
  const message = `The replay matches the page's own output within rounding, but not bit for bit: floats may differ by ${ROUNDING} of their field's largest value.`;
  return {
    check: {
      ok,
      quantity: 'matching bytes',
      result: String(bytes - differing),
      reference: String(bytes),
      reason,
    },
    notes: ok && rounded ? [{ id: 'matches-within-rounding', level: 'info', message }] : [],
  };
}
