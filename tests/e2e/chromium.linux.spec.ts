/**
 * The built command-line page in Debian's Chromium, whose WebGPU is as new as that of the Electron that users get, and
 * far newer than the one that the other tests may have. A stand-in answers for the main process.
 */
import { chromium, type Browser } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseCommandLine } from '../../core/options';
import { allSwitches, SOFTWARE } from '../../main/devices/switches';
import { chromiumProgram } from '../../scripts/chromium.js';
import { ROOT } from '../../scripts/project.js';
import { expect, test } from './harness';
import { startSite } from './site';

const QUIET = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];
const ISOLATED = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
const FOLDERS = { '/clang/': 'node_modules/@yowasp/clang/gen', '/files/': '', '/': 'out/renderer' };
const switches = allSwitches(SOFTWARE, 'fallback');

let browser: Browser;
let site: Awaited<ReturnType<typeof startSite>>;

test.beforeAll(async () => {
  test.setTimeout(600_000);
  site = await startSite({ folders: FOLDERS, headers: ISOLATED });
  browser = await chromium.launch({ executablePath: chromiumProgram(), args: [...QUIET, ...switches] });
});

test.afterAll(async () => {
  await browser?.close();
  site.close();
});

function standIn({ job, files }) {
  const printed = { stdout: '', stderr: '' };
  const { promise, resolve } = Promise.withResolvers();
  window.ended = promise;
  window.gridfold = {
    takeJob: async () => job,
    readInput: async (path) => files[path],
    readHeaders: async () => [],
    readProject: async () => ({}),
    showProgress: async () => undefined,
    print: async ({ stream, text }) => void (printed[stream] += text),
    exit: async (status) => resolve({ status, ...printed }),
  };
}

/** Paths are from the project's root. */
async function json(words: string, expectedStatus = 0) {
  const line = parseCommandLine(`${words} --json`.split(' '));
  const offered = (path) => ({
    name: basename(path),
    url: `/files/${path}`,
    size: readFileSync(join(ROOT, path)).length,
  });
  const files = Object.fromEntries(
    line.paths.filter((path) => !path.startsWith('example:')).map((path) => [path, offered(path)]),
  );
  const job = {
    line,
    device: 'fallback',
    switches,
    tuned: [],
    examples: [],
    terminal: { columns: 100, colour: false },
  };
  const page = await browser.newPage();
  await page.addInitScript(standIn, { job, files });
  await page.goto(`${site.origin}/cli.html`);
  const { status, stdout, stderr } = await page.evaluate(() => window.ended);
  await page.close();
  expect(status, stderr).toBe(expectedStatus);
  return JSON.parse(stdout);
}

const errorsOf = ({ findings }) => findings.filter(({ kind }) => kind === 'error').map(({ id }) => id);
const warningsOf = ({ notes }) =>
  notes.filter(({ level }) => level === 'warning').map(({ message }) => message);

test('a WGSL kernel is timed, clocked, traced, counted and checked', async () => {
  const report = await json(
    'run sum-of-squares --variant example-16 --n 4096 --blocks 4 --threads 64 --samples 2 --stages 0',
  );
  expect(report).toMatchObject({ ok: true, timeline: { blocks: 4 } });
  expect(report.stages).toHaveLength(7);
  expect(report.lines.length).toBeGreaterThan(5);
  expect(warningsOf(report)).toEqual([]);
  expect(errorsOf(await json('check tests/gpu/bugs/race-late-in-loop.wgsl', 1))).toEqual(['race']);
});

test('a CUDA program is compiled, lowered and checked', async () => {
  const report = await json('check tests/gpu/bugs/odd-width-fold.cu', 1);
  expect([errorsOf(report), report.checked.complete]).toEqual([['lost-value'], true]);
});

test('WGSL that is newer than the oldest Electron works, or is said not to be covered', async () => {
  const run = (path: string) => json(`run tests/${path}.wgsl --samples 2 --stages 0 --print o`);

  const sized = await run('e2e/newer-wgsl/subgroup-size');
  expect([sized.buffers.o.slice(3, 5), sized.timeline.blocks, warningsOf(sized)]).toEqual([[6, 22], 2, []]);

  expect((await run('e2e/newer-wgsl/buffer-type')).buffers.o.slice(0, 3)).toEqual([0, 1, 2]);

  const [{ memory }] = (await run('gpu/bugs/swizzle-chain')).stages;
  expect(memory.v.slice(4, 8)).toEqual([1, 1, 0, 0]);

  const viewed = await json('check tests/gpu/bugs/buffer-view-race.wgsl');
  expect(viewed.checked.complete).toBe(false);
  expect(viewed.notes.map(({ message }) => message).join()).toContain('bufferView');
});
