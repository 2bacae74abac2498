/** Kernels as people write them, each through every clock and the trace. */
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { create } from 'webgpu';
import { volume } from '../../renderer/profile/launch';
import { racesOf, stagesOf } from '../../renderer/profile/stages';
import { asSoloBlock, withOrder, withTicker } from '../../renderer/wgsl/clocks';
import { instrumentTrace } from '../../renderer/wgsl/trace';
import { expectReference } from './kernels/references';
import { run } from './runner';

const folder = new URL('kernels/', import.meta.url);
const sourceOf = (name) => ({ name, code: readFileSync(new URL(name, folder), 'utf8') });
/** The software adapter has no f16. */
const HALF = 'half-dot.wgsl';
const names = readdirSync(folder).filter((name) => name.endsWith('.wgsl') && name !== HALF);

describe.each(names)('%s', (name) => {
  const source = sourceOf(name);

  it('computes its reference, and is traced with no race', async () => {
    const profile = await run({ source, clock: 'order', batch: 1, stages: { pass: 0, block: 1 } });
    expectReference(name, Object.fromEntries(profile.buffers.map((each) => [each.name, [...each.values]])));
    expect(profile.notes.filter(({ id }) => !['unset-fields', 'blank-textures'].includes(id))).toEqual([]);
    expect(profile.timeline.start).toHaveLength(
      profile.passes.reduce((sum, pass) => sum + volume(pass.blocks), 0),
    );
    expect(profile.traces).toHaveLength(profile.passes.length + 1);
    for (const trace of profile.traces) {
      expect(racesOf(trace)).toEqual([]);
      expect(stagesOf(profile, trace).length).toBeGreaterThan(0);
    }
  });

  // A software adapter may refuse either clock for its times, but only after it has run the kernel.
  it.each(['ticker', 'replay'])('takes the %s clock', async (clock) => {
    const { notes, timeline } = await run({ source, clock, batch: 1 });
    expect(notes.map(({ message }) => message).join()).not.toMatch(
      /instrumented|could not run|output differs|Line \d/,
    );
    expect(timeline).toBeDefined();
  });
});

it('instruments f16 into shaders that compile', async () => {
  // Dawn's null backend has every feature, and runs nothing. The process crashes if it is collected.
  const api = (globalThis.nullDawn = create(['backend=null']));
  const device = await (await api.requestAdapter()).requestDevice({ requiredFeatures: ['shader-f16'] });
  const [{ code }, blocks] = [sourceOf(HALF), [3, 1, 1]];
  const kernels = [withTicker, withOrder, asSoloBlock].map((wrap) => wrap(code, 'main', blocks));
  for (const kernel of [...kernels, instrumentTrace(code, { entry: 'main', overrides: {}, blocks })]) {
    const { messages } = await device.createShaderModule({ code: kernel.code }).getCompilationInfo();
    expect(messages.map(({ message }) => message)).toEqual([]);
  }
  device.destroy();
});
