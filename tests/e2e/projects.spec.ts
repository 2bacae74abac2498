/** Programs of several files that read and write, and sweeps of CUDA, through the real main process. */
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from './harness';
import { test } from './terminal';
import { button, field, idle, QUICK, region, run } from './window';

const FILES = {
  'program/main.cpp': `// gridfold: --samples 1
    #include <stdio.h>
    #include <dirent.h>
    int twice(int x);
    int read(const char *path) { int x = -1; if (FILE *file = fopen(path, "r")) fscanf(file, "%d", &x); return x; }
    int main(int argc, char **argv) {
      int piped = opendir(".") ? -1 : -2;
      scanf("%d", &piped);
      printf("read %d %d %d %d %d\\n", read("in.txt"), read(argc > 1 ? argv[1] : "-"), piped, read("../private.txt"), read("link.txt"));
      fprintf(fopen("in.txt", "w"), "%d", twice(21));
    }`,
  'program/twice.cu': `static __device__ int result;
    static __global__ void add(int x) { result = x + x; }
    int twice(int x) { add<<<1, 1>>>(x); cudaMemcpyFromSymbol(&x, result, sizeof x); return x; }`,
  'program/in.txt': '1',
  'named.txt': '2',
  'private.txt': '9',
};

function write(folder: string) {
  mkdirSync(join(folder, 'program'));
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(folder, path), text);
  symlinkSync(join(folder, 'private.txt'), join(folder, 'program/link.txt'));
}

const textsIn = (folder: string, ...names: string[]) =>
  names.map((name) => readFileSync(join(folder, 'program', name), 'utf8'));

test.slow();

test('a command links its files, serves what the host may read, and keeps what it writes beside the user’s @long', async ({
  gridfold,
  folder,
}) => {
  write(folder);
  const line =
    'run program/main.cpp program/twice.cu --timing-only --output-dir program -o saved.gridfold --json -- named.txt';
  const { child, ended } = gridfold.begin(line, { stdio: 'pipe' });
  child.stdin.end('3\n');
  const { status, stdout, stderr } = await ended;
  expect(status, stderr).toBe(0);
  const { program } = JSON.parse(stdout);
  expect([program.stdout, program.files]).toEqual([
    'read 1 2 3 -1 -1\n',
    [{ name: 'in.txt', byteLength: 2 }],
  ]);
  expect(stderr).toContain('Wrote program/in-2.txt, since another in.txt is there');
  expect(textsIn(folder, 'in.txt', 'in-2.txt')).toEqual(['1', '42']);
  expect((await gridfold.json('show saved.gridfold')).program.files).toEqual(program.files);

  // Neither a file's own comment grants a file, nor does an input that is left open hold the host.
  writeFileSync(
    join(folder, 'program/main.cpp'),
    `// gridfold: -- private.txt\n${FILES['program/main.cpp']}`,
  );
  const again = await gridfold.begin('run program/main.cpp program/twice.cu --timing-only', { stdio: 'pipe' })
    .ended;
  expect(again.stdout).toMatch(/^read 1 -1 -1 -1 -1\n/);
  expect(again.stderr).toContain('add --output-dir');
});

test('the window takes a program’s files by a drop, saves what it writes, and sweeps a macro @long', async ({
  launch,
  folder,
}) => {
  write(folder);
  const { page, drop, answerDialog, questions, configFolder } = await launch({
    settings: QUICK,
    args: ['example:example16'],
  });
  await idle(page);
  await drop(readdirSync(join(folder, 'program')).map((name) => join(folder, 'program', name)));
  await expect(page.getByText('twice.cu is one program with main.cpp')).toBeVisible();
  await field(page, 'Arguments').fill('../named.txt');
  await run(page);
  await expect(region(page, 'Output')).toContainText('read 1 2 -1 -1 -1');
  expect(await questions()).toEqual([expect.stringMatching(/opens files from outside.*named\.txt/s)]);
  await answerDialog(join(folder, 'program'));
  await button(page, 'Save files…').click();
  await expect(page.getByText('Saved in-2.txt.')).toBeVisible();
  expect(textsIn(folder, 'in.txt', 'in-2.txt')).toEqual(['1', '42']);

  const { projects } = JSON.parse(readFileSync(join(configFolder, 'config.json'), 'utf8'));
  expect(projects[join(folder, 'program/twice.cu')].unitPaths).toEqual([join(folder, 'program/main.cpp')]);

  cpSync('tests/fixtures/project/product.cu', join(folder, 'product.cu'));
  await drop(join(folder, 'product.cu'));
  await expect(page.getByText('is one program')).toBeHidden();
  await field(page, 'Arguments').fill('check');
  await button(page, 'Sweep').click();
  await page.getByRole('dialog').getByLabel('TILE').fill('4, 5, 8');
  await button(page, 'Start').click();
  const rows = page.getByRole('table', { name: 'Runs of the study' }).getByRole('row');
  await expect(rows).toHaveText(
    [/Bandwidth.*Arithmetic/s, /TILE = 4.*FLOP\/s.*Exit 0/s, /TILE = 5.*Wrong/s, /TILE = 8.*As before/s],
    { timeout: 150_000 },
  );
  await idle(page);
  await button(page, 'TILE = 8').click();
  await expect(region(page, 'Output')).toContainText('exit status 0', { timeout: 60_000 });
});
