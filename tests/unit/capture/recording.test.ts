import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { locatePage, webAddress } from '../../../main/capture/address';
import { emptyCaptureMessage, notesOn } from '../../../main/capture/endings';
import { Inbox } from '../../../main/capture/inbox';
import { RecordingSession } from '../../../main/capture/recording-session';
import { emptyFolder } from '../main/folder';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const RANGE = { resource: 2, offset: 0, byteLength: 4 };
const SET_UP = [
  { type: 'module', id: 0, label: '../a\u001b[2Jb', code: 'code' },
  { type: 'kernel', id: 1, label: '', module: 0, entry: 'main', overrides: {} },
  { type: 'buffer', id: 2, label: '', byteLength: 4 },
];
const LAUNCH = {
  type: 'launch',
  kernel: 1,
  blocks: [1, 1, 1],
  bindings: [{ kind: 'buffer', group: 0, binding: 0, name: 'total', ...RANGE }],
  expected: [{ at: RANGE, data: 3 }],
};
const DATA = { type: 'data', id: 3, length: 4, last: true };

function message(events, data = '', take = 0) {
  const header = Buffer.from(JSON.stringify({ take, events }));
  return Buffer.concat([new Uint8Array(Uint32Array.of(header.length).buffer), header, Buffer.from(data)]);
}

async function recording(limits = {}, { unattended = true, maxBytes = 100 } = {}) {
  const path = join(emptyFolder(), 'data');
  const inbox = new Inbox(path, maxBytes);
  const session = new RecordingSession(inbox, unattended);
  let ending;
  void session.ended.then((given) => (ending = given));
  session.record(limits, false);
  session.noteLoaded();
  const { context } = await session.orderAfter();
  const send = (...parts) => session.receive(context, message(...parts));
  send(SET_UP);
  /** Lets time pass, with a hook that answers when it is told to stop. Gives why the recording has ended, if it has. */
  const wait = async (seconds, eachSecond?) => {
    for (let tick = 0; tick <= 5 * seconds; tick++) {
      session.tick();
      if (tick % 5 === 0) eachSecond?.();
      if (session.status.phase === 'finishing') send([{ type: 'ended', reason: 'asked' }]);
      await vi.advanceTimersByTimeAsync(200);
    }
    return ending?.reason;
  };
  const launch = (data = 'same') => send([DATA, LAUNCH], data);
  return { session, send, launch, wait, path, build: () => inbox.log.build(session.maxLaunches) };
}

test('equal data is stored once, and past the limit what came before is kept', async () => {
  const { launch, wait, build, path, session } = await recording({}, { maxBytes: 8 });
  for (const data of ['aaaa', 'bbbb', 'aaaa', 'cccc', 'aaaa']) launch(data);
  expect(await wait(0)).toBe('size');
  expect(readFileSync(path, 'utf8')).toBe('aaaabbbb');
  const { launches, hashes, program } = build();
  expect([launches, hashes.length]).toEqual([3, 2]);
  expect([program.sources[0].name, program.resources[0].name]).toEqual(['a-2Jb.wgsl', 'total']);
  expect(notesOn(await session.ended, { launches })[0].message).toMatch(
    /passed the limit.* kept: 3 launches/,
  );
});

test.each([
  ['a pipeline that it never made', { ...LAUNCH, kernel: 9 }],
  ['data that it never made', { type: 'write', to: RANGE, data: 9, initial: false }],
  ['passes the end of its buffer', { type: 'read', from: { ...RANGE, offset: 4 } }],
  ['not as long as its place', { type: 'write', to: { ...RANGE, byteLength: 0 }, data: 3, initial: false }],
  [
    'uses a buffer as a texture',
    { type: 'write', to: { resource: 2, mipLevel: 0 }, data: 3, initial: false },
  ],
  ['does not read 12 bytes', { ...LAUNCH, blocks: RANGE }],
  [
    'cannot copy the texels',
    { type: 'texture', id: 9, label: '', size: [1, 1, 1], dimension: '2d', format: 'x', mipLevels: 1 },
  ],
])('the program ends before an event that makes no sense: %s', async (fault, event) => {
  const { launch, send, build } = await recording();
  launch();
  send([event]);
  launch();
  expect(build()).toMatchObject({ launches: 1, notes: [{ message: expect.stringContaining(fault) }] });
});

test.each([
  Buffer.alloc(2),
  Buffer.from('\xff\xff\xff\x7f{}', 'latin1'),
  message([{ type: 'other' }]),
  message([{ ...LAUNCH, blocks: [-1, 1, 1] }]),
  message([], '', 2),
])('a message that cannot be read ends the recording (%#)', async (bytes) => {
  const { launch, session, wait, build } = await recording();
  launch();
  session.receive(0, bytes);
  expect([await wait(0), build().launches]).toEqual(['malformed', 1]);
});

test('a frame replaces the launches before it only once it has one, and omissions are counted', async () => {
  const { launch, send, build } = await recording();
  const omitted = { type: 'omitted', kernel: 'blur', reason: 'it uses frame, a texture_external' };
  for (let count = 0; count < 3; count++) launch();
  send(SET_UP, '', 1);
  expect(build().launches).toBe(3);
  send([omitted, omitted, { ...LAUNCH, expected: undefined }], '', 1);
  expect(build()).toMatchObject({
    launches: 1,
    hashes: [],
    notes: [
      { message: expect.stringContaining('2 launches of blur: it uses frame') },
      { id: 'capture-unverified' },
    ],
  });
});

test('a command ends when the page has gone quiet, waits longer for a launch, and does not wait for ever', async () => {
  const first = await recording();
  expect(await first.wait(8)).toBeUndefined();
  first.launch();
  expect(await first.wait(20, () => first.session.noteActivity())).toBeUndefined();
  expect(await first.wait(4)).toBe('quiet');

  expect(await (await recording()).wait(11)).toBe('quiet');
  const restless = await recording();
  expect(await restless.wait(62, () => restless.launch())).toBe('restless');
  const counted = await recording({ launches: 70 });
  expect(await counted.wait(75, () => counted.launch())).toBe('launches');
  expect(counted.build().launches).toBe(70);
});

test('a page that is stuck in a loop is ended, with a note', async () => {
  for (const [limits, said] of [
    [{}, 'still at work'],
    [{ seconds: 20 }, 'did not finish'],
  ]) {
    const { session, launch } = await recording(limits);
    launch();
    for (let second = 0; second < 62; second++) {
      session.noteBusy();
      session.tick();
      vi.advanceTimersByTime(1000);
    }
    expect(notesOn(await session.ended, { launches: 1 })[0].message).toContain(said);
  }
});

test("a library's placeholder is no name", async () => {
  const { send, build } = await recording();
  send([
    { ...SET_UP[0], id: 5, label: '<unnamed> - Shader', code: 'other' },
    { ...SET_UP[1], id: 6, label: '<unnamed>', module: 5, entry: 'blur' },
    { ...SET_UP[2], id: 7, label: '<unnamed>' },
    {
      ...LAUNCH,
      kernel: 6,
      bindings: [{ ...LAUNCH.bindings[0], name: 'pixels', resource: 7 }],
      expected: [],
    },
  ]);
  const { kernels, sources, resources } = build().program;
  expect([kernels, sources, resources].map((all) => all.at(-1).name)).toEqual([
    'blur',
    'blur.wgsl',
    'pixels',
  ]);
});

test('--seconds outlasts a quiet page, and the window waits for its user', async () => {
  const timed = await recording({ seconds: 30 });
  expect([await timed.wait(29), await timed.wait(2)]).toEqual([undefined, 'seconds']);
  const attended = await recording({}, { unattended: false });
  attended.launch();
  expect(await attended.wait(100)).toBeUndefined();
  attended.session.end({ reason: 'asked' });
  attended.launch();
  expect([await attended.wait(0), attended.build().launches]).toEqual(['asked', 2]);
});

test('an address is never guessed from what may be a mistyped file', () => {
  expect(['localhost:5173', '127.0.0.1:80/a?b', 'https://a.test'].map(locatePage)).toEqual(
    ['http://localhost:5173/', 'http://127.0.0.1/a?b', 'https://a.test/'].map((url) => ({ url })),
  );
  expect(webAddress(' a.test/demo ')).toEqual({ url: 'https://a.test/demo' });
  expect(() => locatePage('indx.html')).toThrow('there is no such file');
  expect(() => locatePage('a.test/demo')).toThrow('write https://a.test/demo');
  expect(() => locatePage('package.json')).toThrow('is not a web page');
  for (const typed of ['file:///a.html', 'index.html', '/a.html', 'javascript:1', 'ftp://a.test', ''])
    expect(() => webAddress(typed)).toThrow('is not a web address');
  expect(emptyCaptureMessage({ reason: 'quiet' }, { name: 'a.test', secure: false }, [])).toContain(
    'https or localhost',
  );
});
