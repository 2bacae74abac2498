/** The first start's search for Electron, against a mirror that the test itself runs. */
import { zipSync } from 'fflate';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import electron from 'electron/package.json' with { type: 'json' };
import { executableIn } from '../../scripts/runtime.js';
import { expect } from './harness';
import { start, test } from './terminal';

const ARCHIVE = `electron-v${electron.version}-${process.platform}-${process.arch}.zip`;
const RUNTIME = new URL('../../scripts/runtime.js', import.meta.url).href;

/** Gives the environment of a machine that has no Electron yet, and reaches only a mirror of these files. */
async function bareMachine(folder: string, files: Record<string, string | Uint8Array>) {
  const server = createServer(({ url }, response) => {
    const file = files[url.split('/').pop()];
    response.writeHead(file ? 200 : 404).end(file);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const env = {
    ELECTRON_OVERRIDE_DIST_PATH: undefined,
    ELECTRON_MIRROR: `http://127.0.0.1:${server.address().port}/`,
    electron_use_remote_checksums: '1',
    XDG_CACHE_HOME: folder,
    PATH: folder,
  };
  return { env, server };
}

test('Electron is downloaded into the cache once', async ({ folder }) => {
  const program = relative('.', executableIn('.')).replaceAll('\\', '/');
  const archive = zipSync({ [program]: new TextEncoder().encode('the program') });
  const sums = `${createHash('sha256').update(archive).digest('hex')} *${ARCHIVE}\n`;
  const { env, server } = await bareMachine(folder, { [ARCHIVE]: archive, 'SHASUMS256.txt': sums });
  const script = `import(${JSON.stringify(RUNTIME)}).then((runtime) => process.stdout.write(runtime.runtimeFolder()))`;
  const find = () => start(process.execPath, ['-e', script], { env: { ...process.env, ...env } }).ended;

  const cached = join(folder, 'gridfold', `electron-${electron.version}`);
  expect(await find()).toEqual({ status: 0, stdout: cached, stderr: expect.stringContaining('downloading') });
  expect(readFileSync(executableIn(cached), 'utf8')).toBe('the program');
  server.close();
  expect(await find()).toEqual({ status: 0, stdout: cached, stderr: '' });
});

test('where Electron can be neither downloaded nor assembled, what is missing is named', async ({
  gridfold,
  folder,
}) => {
  const { env, server } = await bareMachine(folder, {});
  const { status, stdout, stderr } = await gridfold.begin('list --json', { env }).ended;
  server.close();
  expect([status, stdout]).toEqual([3, '']);
  expect(stderr).toMatch(/could not be downloaded \(.*404.*needs .*ELECTRON_OVERRIDE_DIST_PATH/);
  expect(stderr).not.toMatch(/^\s+at /m);
});
