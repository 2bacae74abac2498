import { afterEach, describe, expect, it, vi } from 'vitest';
import { launchesOf } from '../../core/profile/survey';
import { PreparedChain } from '../../renderer/engine/chain';
import { replayOf } from '../../core/profile/replay';
import { LiveRun } from '../../renderer/engine/program/live';
import { SNAPSHOT_BYTES } from '../../renderer/engine/program/snapshots';
import { byName, range } from './kernels/references';
import { countingProgram, programOf, step, stepProgram, words } from './programs';
import { asked, noteOf } from './requests';
import { engine, engineWith, run, runPlain } from './runner';

const replay = (program, more = {}, on = engine) =>
  on.run(
    asked({
      kind: 'replay',
      title: 'steps',
      program,
      samples: 1,
      batch: 1,
      clock: 'order',
      check: false,
      ...more,
    }),
  );
const stateOf = ({ buffers }) => byName(buffers).state;
const loadedOf = async (program) => (await engine.job()).latest.load(program);
const wordsIn = async ({ resources }, offset, count) => [
  ...new Uint32Array((await resources.read({ resource: 0, offset, byteLength: 4 * count })).buffer),
];

/** The first word of `countingProgram` before launch k. */
const counted = (k) => range(k, (add) => add).reduce((x, add) => (Math.imul(3, x) + add) >>> 0, 0);

afterEach(() => vi.restoreAllMocks());

describe("a built-in's program", () => {
  const pi = { workload: 'pi', variant: 'two-stage', n: 1000, blocks: 2, threads: 8 };

  it('is surveyed, and profiled whole; its second stage has a thread for each block of the first', async () => {
    const { survey, launch, passes } = await runPlain(pi);
    expect(survey.commands).toMatchObject([
      { kind: 'write', bytes: 32 },
      { kernel: 'sumStrips', blocks: [2, 1, 1], threads: [8, 1, 1] },
      { kernel: 'sumBlocks', blocks: [1, 1, 1], threads: [2, 1, 1] },
      { kind: 'read', bytes: 4 },
    ]);
    expect(survey.commands.filter(({ ns }) => ns > 0)).toHaveLength(4);
    expect([launch, passes.map(({ overrides }) => overrides.THREADS)]).toEqual([0, [8, 2]]);
  });

  it('gives one launch by name, still checked, and traces it again from the profile alone', async () => {
    const profile = await run({ ...pi, launch: 'sumBlocks', clock: 'order' });
    expect(profile).toMatchObject({ launch: 1, passes: [{ name: 'sumBlocks' }], check: { ok: true } });
    expect(profile.timing.cpuNs).toBeUndefined();
    const copy = replayOf(structuredClone(profile));
    expect(await engineWith().trace(copy, [{ pass: 0, block: 0 }])).toEqual(profile.traces);
  });

  it('holds generated input as a recipe', async () => {
    const { program } = (await runPlain({ workload: 'sum-of-squares', n: 1e5 })).survey;
    expect(program.resources.find(({ name }) => name === 'values').contents).toMatchObject({
      recipe: 'msvc',
      count: 1e5,
    });
  });

  it.each([
    [2, /no launch 2: the program has 2 launches/],
    ['sum', /no kernel named sum\. It has: sumStrips, sumBlocks/],
  ])('has no launch %s', async (launch, message) => {
    await expect(runPlain({ ...pi, launch })).rejects.toThrow(message);
  });
});

describe('a replay', () => {
  it('binds parts of buffers, and carries out the writes and copies before its launch', async () => {
    const program = stepProgram([
      step(1, 256),
      {
        kind: 'write',
        to: { resource: 0, offset: 260, byteLength: 4 },
        contents: { kind: 'bytes', bytes: words(7) },
      },
      {
        kind: 'copy',
        from: { resource: 0, offset: 256, byteLength: 12 },
        to: { resource: 0, offset: 4, byteLength: 12 },
      },
      step(0),
    ]);
    const last = await replay(program, { launch: 1 });
    expect(stateOf(last)).toEqual([0, 3 * 193, 21, 3 * 199]);
    expect(last.survey.commands.map(({ kind }) => kind)).toEqual([
      'write',
      'launch',
      'write',
      'copy',
      'launch',
    ]);
    expect(stateOf(await replay(program, { launch: 0, survey: last.survey }))).toEqual([193, 196, 199, 202]);
    await expect(replay(program, { launch: 0, chain: 2 })).rejects.toThrow(/do not follow one another/);
  });

  it('profiles the first launch of the kernel with the most time', async () => {
    const program = stepProgram([step(0), step(0, 0, { kernel: 1 }), step(0, 0, { kernel: 1 })]);
    program.kernels.push({ ...program.kernels[0], name: 'other' });
    const survey = {
      commands: [
        ['step', 5],
        ['other', 3],
        ['other', 3],
      ].map(([kernel, ns]) => ({ kind: 'launch', kernel, ns })),
    };
    expect(await replay(program, { survey, timingOnly: true })).toMatchObject({
      launch: 1,
      passes: [{ name: 'other' }],
    });
  });

  it.each([[[]], [['no-timestamps']]])(
    'runs indirect launches, and says where one is empty %j',
    async (restrictions) => {
      const blocks = { resource: 1, offset: 4, byteLength: 12 };
      const grid = { kind: 'write', to: blocks, contents: { kind: 'bytes', bytes: words(1, 1, 1) } };
      const program = stepProgram([step(1, 0, { blocks }), grid, step(1, 0, { blocks })]);
      const on = engineWith(...restrictions);
      const profile = await replay(program, {}, on);
      expect(launchesOf(profile.survey).map((launch) => launch.blocks)).toEqual([
        [0, 0, 0],
        [1, 1, 1],
      ]);
      expect([profile.launch, stateOf(profile)]).toEqual([1, [1, 4, 7, 10]]);
      expect(noteOf(await replay(program, { launch: 0 }, on), 'empty-launch')).toBeDefined();
    },
  );

  it("runs a grid past the device's limit, plain and instrumented, with its own ids", async () => {
    const code = `@group(0) @binding(0) var<storage, read_write> state: array<atomic<u32>, 3>;
      @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) all: vec3u) {
        atomicAdd(&state[0], 1); atomicMax(&state[1], id.x); atomicMax(&state[2], all.x);
      }`;
    const bindings = [{ group: 0, binding: 0, kind: 'buffer', resource: 0, offset: 0, byteLength: 12 }];
    const resources = [{ kind: 'buffer', name: 'state', byteLength: 12 }];
    const profile = await replay(
      programOf(code, {
        resources,
        commands: [{ kind: 'launch', kernel: 0, blocks: [70_001, 1, 1], bindings }],
      }),
    );
    expect([stateOf(profile), profile.timeline.start.length, profile.notes]).toEqual([
      [70_001, 70_000, 70_001],
      70_001,
      [],
    ]);
  });

  describe("against the page's own output", () => {
    const leaving = (add, ...values) =>
      step(add, 0, {
        expected: [
          {
            at: { resource: 0, offset: 0, byteLength: 16 },
            contents: { kind: 'bytes', bytes: words(...values) },
          },
        ],
      });
    const program = stepProgram([leaving(1, 1, 4, 7, 100), leaving(0, 3, 12, 21, 300)]);

    it("names a launch that differs, and goes on from the page's data", async () => {
      const profile = await replay(program, { launch: 1 });
      expect(launchesOf(profile.survey).map(({ matches }) => matches)).toEqual([false, true]);
      expect(profile.check).toMatchObject({ ok: true, result: '16', reference: '16' });
      expect(noteOf(profile, 'replay-differs')).toContain('0 (step)');
      expect((await replay(program, { launch: 0 })).check).toMatchObject({
        ok: false,
        reason: expect.stringContaining('state at word 3'),
      });
    });

    it('takes an edited source by any name, and prints what is printing for', async () => {
      const source = { name: 'mine.wgsl', code: program.sources[0].code.replace('3 *', '4 *') };
      const printing = (print) => replay(program, { launch: 1, source, timingOnly: true, kernel: { print } });
      expect((await printing(['state'])).buffers).toMatchObject([
        { printed: true, values: Float64Array.of(4, 16, 28, 400) },
      ]);
      await expect(printing(['stat'])).rejects.toThrow(/named stat .* It has: state/);
    });

    it('runs an edited source on the same data', async () => {
      const edited = (to) =>
        replay(program, {
          launch: 1,
          source: { name: 'step.wgsl', code: program.sources[0].code.replace('3 * state[id.x]', to) },
        });
      expect((await edited('state[id.x] * 3')).check.ok).toBe(true);
      const wrong = await edited('2 * state[id.x]');
      expect([wrong.check.ok, stateOf(wrong), wrong.title]).toEqual([
        false,
        [2, 8, 14, 200],
        'steps (edited)',
      ]);
      await expect(edited('3 * oops')).rejects.toThrow(/^step\.wgsl:4:\d+: unresolved/);
    });
  });

  it('names the features that the device lacks', async () => {
    const requires = { features: ['subgroups'], limits: {} };
    const on = engineWith('no-subgroups');
    const program = { ...countingProgram(1), requires };
    expect(noteOf(await replay(program, { timingOnly: true }, on), 'missing-features')).toContain(
      'subgroups',
    );
    const modules = [{ source: 'step.wgsl', code: `enable subgroups; ${program.modules[0].code}` }];
    await expect(replay({ ...program, id: 'needs them', modules }, {}, on)).rejects.toThrow(
      /lacks: the feature subgroups/,
    );
  });

  it("gives lines and names through a module's map", async () => {
    const program = countingProgram(1);
    program.modules[0].map = {
      lines: [null, null, { line: 20 }, { line: 21 }, null],
      names: { state: 'totals' },
    };
    const {
      traces: [trace],
      buffers,
    } = await replay(program);
    expect([
      trace.variables[0].name,
      buffers[0].name,
      trace.sites.find(({ variable }) => variable === 0).line,
      trace.final.line,
    ]).toEqual(['totals', 'totals', 21, 21]);
    const modules = [{ ...program.modules[0], code: program.modules[0].code.replace('+ add', '+ oops') }];
    await expect(replay({ ...program, id: 'broken', modules })).rejects.toThrow(/^step\.wgsl:21: /);
  });
});

describe('snapshots', () => {
  it('reach any of 3,000 launches by replaying a few', async () => {
    const program = countingProgram(3000);
    const { survey } = await replay(program, { timingOnly: true });
    expect(launchesOf(survey).filter(({ ns }) => ns > 0)).toHaveLength(3000);
    const loaded = await loadedOf(program);
    const launched = vi.spyOn(loaded.device.batch, 'launch');
    for (const k of [2999, 7, 1500, 0, 2047, 2046]) {
      launched.mockClear();
      await loaded.seek(k);
      expect(await wordsIn(loaded, 0, 1)).toEqual([counted(k)]);
      expect(launched.mock.calls.length).toBeLessThan(64);
    }
  });

  it.each([0, 2 ** 23])('give the same memory within a budget of %i bytes', async (budget) => {
    const usual = SNAPSHOT_BYTES.software;
    SNAPSHOT_BYTES.software = budget;
    const loaded = await loadedOf(countingProgram(200, 2 ** 21)).finally(
      () => (SNAPSHOT_BYTES.software = usual),
    );
    for (const k of [200, 3, 150, 149, 0]) {
      await loaded.seek(k);
      expect([...(await wordsIn(loaded, 0, 1)), ...(await wordsIn(loaded, 16, 1))]).toEqual([counted(k), 4]);
    }
  });

  it('survive a cancelled job', async () => {
    const program = countingProgram(600);
    const controller = new AbortController();
    const { device, latest } = await engine.job({ signal: controller.signal });
    const launch = device.batch.launch.bind(device.batch);
    const spy = vi.spyOn(device.batch, 'launch').mockImplementation((...given) => {
      if (spy.mock.calls.length === 300) controller.abort();
      launch(...given);
    });
    await expect((await latest.load(program)).seek(600)).rejects.toMatchObject({ kind: 'cancelled' });
    const loaded = await loadedOf(program);
    await loaded.seek(400);
    expect(await wordsIn(loaded, 0, 1)).toEqual([counted(400)]);
  });

  it("on a heap, a chain resets only its launch's allocations", async () => {
    const allocations = [{ name: 'a', address: 0, range: { resource: 0, offset: 0, byteLength: 8 } }];
    const loaded = await loadedOf(stepProgram([step(1, 0, { allocations })]));
    const chain = await PreparedChain.prepare(loaded, { first: 0 });
    chain.device.gpu.submit((encoder) => (chain.runUpTo(encoder), chain.reset(encoder)));
    expect(await wordsIn(loaded, 0, 4)).toEqual([0, 1, 7, 10]);
  });

  it('on a heap, timed runs leave alone a large input that does not change', async () => {
    const allocations = [0, 2 ** 20 + 4].map((offset) => ({
      name: 'a',
      address: offset,
      range: { resource: 0, offset, byteLength: 2 ** 20 },
    }));
    const loaded = await loadedOf(stepProgram([step(1, 2 ** 21, { allocations })], 2 ** 22));
    const chain = await PreparedChain.prepare(loaded, { first: 0 });
    await chain.findChanging();
    const restored = [];
    chain.resetChanged({ copyBufferToBuffer: (_copy, _from, _heap, offset) => restored.push(offset) });
    expect(restored).toEqual([2 ** 20 + 4]);
  });
});

describe('a live program', () => {
  async function started(options) {
    const { modules, kernels, sources } = countingProgram(0);
    const live = await LiveRun.start((await engine.job()).latest, 'wgsl', sources, options);
    live.addModule(modules[0]);
    await live.addKernel(kernels[0]);
    await live.addResource({ kind: 'buffer', name: 'heap', byteLength: 64 });
    return live;
  }
  const at = (offset, byteLength) => ({ resource: 0, offset, byteLength });
  async function read(live, offset, length) {
    const bytes = new Uint8Array(length);
    await live.read(at(offset, length), bytes);
    return bytes;
  }

  it('writes, clears, copies and reads any bytes, and replays to the same memory', async () => {
    const size = 2 ** 24 + 2 ** 20;
    const live = await started();
    const model = new Uint8Array(size);
    const write = (offset, length) => {
      const bytes = new Uint8Array(length).map((_, i) => (i * 7 + offset) % 251);
      model.set(bytes, offset);
      return live.write({ to: at(offset, length) }, bytes);
    };
    await write(1, 30);
    await live.grow(0, size);
    for (const [offset, length] of [
      [33, 1],
      [35, 20_003],
      [30_001, 2 ** 24 + 2],
      [64, 64],
    ])
      await write(offset, length);
    for (const [from, to, length] of [
      [1, 202, 3],
      [5, 301, 90],
      [0, 400, 32],
      [30_001, 20_100, 7001],
    ]) {
      live.submit({ kind: 'copy', from: at(from, length), to: at(to, length) });
      model.copyWithin(to, from, from + length);
    }
    for (const [offset, length] of [
      [2, 1],
      [71, 14],
    ]) {
      await live.write({ to: at(offset, length) });
      model.fill(0, offset, offset + length);
    }
    expect(await read(live, 3, 6)).toEqual(model.slice(3, 9));
    expect(Buffer.from(await read(live, 1, size - 2)).equals(model.subarray(1, size - 1))).toBe(true);

    await live.finish();
    const again = await loadedOf({ ...live.program, id: 'again' });
    await again.seek(live.program.commands.length);
    expect(Buffer.from(await again.resources.read(at(0, size))).equals(model)).toBe(true);
  });

  it('times every launch in few submits, and keeps equal writes once', async () => {
    const live = await started();
    await live.grow(0, 2 ** 16);
    for (let turn = 0; turn < 3; turn++) await live.write({ to: at(0, 2 ** 16) }, new Uint8Array(2 ** 16));
    const submits = vi.spyOn(engine.open.device.gpu, 'submit');
    for (let k = 0; k < 1000; k++) live.submit(step(k));
    expect(await live.elapsedNs(3, 1003)).toBeGreaterThan(0);
    expect(submits.mock.calls.length).toBeLessThan(500);
    expect(await read(live, 0, 4)).toEqual(words(counted(1000)));
    const { survey } = await live.finish();
    expect([
      Object.keys(live.program.blobs).length,
      launchesOf(survey).filter(({ ns }) => ns > 0).length,
    ]).toEqual([1, 1000]);
  });

  it('runs on past the limit of what it keeps, and says which launches can be profiled', async () => {
    const live = await started({ mostBytes: 2 ** 16 });
    await live.grow(0, 2 ** 16);
    for (const fill of [0, 1]) {
      await live.write({ to: at(0, 2 ** 16) }, new Uint8Array(2 ** 16).fill(fill));
      live.submit(step(0));
    }
    expect(await read(live, 0, 4)).toEqual(Uint8Array.of(3, 3, 3, 3));
    const { survey, notes } = await live.finish();
    expect(notes[0].message).toMatch(/limit is 64 KiB.*first 1 launch /);
    expect((await replay(live.program, { survey, timingOnly: true })).launch).toBe(0);
    await expect(replay(live.program, { survey, launch: 1 })).rejects.toThrow(/too much to keep/);
  });

  it('keeps a card busy while its host computes, and no longer', async () => {
    const { device } = await engine.job();
    vi.spyOn(device.gpu.report, 'software', 'get').mockReturnValue(false);
    const nudges = vi.spyOn(device, 'nudge').mockImplementation(() => device.gpu.idle());
    const live = await started();
    await vi.waitFor(() => expect(nudges.mock.calls.length).toBeGreaterThan(2), 10_000);
    live.submit(step(5));
    expect(await read(live, 0, 4)).toEqual(words(5));
    await live.finish();
    nudges.mockClear();
    await new Promise((resolve) => setTimeout(resolve, 60));
    expect(nudges).not.toHaveBeenCalled();
  });

  it('goes on after a buffer that cannot grow, but not after a launch that fails', async () => {
    const live = await started();
    await expect(live.grow(0, 2 ** 40)).rejects.toThrow(/maxBufferSize/);
    live.submit(step(5));
    expect(await read(live, 0, 4)).toEqual(words(5));
    live.submit(step(5, 256));
    await expect(live.idle()).rejects.toMatchObject({ kind: 'input' });
  });
});
