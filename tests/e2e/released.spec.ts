/** Scripts and files that were made with cd26913 keep working. The fixtures are what that build wrote. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './harness';
import { test } from './terminal';
import { idle, region } from './window';

const RELEASED = join(import.meta.dirname, '../fixtures/released');
const fixture = (name) => JSON.parse(readFileSync(join(RELEASED, `${name}.json`), 'utf8'));

/** Fields whose values depend on the machine or the moment. Only their types are held. */
const MEASURED = /Ns$|PerSecond$|^(device|devices|switches|batch|dropped|timer|best)$/;
/** Fields that a run may or may not give, by its timings. */
const BY_CHANCE = /^(findings|notes|timeline)$/;
/** Prose, which may be reworded. */
const PROSE = /^(message|description|label|change|caveats)$/;

/** Pi's second stage had 256 threads, where the original program has one for each block of the first.
 * A title has its variant's label. */
const CORRECTED = { pi: ['.passes[1].threads[0]'], ladder: ['.runs[0].title', '.runs[1].title'] };

const keyOf = (item) => item?.id ?? item?.file ?? item?.path;

/** The paths at which `now` breaks with `released`. Fields may be added, and so may the items of a list with keys. */
function breaks(released, now, ran: boolean, path = '', typesOnly = false): string[] {
  if (typeof now !== typeof released || Array.isArray(now) !== Array.isArray(released)) return [path];
  if (typeof released !== 'object' || !released || !now) return typesOnly || now === released ? [] : [path];
  if (Array.isArray(released)) {
    if (typesOnly) return [];
    if (!released.every(keyOf) && now.length !== released.length) return [path];
    return released.flatMap((item, at) => {
      const twin = keyOf(item) ? now.find((each) => keyOf(each) === keyOf(item)) : now[at];
      return breaks(item, twin, ran, `${path}[${at}]`);
    });
  }
  return Object.entries(released)
    .filter(([key]) => !(ran && BY_CHANCE.test(key)))
    .flatMap(([key, part]) => {
      const varies = typesOnly || PROSE.test(key) || (ran && MEASURED.test(key));
      return breaks(part, now[key], ran, `${path}.${key}`, varies);
    });
}

test('every command gives the JSON that it gave @long', async ({ gridfold, folder }) => {
  cpSync(RELEASED, folder, { recursive: true });
  for (const [name, line] of Object.entries<string>(fixture('commands'))) {
    const ran = !/^(show|compare|list)/.test(line);
    expect.soft(breaks(fixture(name), await gridfold.json(line), ran), line).toEqual(CORRECTED[name] ?? []);
  }
});

test('the window takes up a released config and draft', async ({ launch, folder }) => {
  for (const name of ['config.json', 'draft.json']) cpSync(join(RELEASED, name), join(folder, name));
  const { page, app } = await launch({ configFolder: folder });
  await idle(page);
  await expect(region(page, 'Editor')).toContainText('// not saved');
  expect(await app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
  expect(JSON.parse(readFileSync(join(folder, 'config.json'), 'utf8')).tuned).toEqual(
    fixture('config').tuned,
  );
});
