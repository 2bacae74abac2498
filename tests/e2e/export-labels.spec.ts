/** Pictures are laid out from an estimate of each label's width. Here Chromium measures the labels itself. */
import { readFileSync } from 'node:fs';
import { expect, test } from './harness';
import { layoutFaults } from './layout-faults';
import { exportDialog, openReader } from './timeline';
import { earlierRuns, idle, QUICK } from './window';

const RECORDINGS = JSON.parse(readFileSync('recordings/index.json', 'utf8'));

test('no label of any recording’s charts is cut off or overlaps another @long', async ({ launch }) => {
  const gridfold = await launch({ args: ['recordings/example16.csv'], settings: QUICK });
  const { page, menu } = gridfold;
  const dialog = exportDialog(page);
  const charts = dialog.getByRole('combobox', { name: 'Chart' });
  const pictures = new Map<string, string>();
  for (const { file } of RECORDINGS) {
    const opened = await earlierRuns(page).count();
    await menu(`example:${file}`);
    await expect(earlierRuns(page)).toHaveCount(opened + 1);
    await idle(page);
    await menu('export');
    await dialog.getByRole('radio', { name: 'Column' }).check();
    for (const label of await charts.locator('option').allTextContents()) {
      await charts.selectOption({ label });
      const address = await dialog.getByRole('img', { name: `Preview of ${label}` }).getAttribute('src');
      pictures.set(`${label} of ${file}`, decodeURIComponent(address.slice(address.indexOf(',') + 1)));
    }
    await page.keyboard.press('Escape');
  }
  expect(pictures.size).toBeGreaterThan(3 * RECORDINGS.length);

  const reader = await openReader(gridfold, 'about:blank');
  const faultsOf = async (svg: string) => {
    await reader.evaluate((markup) => void (document.body.innerHTML = markup), svg);
    return reader.evaluate(layoutFaults);
  };
  for (const [name, svg] of pictures) expect.soft(await faultsOf(svg), name).toEqual([]);

  const [sound] = pictures.values();
  const swollen = await faultsOf(sound.replace(/font-size="[\d.]+"/g, 'font-size="40"'));
  expect(swollen.join()).toMatch(/cut off.*overlapping/);
});
