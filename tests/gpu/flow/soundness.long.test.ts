/** The data flow is what the kernel did. GRIDFOLD_SEED and GRIDFOLD_KERNELS try other kernels than the usual ones. */
import { expect, test } from 'vitest';
import { flowOf } from '../../../core/profile/flow/block-flow';
import { operationsIn } from '../../../core/profile/flow/formula';
import { sourcesOf } from '../../../core/profile/flow/listing';
import { nameOf } from '../../../core/profile/flow/thread-steps';
import { isStore } from '../../../core/profile/flow/node';
import { stagesOf } from '../../../core/profile/stages';
import { record } from '../../../renderer/engine/recording';
import { prepared } from '../runner';
import { unsoundSteps } from './evaluate';
import { generate, THREADS } from './generate';

const SEED = Number(process.env.GRIDFOLD_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.GRIDFOLD_KERNELS ?? 4) }, (_, at) => SEED + at);

async function traceOn(language, code, fill) {
  const buffers = [
    { name: 'x', count: `${THREADS}`, fill },
    { name: 'y', count: `${THREADS}`, fill: 'zeros' },
  ];
  const { chain } = await prepared(
    language === 'cuda'
      ? { source: { name: 'generated.cu', code }, cuda: { args: [fill] } }
      : { source: { name: 'generated.wgsl', code }, kernel: { blocks: '1', buffers } },
  );
  const { traces } = await record(chain, 0, { blocks: [0] });
  return { kind: 'profile', passes: chain.passes, traces, notes: [] };
}

/** Every edge and operator, of the flow and of the tree, and no value. */
function shapeOf(profile) {
  const [trace] = profile.traces;
  const nodes = flowOf(trace).nodes.toSorted((a, b) => a.thread - b.thread || a.id - b.id);
  const places = new Map(nodes.map((node, at) => [node, at]));
  return {
    nodes: nodes.map(
      (node) =>
        `${node.site.line} ${node.operands.map((each) => places.get(each))} ${operationsIn(node, false).map(({ operator }) => operator)}`,
    ),
    writes: nodes.filter(isStore).map((write) => `${nameOf(write)} ${JSON.stringify(sourcesOf(write))}`),
    tree: stagesOf(profile, trace).map(({ moves }) =>
      moves.map(({ from, to, sign }) => `${from}>${to} ${sign}`),
    ),
  };
}

test.each(seeds.flatMap((seed) => ['wgsl', 'cuda'].map((language) => ({ seed, language }))))(
  'kernel $seed in $language: steps give their values, and edges do not depend on the data',
  async ({ seed, language }) => {
    const code = generate(seed, seed % 2 ? 'int' : 'float')[language];
    const profiles = [];
    for (const fill of ['iota', 'zeros', 'ones']) profiles.push(await traceOn(language, code, fill));
    for (const { traces } of profiles) {
      const { wrong, evaluated, unknown } = unsoundSteps(traces[0]);
      expect({ wrong: wrong.slice(0, 3), unknown }, code).toEqual({ wrong: [], unknown: 0 });
      expect(evaluated).toBeGreaterThan(20 * THREADS);
    }
    const [distinct, ...others] = profiles.map(shapeOf);
    expect(distinct.tree.length).toBeGreaterThan(2);
    for (const other of others) expect(other).toEqual(distinct);
  },
);
