/** The window's own targets: `npx playwright test -c tests/bench window`. It reports figures, and judges none. */
import { median } from '../../renderer/profile/statistics';
import { test, type Gridfold } from '../e2e/harness';
import { idle, QUICK, run } from '../e2e/window';

const LAUNCHES = 5;
const IDLE_MS = 20_000;
const RUNS = 200;

function report(name: string, figure: string, target = '') {
  console.log(`${name.padEnd(44)}${figure.padStart(12)}  ${target}`);
}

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

test('launch to example 16’s first picture', async ({ launch }) => {
  const times = { figures: [], picture: [], everything: [] };
  // The first launch finds the device, and later ones remember it.
  let configFolder;
  for (let round = 0; round <= LAUNCHES; round++) {
    const start = performance.now();
    const seconds = () => (performance.now() - start) / 1e3;
    const gridfold = await launch({
      size: { width: 1440, height: 900 },
      ...(configFolder && { configFolder }),
    });
    const { page } = gridfold;
    const appears = (selector) =>
      page.waitForFunction((wanted) => document.querySelector(wanted), selector).then(seconds);
    const [figures, picture] = await Promise.all([
      appears('[data-metric=result]'),
      appears('[aria-label=Grid]:not([aria-busy=true], :has([aria-busy=true])) canvas'),
    ]);
    await idle(page);
    if (round === 0) report('very first launch, to the first picture', `${picture.toFixed(2)} s`);
    else
      Object.entries({ figures, picture, everything: seconds() }).forEach(([name, time]) =>
        times[name].push(time),
      );
    configFolder = gridfold.configFolder;
    await gridfold.close();
  }
  report('launch to the checked result and its time', `${median(times.figures).toFixed(2)} s`);
  report('launch to the first picture', `${median(times.picture).toFixed(2)} s`, 'target: under 3 s');
  report('launch to all three views', `${median(times.everything).toFixed(2)} s`);
});

test('an idle window', async ({ launch }) => {
  const gridfold = await launch({ size: { width: 1440, height: 900 } });
  await idle(gridfold.page);
  const before = await usage(gridfold);
  await gridfold.page.waitForTimeout(IDLE_MS);
  const share = ((await usage(gridfold)).cpuSeconds - before.cpuSeconds) / (IDLE_MS / 1e3);
  report('idle, as a share of one core', `${(share * 100).toFixed(2)}%`, 'target: under 2%');
});

test('memory over many runs', async ({ launch }) => {
  test.setTimeout(30 * 60_000);
  const gridfold = await launch({ settings: QUICK, size: { width: 1440, height: 900 } });
  const { page } = gridfold;
  const devtools = await page.context().newCDPSession(page);
  await idle(page);
  for (let count = 1; count <= RUNS; count++) {
    await run(page);
    if (count % 40 !== 0) continue;
    await devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await devtools.send('Runtime.getHeapUsage');
    const { nodes } = await devtools.send('Memory.getDOMCounters');
    const { residentMb } = await usage(gridfold);
    report(
      `after ${count} runs, resident`,
      `${residentMb.toFixed(0)} MB`,
      `heap ${(usedSize / 1e6).toFixed(1)} MB, ${nodes} nodes`,
    );
  }
});
