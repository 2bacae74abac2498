/** The window as a whole: how soon it shows something, what it costs when idle, and whether it leaks. */
import { median } from '../../core/profile/statistics';
import { test, type Gridfold } from '../e2e/harness';
import { idle, QUICK, run } from '../e2e/window';
import { report } from './report';

const LAUNCHES = 5;
/** Long enough for V8 to finish collecting what the opening run left. */
const SETTLE_MS = 40_000;
const IDLE_MS = 20_000;
const RUNS = 200;
const RUNS_A_READING = 40;
const size = { width: 1440, height: 900 };

/** What is in the page once each part has been drawn. */
const MILESTONES = {
  'the recorded result': '[data-metric=result]',
  'the first picture': '[aria-label=Grid] canvas ~ svg text',
  'all three views': '.window:has([aria-label=Tree] [role=application]):not(:has([aria-busy=true]))',
  'this machine’s own run': '[data-idle=true]',
};

/** Summed over all of Electron's processes. */
function usage({ app }: Gridfold) {
  return app.evaluate(({ app }) => {
    const processes = app.getAppMetrics();
    const sum = (read) => processes.reduce((total, process) => total + read(process), 0);
    return {
      cpuSeconds: sum(({ cpu }) => cpu.cumulativeCPUUsage),
      residentMb: sum(({ memory }) => memory.workingSetSize) / 1e3,
    };
  });
}

test('launch to example 16’s first picture', async ({ launch, folder }) => {
  const launches: number[][] = [];
  for (let round = 0; round <= LAUNCHES; round++) {
    const start = performance.now();
    const { page, close } = await launch({ configFolder: folder });
    const appears = async (selector: string) => {
      await page.waitForFunction((wanted) => document.querySelector(wanted), selector, { polling: 20 });
      return (performance.now() - start) / 1e3;
    };
    launches.push(await Promise.all(Object.values(MILESTONES).map(appears)));
    await close();
  }
  // The first launch looks for a device and fills the caches of code and shaders.
  const [first, ...later] = launches;
  Object.keys(MILESTONES).forEach((name, at) => {
    const usual = median(later.map((seconds) => seconds[at]));
    const figure = `${usual.toFixed(2)} s (${first[at].toFixed(2)} s the first time)`;
    report(`Launch to ${name}`, figure, name === 'the first picture' ? 'under 3 s' : '');
  });
});

test('an idle window', async ({ launch }) => {
  const gridfold = await launch({ size });
  await idle(gridfold.page);
  await gridfold.page.waitForTimeout(SETTLE_MS);
  const before = await usage(gridfold);
  await gridfold.page.waitForTimeout(IDLE_MS);
  const share = ((await usage(gridfold)).cpuSeconds - before.cpuSeconds) / (IDLE_MS / 1e3);
  report('An idle window, all processes', `${(share * 100).toFixed(2)}% of a core`, 'under 2%');
});

test('memory over many runs', async ({ launch }) => {
  const gridfold = await launch({ settings: QUICK, size });
  const { page } = gridfold;
  const devtools = await page.context().newCDPSession(page);
  await idle(page);
  const readings: number[] = [];
  for (let count = 1; count <= RUNS; count++) {
    await run(page);
    if (count % RUNS_A_READING !== 0) continue;
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await devtools.send('Runtime.getHeapUsage');
    const { nodes } = await devtools.send('Memory.getDOMCounters');
    const { residentMb } = await usage(gridfold);
    const figure = `${residentMb.toFixed(0)} MB resident, heap ${(usedSize / 1e6).toFixed(1)} MB, ${nodes} nodes`;
    report(`Memory after ${count} runs`, figure);
    readings.push(residentMb);
  }
  // By the first reading, the list of earlier runs is full.
  const growth = (readings.at(-1)! / readings[0] - 1) * 100;
  report(`Change of resident memory from run ${RUNS_A_READING} to ${RUNS}`, `${growth.toFixed(1)}%`, 'flat');
});
