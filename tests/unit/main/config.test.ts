import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { keepTunedShape, openConfig, openDraftFile } from '../../../main/config/config';
import { DEFAULT_SETTINGS } from '../../../preload/settings';
import { emptyFolder } from './folder';

const VERSION_1 = join(import.meta.dirname, '../../fixtures/config/version-1');

const read = (folder, name = 'config.json') => readFileSync(join(folder, name), 'utf8');

function open(folder) {
  const messages = [];
  return { config: openConfig(folder, ({ message }) => messages.push(message)), messages };
}

test.each([
  ['cd26913', VERSION_1],
  ['36674bd', join(VERSION_1, '../../released/36674bd')],
])('the files of %s are read whole, and written back whole', (_, written) => {
  const folder = emptyFolder();
  for (const [name, openFile] of Object.entries({ 'config.json': openConfig, 'draft.json': openDraftFile })) {
    cpSync(join(written, name), join(folder, name));
    const stored = JSON.parse(read(written, name));
    const file = openFile(folder, ({ message }) => expect.fail(message));
    expect(file.value).toEqual(stored);
    file.update(() => ({}));
    expect(JSON.parse(read(folder, name))).toEqual(stored);
  }
  expect(readdirSync(folder).sort()).toEqual(['config.json', 'draft.json']);
});

test.each([
  ['', 'damaged', 'is damaged'],
  [read(VERSION_1).slice(0, 200), 'damaged', 'is damaged'],
  ['null', 'damaged', 'is damaged'],
  [read(VERSION_1).replace('"dark"', '7'), 'damaged', 'is damaged'],
  ['{"version": 2}', 'newer', 'newer Gridfold'],
])('a config that cannot be used is set aside, with a notice (%#)', (text, suffix, fault) => {
  const folder = emptyFolder();
  for (const aside of [`config.json.${suffix}`, `config.json.${suffix}-2`]) {
    writeFileSync(join(folder, 'config.json'), text);
    const { config, messages } = open(folder);
    expect(config.value.settings).toEqual(DEFAULT_SETTINGS);
    expect(messages).toEqual([expect.stringMatching(new RegExp(`${fault}.*${aside},`))]);
    expect(read(folder, aside)).toBe(text);
  }
});

test('where the config cannot be written, changes last in memory and the user is told once', () => {
  const file = join(emptyFolder(), 'file');
  writeFileSync(file, '');
  const { config, messages } = open(join(file, 'config'));
  for (const path of ['a', 'b']) config.update(({ recent }) => ({ recent: [...recent, path] }));
  expect(config.value.recent).toEqual(['a', 'b']);
  expect(messages).toEqual([expect.stringContaining('will be forgotten')]);
});

test('the lock of a process that died is taken over', () => {
  const folder = emptyFolder();
  mkdirSync(join(folder, 'config.json.lock'));
  utimesSync(join(folder, 'config.json.lock'), 0, 0);
  open(folder).config.update(() => ({ recent: ['a'] }));
  expect(readdirSync(folder)).toEqual(['config.json']);
  expect(open(folder).config.value.recent).toEqual(['a']);
});

test('a tuned shape replaces only the one for the same device, kernel and size', () => {
  const { config } = open(emptyFolder());
  const shape = { device: 'card', workload: 'pi', variant: 'tuned', n: 100, blocks: 1, threads: 32 };
  const later = [
    { ...shape, n: 200 },
    { ...shape, blocks: 2 },
  ];
  for (const each of [shape, ...later]) keepTunedShape(config, each);
  expect(config.value.tuned).toEqual(later);
});

test('processes that write at once lose none of each other’s changes', async () => {
  const folder = emptyFolder();
  await build({
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true },
    build: {
      ssr: join(import.meta.dirname, '../../../main/config/config.ts'),
      outDir: folder,
      rolldownOptions: { output: { entryFileNames: 'config.mjs' } },
    },
  });
  const writer = `
    import { openConfig } from './config.mjs';
    const config = openConfig('.', ({ message }) => { throw new Error(message); });
    for (let i = 0; i < 25; i++) config.update(({ recent }) => ({ recent: [...recent, process.pid + ':' + i] }));`;
  writeFileSync(join(folder, 'writer.mjs'), writer);
  const write = () => promisify(execFile)(process.execPath, ['writer.mjs'], { cwd: folder });
  await Promise.all([write(), write(), write(), write()]);
  expect(new Set(open(folder).config.value.recent).size).toBe(100);
});
