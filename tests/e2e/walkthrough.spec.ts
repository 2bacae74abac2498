/** Follows docs/walkthrough.md: saves its file, makes its edits, runs its commands and finds the lines that it quotes. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/project.js';
import { expect } from './harness';
import { test } from './terminal';

const PAGE = readFileSync(join(ROOT, 'docs/walkthrough.md'), 'utf8');

test('the walk-through goes as it says @long', async ({ gridfold, folder }) => {
  const file = join(folder, 'transpose.cu');
  let commands = 0;
  for (const [, kind, text] of PAGE.matchAll(/^```(\w+)\n([^]*?)^```/gm)) {
    if (kind === 'cuda') writeFileSync(file, text);
    if (kind === 'diff') {
      const [from, to] = text.split('\n').map((line) => line.slice(1));
      writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
    }
    for (const session of kind === 'console' ? text.split('$ gridfold ').slice(1) : []) {
      const [command, ...quoted] = session.trim().split('\n');
      const { status, stdout, stderr } = await gridfold.run(command);
      for (const line of quoted) expect(stdout + stderr).toContain(line);
      expect(status, stderr).toBe(Number(session.includes('Wrong:')));
      commands++;
    }
  }
  expect(commands).toBe(4);
  const { ok, findings } = await gridfold.json('run transpose.cu -D PAD=1 --samples 2');
  expect([ok, findings.some(({ id }) => id === 'bank-conflicts')]).toEqual([true, false]);
});
