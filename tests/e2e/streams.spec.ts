/** Streams on the window's strip. */
import { resolve } from 'node:path';
import { expect, test } from './harness';
import { button, idle, QUICK, region, run } from './window';

test('each stream has a lane, and Show me points at the missing wait @long', async ({ launch }) => {
  test.slow();
  const args = [resolve('tests/fixtures/cuda-runtime/other-stream.cu')];
  const { page } = await launch({ settings: QUICK, size: { width: 1280, height: 720 }, args });
  await idle(page);
  await run(page);
  const strip = region(page, 'Program');
  await expect(strip).toContainText(/host\s*stream 1\s*stream 2[^]*missing wait[^]*Overlap is not measured/);
  const missing = strip.locator('path[stroke-dasharray]');
  await expect(missing).toHaveAttribute('stroke-width', '2');
  await button(page, 'Show me').click();
  await expect(missing).toHaveAttribute('stroke-width', '3');
});
