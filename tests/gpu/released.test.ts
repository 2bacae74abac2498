/** Files that 36674bd saved, beside what its `show --json` printed for them. They are never made again. */
import { openAsBlob, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openFile } from '../../core/formats/open';
import { errorsOf } from '../../core/profile/findings';
import { replayOf } from '../../core/profile/replay';
import { profileJson } from '../../renderer/cli/report/profile-json';
import { engine } from './runner';

const FOLDER = 'tests/fixtures/released/36674bd';

const withoutProse = (text: string) =>
  JSON.parse(text, (key, value) => (['message', 'advice', 'evidence'].includes(key) ? undefined : value));

test.each([
  ['program', 'out', [108, 300], []],
  ['checked', undefined, undefined, ['race']],
  ['capture', 'total', [1], []],
])('the %s opens whole, and replays', async (name, printed, values, errors) => {
  const saved = await openFile({ name, blob: await openAsBlob(`${FOLDER}/${name}.gridfold`) });
  const shown = withoutProse(readFileSync(`${FOLDER}/${name}.json`, 'utf8'));
  expect(JSON.parse(JSON.stringify(profileJson(saved)))).toMatchObject(shown);

  const { target, measure } = replayOf(saved, { samples: 1, clock: 'order', check: true });
  const again = await engine.run({ target: { ...target, kernel: { print: [printed ?? 'out'] } }, measure });
  expect(errorsOf(again).map(({ id }) => id)).toEqual(errors);
  expect(again.traces[0].accessesOnly).toBeUndefined();
  if (printed) expect([...again.buffers.find((buffer) => buffer.name === printed).values]).toEqual(values);
});
