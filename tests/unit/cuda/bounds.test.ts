import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { limitMemory } from '../../../core/cuda/compiler/limits';
import { HostEcho } from '../../../renderer/cli/streams';

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
  vi.resetModules();
});

test("Clang's module is changed only in its most memory, from 4 GiB to 1", () => {
  const wasm = readFileSync('node_modules/@yowasp/clang/gen/llvm.core.wasm');
  const limited = Buffer.from(wasm);
  limitMemory(limited);
  const at = limited.findIndex((byte, index) => byte !== wasm[index]) - 2;
  expect([wasm, limited].map((bytes) => bytes.toString('hex', at, at + 3))).toEqual(['808004', '808001']);
  expect(limited.subarray(at + 3).equals(wasm.subarray(at + 3))).toBe(true);
});

test('a compile that passes its deadline is ended, and the next has a new worker', async () => {
  const workers = [];
  class SilentWorker {
    terminate = vi.fn();
    number = workers.push(this);
    postMessage(_, [port]) {
      port.postMessage(this.number === 1 ? { file: 'a.cu' } : { bytes: 'made' });
    }
  }
  vi.stubGlobal('location', {});
  vi.stubGlobal('Worker', SilentWorker);
  vi.resetModules();
  const { builder } = await import('../../../renderer/engine/cuda/compilers');
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
  const unit = { source: { name: 'a.cu', code: '' } };
  const endless = builder()('device', unit).catch(({ message }) => message);
  const next = builder()('device', unit);
  while (vi.getTimerCount() === 0) await new Promise(setImmediate);
  vi.advanceTimersByTime(59_000);
  expect(workers[0].terminate).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect(await endless).toMatch(/^a.cu was still compiling after 60(\.0)? s/);
  expect([await next, workers[0].terminate.mock.calls.length]).toEqual(['made', 1]);
});

test("a program's colours reach the terminal, even in pieces, and no other escape code does", async () => {
  let printed = '';
  vi.stubGlobal('window', { gridfold: { print: async ({ text }) => void (printed += text) } });
  const stdout = '\x1b[1;31mred\x1b[0m\t\r\n\x1b[2J\x1b]0;title\x07\x9b31m\x1b[3';
  const echo = new HostEcho();
  for (let end = 0; end <= stdout.length; end++) echo.print({ stdout: stdout.slice(0, end), stderr: '' });
  await echo.finish();
  expect(printed).toBe('\x1b[1;31mred\x1b[0m\t\r\n�[2J�]0;title��31m�[3\n\n');
});
