/** Every address here is that of a server that the test itself runs on this machine. */
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from './harness';
import { test } from './terminal';
import { button, earlierRuns, idle, metric, QUICK } from './window';

const REFUSALS = [
  /Content Security Policy/i,
  /Not allowed to load local resource/,
  /Failed to load resource/,
];

test('the page has no Node, and cannot navigate, open windows, gain permissions or reach the network', async ({
  launch,
}) => {
  let connections = 0;
  const server = createServer((_, response) => response.end()).on('connection', () => connections++);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const address = `http://127.0.0.1:${server.address().port}/`;
  const { app, page } = await launch({
    settings: QUICK,
    args: ['example:example16'],
    expectedErrors: REFUSALS,
  });
  await idle(page);

  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
  });

  const outcomes = await page.evaluate(async (address) => {
    const outcome = (promise) =>
      promise.then(
        () => 'allowed',
        () => 'refused',
      );
    const image = Object.assign(new Image(), { src: address });
    document.body.append(
      Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }),
    );
    return {
      node: [typeof window.require, typeof window.process],
      inlineScript: 'ran' in window,
      fetch: await outcome(fetch(address, { mode: 'no-cors' })),
      image: await outcome(image.decode()),
      clipboard: await outcome(navigator.clipboard.readText()),
      notifications: await Notification.requestPermission(),
      newWindow: window.open(address),
    };
  }, address);
  expect(outcomes).toEqual({
    node: ['undefined', 'undefined'],
    inlineScript: false,
    fetch: 'refused',
    image: 'refused',
    clipboard: 'refused',
    notifications: 'denied',
    newWindow: null,
  });

  const navigation = await app.evaluate(async ({ BrowserWindow, session }, address) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const asked = new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(address)}`);
    // The session refuses too, should the page's policy ever fail.
    const fetched = await session.defaultSession.fetch(address).then(
      () => true,
      () => false,
    );
    return { prevented: await asked, fetched, url: webContents.getURL() };
  }, address);
  expect(navigation).toEqual({ prevented: true, fetched: false, url: 'gridfold://app/index.html' });
  expect(connections).toBe(0);
  server.close();
});

test('the page reaches no file that the user did not choose', async ({ launch, folder }) => {
  const path = join(folder, 'private.svg');
  writeFileSync(path, '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>');
  const { page } = await launch({ settings: QUICK, args: ['example:example16'], expectedErrors: REFUSALS });
  await idle(page);
  const allowed = await page.evaluate(
    async ([path, url]) => {
      const { gridfold } = window;
      const bytes = new Uint8Array(1);
      const attempts = {
        image: () => Object.assign(new Image(), { src: url }).decode(),
        write: () => gridfold.beginWrite(path),
        watch: () => gridfold.watchFile(path),
        example: () => gridfold.openExample(path),
        piece: () => gridfold.writePiece({ id: path, bytes }),
        again: () => gridfold.readAgain(path),
        offer: async () => (await fetch(`/files/${path}`)).ok || Promise.reject(),
        drop: () => gridfold.openDropped(new File([], path)),
        privateCall: () => gridfold.openPath(path),
        commandLineRead: () => gridfold.readInput(path),
        headers: () => gridfold.readHeaders({ file: path, source: { name: 'a.cu', code: '' } }),
        project: () => gridfold.readProject({ file: path }),
        reach: async () => (await fetch(`/reach/?path=${path}`)).ok || Promise.reject(),
        page: () => gridfold.capturePage({ page: { address: url } }),
        pageFile: () => gridfold.capturePage({ page: { fileId: path } }),
        draft: () => gridfold.keepDraft({ name: 'a.wgsl', code: '', fileId: path }),
        malformed: () => gridfold.updateSettings({ theme: path }),
      };
      const outcomes = await Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt()));
      return Object.keys(attempts).filter((_, index) => outcomes[index].status === 'fulfilled');
    },
    [path, pathToFileURL(path).href],
  );
  expect(allowed).toEqual([]);
  expect(readFileSync(path, 'utf8')).toContain('<svg');
});

test('a header outside the chosen file’s folder is read only after one question, and is then watched', async ({
  launch,
  folder,
}) => {
  mkdirSync(join(folder, 'chapter'));
  for (const name of ['book.h', 'chapter/own.h', 'chapter/a.cu']) writeFileSync(join(folder, name), '');
  const { page, answerDialog, questions } = await launch({ settings: QUICK, args: ['example:example16'] });
  await idle(page);
  await answerDialog(join(folder, 'chapter', 'a.cu'));
  const file = await page.evaluate(async () => (await window.gridfold.openFile('kernel')).id);
  const source = { name: 'a.cu', code: '#include "own.h"\n#include "../book.h"' };
  const read = (ask: boolean) =>
    page.evaluate(
      (search) => window.gridfold.readHeaders(search).then((headers) => headers.map(({ name }) => name)),
      { file, source, ask },
    );

  expect([await read(false), await questions(1)]).toEqual([['own.h'], []]);
  await expect(read(true)).rejects.toThrow('book.h, which lies outside its folder and was not read');
  expect(await questions(0)).toEqual([expect.stringMatching(/a\.cu includes files from outside.*book\.h/s)]);
  for (const ask of [true, true, false]) expect(await read(ask)).toEqual(['own.h', '../book.h']);
  expect(await questions()).toHaveLength(2);

  await page.evaluate(() => void window.gridfold.on('headerChanged', (id) => (window.changed = id)));
  await expect
    .poll(() => (writeFileSync(join(folder, 'book.h'), '// changed'), page.evaluate(() => window.changed)))
    .toBe(file);
});

test('opening a profile neither runs its shader nor reads a file that it names', async ({
  launch,
  gridfold,
  folder,
}) => {
  writeFileSync(join(folder, 'data.txt'), '1\n2\n3\n');
  await gridfold.json('run sum-of-squares --variant example-16 --data data.txt --samples 2 -o run.gridfold');
  writeFileSync(join(folder, 'data.txt'), '1000\n');

  const { page, drop } = await launch({ settings: QUICK });
  await idle(page);
  const [worker] = page.workers();
  await worker.evaluate(() => self.addEventListener('message', () => (self.calls = (self.calls ?? 0) + 1)));
  await drop(join(folder, 'run.gridfold'));
  await expect(earlierRuns(page)).toHaveCount(2);
  await idle(page);
  await expect(metric(page, 'result')).toContainText('GPU 14');
  expect(await worker.evaluate(() => self.calls)).toBeUndefined();

  // Even a run of its source, which the user asks for, does not go looking for the data.
  await button(page, 'Edit a copy').click();
  await button(page, 'Run').click();
  await idle(page);
  await expect(metric(page, 'result')).not.toContainText('1,000,000');
});
