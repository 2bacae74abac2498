/** Source files as Windows saves them, and ones that ask too much of the compiler. */
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './harness';
import { test } from './terminal';
import { QUICK } from './window';
import { editor, saved, type } from './window-editor';

const big5 = createMultibyteEncoder('big5');
const PROGRAM =
  '#include "common/words.h"\r\nint main() {\r\n  // 初始化成功\r\n  printf("成功 %s", WORD);\r\n}\r\n';

test('a program in Big5 prints its own words, and those of a header in another letter case', async ({
  gridfold,
  folder,
}) => {
  test.setTimeout(240_000);
  mkdirSync(join(folder, 'Common'));
  saved(folder, 'Common/Words.h', big5('#define WORD "許"\r\n\x1a'));
  saved(folder, 'main.cu', big5(PROGRAM));
  const { program, notes } = await gridfold.json('run main.cu --encoding big5');
  expect([program.stdout, notes]).toEqual(['成功 許', []]);
});

test('the editor shows a file in Big5, and saves it in Big5', async ({ launch, folder }) => {
  const path = saved(folder, 'main.cu', big5(PROGRAM));
  const { page, menu } = await launch({ settings: QUICK, args: [path] });
  await expect(editor(page)).toContainText('// 初始化成功');
  await type(page, 'End', '// 結束');
  await menu('save-kernel');
  await expect.poll(() => readFileSync(path)).toEqual(Buffer.from(big5(`${PROGRAM}// 結束`)));
});

test('a program that needs too much memory to compile is refused', async ({ gridfold, folder }) => {
  test.setTimeout(240_000);
  saved(folder, 'big.cu', 'char text[2000000000] = "a";\nint main(int n, char **) { return text[n]; }');
  const { status, stderr } = await gridfold.run('run big.cu');
  expect([status, stderr]).toEqual([2, expect.stringContaining('more than 1 GiB of memory')]);
});
