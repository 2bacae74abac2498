/** Writes docs/pictures from the H100 recordings, so that the pictures are the same on any machine. */
import type { Page } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { ROOT } from '../../scripts/project.js';
import { expect, test } from '../e2e/harness';
import { button, frames, idle } from '../e2e/window';

interface Picture {
  /** Without one, the recording that a first launch opens on. */
  recording?: string;
  theme: 'light' | 'dark';
  /** Leaves out the bars at the top. */
  cropped?: boolean;
  arrange?(page: Page): Promise<void>;
}

const PICTURES: Record<string, Picture> = {
  window: {
    theme: 'light',
    async arrange(page) {
      await button(page, 'Next stage').click();
      await button(page, 'Next stage').click();
    },
  },
  waves: { recording: 'memory-waves.csv', theme: 'dark', cropped: true },
  ladder: {
    recording: 'ladder.gridfold',
    theme: 'light',
    cropped: true,
    arrange: (page) =>
      page
        .getByRole('row', { name: /Sequential addressing/ })
        .getByRole('button')
        .hover(),
  },
};

for (const [name, { recording, theme, cropped, arrange }] of Object.entries(PICTURES)) {
  test(`${name}.png`, async ({ launch }) => {
    const { page } = await launch({
      args: recording ? [`example:${recording}`] : [],
      settings: { theme, tourDismissed: !!recording },
      size: cropped ? { width: 1400, height: 820 } : { width: 1520, height: 920 },
    });
    await page.emulateMedia({ reducedMotion: 'reduce' });
    if (!recording) await button(page, 'Cancel').click();
    await idle(page);
    await arrange?.(page);
    await page.mouse.move(0, 0);
    await frames(page);
    await idle(page);
    await expect(page.getByRole('alert')).toHaveCount(0);
    await (cropped ? page.getByRole('main') : page).screenshot({
      path: join(ROOT, 'docs', 'pictures', `${name}.png`),
    });
  });
}

/** The transparent colour, which lets the frame before show through and keeps the file small. */
const UNCHANGED = 255;

test('cuda.gif', async ({ launch }) => {
  const { GIFEncoder, quantize, applyPalette } = createRequire(import.meta.url)('gifenc');
  const { page } = await launch({
    args: ['example:example-16-cuda.gridfold'],
    settings: { theme: 'light', tourDismissed: true },
    size: { width: 1520, height: 920 },
  });
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await idle(page);
  const stages = Number(/\d+$/.exec(await page.getByText(/^Stage 1 of \d+$/).innerText()));
  const gif = GIFEncoder();
  let palette, before;
  for (let stage = 1; stage <= stages; stage++) {
    await page.mouse.move(0, 0);
    await frames(page);
    await idle(page);
    const { data, width, height } = PNG.sync.read(await page.screenshot());
    const pixels = new Uint8Array(data);
    palette ??= [...quantize(pixels, UNCHANGED), [0, 0, 0]];
    const colours = applyPalette(pixels, palette.slice(0, -1));
    const changes = colours.map((colour, at) => (colour === before?.[at] ? UNCHANGED : colour));
    const overlay = { transparent: stage > 1, transparentIndex: UNCHANGED, dispose: 1 };
    gif.writeFrame(changes, width, height, { palette, delay: stage === stages ? 3000 : 900, ...overlay });
    before = colours;
    await button(page, 'Next stage').click();
  }
  gif.finish();
  writeFileSync(join(ROOT, 'docs', 'pictures', 'cuda.gif'), gif.bytes());
});
