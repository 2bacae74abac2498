/** Kernels that would give a wrong answer with no word, or hold the GPU, and systems that stop them. */
import { requestOf } from '../../core/profile/request';
import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { noteOf, request } from './requests';
import { engineWith, run, runPlain } from './runner';

const fixture = (name) => readFileSync(new URL(`../fixtures/wgsl/${name}.wgsl`, import.meta.url), 'utf8');
const never = () => new Promise(() => undefined);

afterEach(() => vi.restoreAllMocks());

it.each([
  ['needs-define', '', /^k\.wgsl:6:1: #ifdef is not WGSL.*gridfold capture/],
  ['count-blocks', '--blocks 2048x2048x1024', /4,294,967,296 in all/],
])('%s is refused', async (name, options, message) => {
  await expect(runPlain(request(fixture(name), options))).rejects.toMatchObject({
    kind: 'input',
    message: expect.stringMatching(message),
  });
});

it('a kernel that never asks how wide its subgroups are is told', async () => {
  expect(noteOf(await runPlain(request(fixture('subgroup-32'))), 'subgroup-size')).toMatch(
    /had 4 lanes here.*varies/,
  );
});

describe('a device that stops answering', () => {
  /** A kernel that really never ends would outlive the test, so it is the device's answer that is held back. */
  function stopped(phase, silent, more) {
    const own = engineWith();
    const onProgress = ({ label }) => {
      const { gpu } = own.open.device;
      if (label === phase) gpu.device[silent] = () => ((gpu.watch.deadlineMs = 50), never());
    };
    const waiting = request(
      fixture('grid-wait').replace('< all.x', '< 1'),
      '--blocks 2 --clock order --samples 1',
    );
    return own.run(requestOf({ ...waiting, ...more }), { onProgress });
  }

  it('names the run, and the line that waits on other blocks', async () => {
    await expect(stopped('Running the program', 'popErrorScope')).rejects.toThrow(
      /no answer for 50\.0 ms while running the program.*line 7 of k\.wgsl a loop waits on other blocks/,
    );
  });

  it('blames no loop for time spent compiling, and keeps what it has measured', async () => {
    const profile = await stopped('Clocking the blocks', 'createComputePipelineAsync');
    expect(profile.traces).toHaveLength(1);
    expect(noteOf(profile, 'not-instrumented')).toMatch(
      /not checked.*still compiling a shader after 50\.0 ms while clocking the blocks/,
    );
    expect(noteOf(profile, 'not-instrumented')).not.toContain('loop');
  });

  it('fails a run whose check was asked for', async () => {
    await expect(stopped('Tracing', 'createComputePipelineAsync', { check: true })).rejects.toMatchObject({
      kind: 'device',
    });
  });
});

it('a submit that the system drops without a word gives no result', async () => {
  const abortAfterAWhile = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 150);
  const own = engineWith();
  const onProgress = ({ label }) => {
    if (label === 'Running the program')
      vi.spyOn(own.open.device.gpu.device.queue, 'submit').mockImplementationOnce(abortAfterAWhile);
  };
  const asked = request(fixture('count-blocks'), '--blocks 4 --timing-only');
  await expect(own.run(requestOf(asked), { onProgress })).rejects.toMatchObject({
    kind: 'device',
    message: expect.stringMatching(/before its end/),
  });
  expect((await runPlain(asked, own)).buffers[0].values[0]).toBe(4);
});

describe('where the system resets a GPU after 2 s', () => {
  /** Its timer reads `blockNs` for each block that a pass launches, once there are more than the 64 that fit. */
  async function windows(blockNs) {
    const own = engineWith();
    const { gpu, timer } = (await own.job()).device;
    gpu.resetNs = 2e9;
    const launched = [];
    vi.spyOn(timer, 'time').mockImplementation(async (passes) =>
      passes.map(({ body }) => {
        body({
          setPipeline() {},
          setBindGroup() {},
          dispatchWorkgroups: (x, y, z) => launched.push(x * y * z),
        });
        return Math.max(64, launched.at(-1)) * blockNs;
      }),
    );
    return { own, launched };
  }
  const counting = request(fixture('count-blocks'), '--blocks 4096 --clock order');

  it("a user's long launch is refused from pilots that each stay within that time", async () => {
    const { own, launched } = await windows(1e6);
    await expect(run(counting, own)).rejects.toMatchObject({
      kind: 'confirm',
      message: expect.stringMatching(/about 4\.10 s\. Windows resets/),
    });
    expect(Math.max(...launched)).toBeLessThan(2000);
    expect((await runPlain({ ...counting, force: true }, own)).buffers[0].values[0]).toBe(4096);
  });

  it('one that fits is run unharmed by its pilots, but not instrumented', async () => {
    const profile = await run(counting, (await windows(3e5)).own);
    expect([profile.buffers[0].values[0], profile.timeline]).toEqual([4096, undefined]);
    expect(noteOf(profile, 'not-instrumented')).toMatch(/Windows resets/);
  });
});
