/** Whole programs in the built engine: what a late launch costs to profile beside an early one, and transfers. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { median } from '../../core/profile/statistics';
import { ROOT } from '../../scripts/project.js';
import { test, type Gridfold } from '../e2e/harness';
import { idle, QUICK } from '../e2e/window';
import { report } from './report';

const LAUNCHES = Number(process.env.BENCH_LAUNCHES ?? 10_000);
const WORDS = 2 ** 14;
const ROUNDS = 5;
const TRANSFER_VALUES = Number(process.env.BENCH_VALUES ?? 2 ** 26);

const STEP = `@group(0) @binding(0) var<uniform> add: u32;
@group(0) @binding(1) var<storage, read_write> state: array<u32>;
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
  state[id.x] = 3 * state[id.x] + add;
}`;

/** Gives the page `job(request)`, which runs a request in an engine of its own. */
async function withEngine({ page }: Gridfold) {
  const assets = join(ROOT, 'out', 'renderer', 'assets');
  const file = readdirSync(assets).find(
    (name) => name.endsWith('.js') && readFileSync(join(assets, name), 'utf8').includes('gridfold-engine-'),
  );
  await idle(page);
  await page.evaluate((url) => {
    const worker = new Worker(url, { type: 'module' });
    globalThis.job = (request) =>
      new Promise((resolve, reject) => {
        const start = performance.now();
        worker.onmessage = ({ data }) => {
          if (data.type === 'done') resolve({ profile: data.value, ms: performance.now() - start });
          if (data.type === 'failed') reject(new Error(data.message));
        };
        const choice = { preference: 'high-performance' };
        worker.postMessage({ type: 'start', call: { method: 'run', request }, choice, options: {} });
      });
  }, `/assets/${file}`);
  return page;
}

test('profiling an early and a late launch', async ({ launch }) => {
  const page = await withEngine(await launch({ settings: QUICK }));
  const picks = [0.001, 0.1, 0.5, 0.999].map((share) => Math.floor(share * LAUNCHES));
  const { surveyMs, times } = await page.evaluate(
    async ({ code, launches, words, picks, rounds }) => {
      // Each launch works on what the one before it left, so none can be skipped.
      const commands = Array.from({ length: launches }, (_, k) => ({
        kind: 'launch',
        kernel: 0,
        blocks: [words / 256, 1, 1],
        bindings: [
          { group: 0, binding: 0, kind: 'uniform', bytes: new Uint8Array(Uint32Array.of(k).buffer) },
          { group: 0, binding: 1, kind: 'buffer', resource: 0, offset: 0, byteLength: 4 * words },
        ],
      }));
      const program = {
        id: 'steps',
        language: 'wgsl',
        sources: [{ name: 'step.wgsl', code }],
        modules: [{ source: 'step.wgsl', code }],
        kernels: [{ name: 'step', module: 0, entry: 'main', overrides: {} }],
        resources: [{ kind: 'buffer', name: 'state', byteLength: 4 * words }],
        commands,
        blobs: {},
      };
      const target = { kind: 'replay', title: 'steps', program };
      const measure = { samples: 5, timingOnly: true };
      const { profile, ms: surveyMs } = await globalThis.job({ target, measure });
      const times = picks.map(() => []);
      for (let round = 0; round < rounds; round++) {
        for (const [at, launch] of picks.entries()) {
          const again = { target: { ...target, survey: profile.survey }, measure: { ...measure, launch } };
          times[at].push((await globalThis.job(again)).ms);
        }
      }
      return { surveyMs, times };
    },
    { code: STEP, launches: LAUNCHES, words: WORDS, picks, rounds: ROUNDS },
  );
  report(`Surveying ${LAUNCHES} launches`, `${(surveyMs / 1e3).toFixed(2)} s`);
  const first = median(times[0]);
  for (const [at, launch] of picks.entries()) {
    const ms = median(times[at]);
    report(
      `Timing launch ${launch} of them`,
      `${ms.toFixed(0)} ms, ${(ms / first).toFixed(2)} × launch ${picks[0]}`,
      'about 1',
    );
  }
});

test('transfers', async ({ launch }) => {
  const page = await withEngine(await launch({ settings: QUICK }));
  const commands = await page.evaluate(async (n) => {
    const request = {
      target: { kind: 'workload', workload: 'multiply', n },
      measure: { samples: 1, timingOnly: true },
    };
    return (await globalThis.job(request)).profile.survey.commands;
  }, TRANSFER_VALUES);
  for (const [kind, what] of [
    ['write', 'Uploading'],
    ['read', 'Reading back'],
  ]) {
    const { bytes, ns } = commands.find((command) => command.kind === kind);
    report(
      `${what} ${Math.round(bytes / 2 ** 20)} MiB through WebGPU`,
      `${(bytes / ns).toFixed(2)} GB/s`,
      '4 GB/s on an H100',
    );
  }
});
