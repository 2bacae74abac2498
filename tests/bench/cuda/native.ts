/**
 * What `--native` costs, and whether it can be trusted. It needs nvcc and a card. From the repository's root:
 *
 *     npx vite build --ssr tests/bench/cuda/native.ts --outDir out/bench && node out/bench/native.js [LIST]
 *
 * Each line of LIST is a program whose output the stamps must keep: FILE.cu, then any -IFOLDER, -DMACRO or argument, between tabs.
 */
import { setMaxListeners } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { compareOutputs } from '../../../core/native/agreement';
import { commandsOf, entriesOf } from '../../../core/native/log';
import { nativeProfile } from '../../../core/native/profile';
import { projectOf } from '../../../core/native/project';
import { durationsOf, spanOf } from '../../../core/profile/analysis';
import { median } from '../../../core/profile/statistics';
import { findHeaders } from '../../../main/files/headers';
import { BuildError } from '../../../main/native/build';
import { NativeProgram } from '../../../main/native/run';
import { heading, micros, percent, row } from './tables.js';

const TARGETS = { longBlockNs: 10_000, longCost: 0.05, shortCost: 0.15, spanShare: 0.02, spanNs: 1000 };

const KEPT = 'keeps its output';

const { signal } = new AbortController();
setMaxListeners(Infinity, signal);
const scratch = mkdtempSync(join(tmpdir(), 'gridfold-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

async function built(path, options = [], edit = String) {
  const valuesOf = (flag) => options.filter((each) => each.startsWith(flag)).map((each) => each.slice(2));
  const source = { name: basename(path), code: edit(readFileSync(path, 'latin1')) };
  const { headers } = await findHeaders({ path, source, includeFolders: valuesOf('-I') });
  const project = projectOf([source], headers, { defines: valuesOf('-D') });
  const folder = mkdtempSync(join(scratch, 'build-'));
  const job = {
    file: source,
    project,
    args: options.filter((each) => each[0] !== '-'),
    stamps: true,
    deadlineMs: 30_000,
  };
  const program = new NativeProgram(job, folder, signal);
  await program.build.plain();
  return { program, folder };
}

/** Times a program, and stamps every kernel that it launched. */
async function prepared({ program, folder }) {
  const timed = await program.run('plain', {});
  const kernels = new Map();
  for (const launch of entriesOf(timed.log, 'launch')) {
    const known = kernels.get(launch.symbol) ?? launch;
    const widest = (field) => known[field].map((size, axis) => Math.max(size, launch[field][axis]));
    kernels.set(launch.symbol, { ...known, blocks: widest('blocks'), threads: widest('threads') });
  }
  const barriers = await program.build.stamped([...kernels.values()]);
  return { program, folder, timed, barriers, kernels: [...kernels.values()] };
}

/** The timeline of each kernel's first launch. */
async function* timelines({ program, folder, kernels, timed }) {
  for (const kernel of kernels) {
    const { output, log } = await program.run('stamped', { RECORDER_REPEAT: kernel.id });
    const repeats = { log, bars: new Uint8Array(readFileSync(join(folder, 'log.bars'))), barriers: [] };
    const { timeline, timing } = nativeProfile(
      { output, log: [timed.log[0], kernel], launch: 0, repeats },
      {},
      {},
    );
    const staged = median(
      entriesOf(log, 'sample').flatMap(({ form, ns }) => (form === 'stages' ? [ns] : [])),
    );
    const ns = timing.kernelNs.median;
    yield { name: commandsOf([kernel])[0].kernel, timeline, ns, stagesCost: staged / ns - 1 };
  }
}

async function costs(program) {
  heading('The cost of stamping', 'Kernel', 'Time', 'Median block', 'Bars', 'Stages');
  for await (const { name, timeline, ns, stagesCost } of timelines(program)) {
    const [blockNs, cost] = [median(durationsOf(timeline)), timeline.agreement.ratio - 1];
    const most = blockNs >= TARGETS.longBlockNs ? TARGETS.longCost : TARGETS.shortCost;
    const cells = [
      name,
      micros(ns),
      micros(blockNs),
      percent(cost),
      Number.isNaN(stagesCost) ? '' : percent(stagesCost),
    ];
    row(cells, percent(most), cost <= most && !(stagesCost > most));
  }
}

function medianSpan(csv) {
  const spans = [];
  for (const row of csv.trim().split('\n').slice(1)) {
    const [launch, , , , start, end] = row.split(',');
    // The last digits, which a double holds exactly.
    const [from, to] = [start, end].map((time) => Number(time.slice(-15)));
    const [first, last] = spans[launch] ?? [from, to];
    spans[launch] = [Math.min(first, from), Math.max(last, to)];
  }
  return median(spans.map(([first, last]) => last - first));
}

async function spans(stamped, marked) {
  await marked.program.run('plain');
  heading('Spans', 'Kernel', '--native', 'gridfold.cuh', 'Difference');
  for await (const { name, timeline } of timelines(stamped)) {
    const [own, header] = [
      spanOf(timeline),
      medianSpan(readFileSync(join(marked.folder, 'work', `${name}.csv`), 'utf8')),
    ];
    const met = Math.abs(own - header) <= Math.max(TARGETS.spanNs, TARGETS.spanShare * header);
    row([name, micros(own), micros(header), percent(own / header - 1)], '2% or 1 µs', met);
  }
}

/** Every launch runs its stamped copy. Figures that differ between two plain runs, as times do, are left out. */
async function keepsOutput(plainBuild) {
  const { program, timed, barriers } = await prepared(plainBuild);
  const plain = await program.run('plain');
  if (plain.cut) return 'does not end in time';
  const forms = [...barriers.values()].some((places) => places.length > 0) ? ['bars', 'stages'] : ['bars'];
  for (const form of forms) {
    const { output, log } = await program.run('stamped', { RECORDER_SWAP: form });
    const { agrees, notes } = compareOutputs(output, plain.output, timed.output);
    if (!agrees) return `DIFFERS with ${form}: ${notes[0].message}`;
    if (entriesOf(log, 'stop').length > 0) return `UNSTAMPED with ${form}`;
  }
  return barriers.size > 0 ? KEPT : 'launches nothing';
}

async function inParallel(items, work) {
  const waiting = [...items];
  const worker = async () => {
    for (let item; (item = waiting.shift());) await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

async function outputs(programs) {
  const counts = {};
  heading('Outputs with every launch stamped', 'Program', 'Outcome');
  await inParallel(programs, async ({ path, build }) => {
    const outcome = await build
      .then(keepsOutput)
      .catch((error) =>
        error instanceof BuildError
          ? `does not build: ${/.*error.*/.exec(error.message)}`
          : `FAILS: ${error}`,
      );
    const kind = outcome.split(':')[0];
    row([path, outcome], KEPT, outcome === KEPT, /^[a-z]/.test(kind));
    counts[kind] = (counts[kind] ?? 0) + 1;
  });
  console.table(counts);
}

const lines = process.argv[2] ? readFileSync(process.argv[2], 'utf8').trim().split('\n') : [];
const programs = lines.map((line) => line.split('\t')).map(([path, ...options]) => ({ path, options }));
await inParallel(programs, (each) => (each.build = built(each.path, each.options)).catch(() => undefined));

// The recorder warms the card itself.
const quickly = (code) =>
  code.replace('WARM_UP_MS = 300', 'WARM_UP_MS = 0').replace('i < width / 8', 'false');
const own = await Promise.all([
  built('tests/bench/cuda/kernels.cu', [], quickly),
  built('tests/bench/cuda/spans.cu', ['-DGRIDFOLD_DISABLE']),
  built('tests/bench/cuda/spans.cu'),
]);
const [kernels, stamped] = await Promise.all(own.slice(0, 2).map(prepared));
await costs(kernels);
await spans(stamped, own[2]);
if (programs.length > 0) await outputs(programs);
