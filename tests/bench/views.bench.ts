/** Stepping the tree and orbiting the grid, in the real window: `npm run bench -- views.bench`. */
import { quantile, sorted } from '../../core/profile/statistics';
import { test } from '../e2e/harness';
import { gridOf, treeOf } from '../e2e/views';
import { idle, QUICK, region, run } from '../e2e/window';
import { report } from './report';

const size = { width: 1440, height: 900 };
const LAYOUTS = ['in its pane', 'filling the window'];
const STEPS = 40;
const STEP_MS = 600;
const TURNS = 120;

/**
 * Runs in the page. Presses each key, and gives the time from each frame to the next until `holdMs` has passed,
 * so that a step's own frame and those of its animation all count.
 */
async function press(figure, { keys, holdMs }) {
  const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const presses = [];
  await nextFrame();
  for (const key of keys) {
    const stamps = [performance.now()];
    figure.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
    do {
      await nextFrame();
      stamps.push(performance.now());
    } while (stamps.at(-1) - stamps[0] < holdMs);
    presses.push(stamps.slice(1).map((stamp, frame) => stamp - stamps[frame]));
  }
  return presses;
}

function spread(frames: number[]) {
  const times = sorted(frames);
  return `${quantile(times, 0.95).toFixed(1)} ms (median ${quantile(times, 0.5).toFixed(1)})`;
}

const TREES = { 'example 16’s 256 slots': 'example-16', 'pi’s 1,024 slots': 'pi' };

for (const [name, recording] of Object.entries(TREES)) {
  test(`stepping through ${name}`, async ({ launch }) => {
    const { page } = await launch({ args: [`recordings/${recording}.gridfold`], settings: QUICK, size });
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await idle(page);
    // The last stages are the widest: pi's second kernel.
    const keys = Array.from({ length: STEPS }, (_, step) => (step % 20 < 10 ? 'ArrowLeft' : 'ArrowRight'));
    for (const layout of LAYOUTS) {
      await treeOf(page).press('End');
      await idle(page);
      const steps = await treeOf(page).evaluate(press, { keys, holdMs: STEP_MS });
      report(`Stepping ${name}, ${layout}`, spread(steps.flat()), 'under 33 ms at the 95th percentile');
      report('  the first frame of each step alone', spread(steps.map(([first]) => first)));
      await treeOf(page).press('f');
    }
  });
}

const STEPPED = {
  'example 16’s 256 threads': 'recordings/example-16.gridfold',
  'a tiled product': 'tests/fixtures/trees/tiled-product.cu',
};

for (const [name, path] of Object.entries(STEPPED)) {
  test(`stepping a thread of ${name}`, async ({ launch }) => {
    const { page } = await launch({ args: [path], settings: QUICK, size });
    await idle(page);
    if (path.endsWith('.cu')) await run(page);
    for (const key of ['End', 'ArrowDown']) await treeOf(page).press(key);
    const steps = page.getByRole('group', { name: 'Steps of the thread' });
    await steps.getByTitle('Show it in the other threads').first().click();
    await idle(page);
    // The last steps cross the most stages, at each of which the tree and the grid are drawn again.
    const keys = Array.from({ length: STEPS }, (_, step) => (step < STEPS / 2 ? 'ArrowLeft' : 'ArrowRight'));
    const times = await steps.evaluate(press, { keys, holdMs: STEP_MS });
    const firsts = spread(times.map(([first]) => first));
    report(`A step of a thread of ${name}, from the key to its frame`, firsts, 'under 50 ms');
  });
}

test('orbiting 5,000 blocks of 1,024 threads', async ({ launch }) => {
  const { page } = await launch({ args: ['recordings/multiply.gridfold'], settings: QUICK, size });
  await region(page, 'Grid').getByText('5,000 blocks of 1,024 threads', { exact: true }).waitFor();
  const grid = gridOf(page);
  const keys = Array.from({ length: TURNS }, () => 'd');
  for (const layout of LAYOUTS) {
    for (const [view, zooms] of Object.entries({ whole: 0, 'zoomed to its threads': 10 })) {
      for (const key of '0' + '+'.repeat(zooms)) await grid.press(key);
      await idle(page);
      const turns = await grid.evaluate(press, { keys, holdMs: 0 });
      report(`Orbiting 5,000 × 1,024 threads, ${view}, ${layout}`, spread(turns.flat()), 'under 100 ms');
    }
    await grid.press('f');
  }
});
