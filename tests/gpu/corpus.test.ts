/** Kernels as people write them, each through every clock and the trace. */
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { create } from 'webgpu';
import { withClockBuffer } from '../../renderer/engine/clocks/stamps';
import { encodePass } from '../../renderer/gpu/stopwatch';
import { volume } from '../../core/profile/launch';
import { stagesOf } from '../../core/profile/stages';
import { asSoloBlock, withOrder, withTicker } from '../../core/wgsl/clocks';
import { instrumentCount } from '../../core/observe/count';
import { tracedCode } from '../../core/observe/trace';
import { probeWgsl } from '../../core/wgsl/probing';
import { reflect } from '../../core/wgsl/reflect';
import { unsoundSteps } from './flow/evaluate';
import { expectReference } from './kernels/references';
import { prepared, run } from './runner';

const folder = new URL('kernels/', import.meta.url);
const sourceOf = (name) => ({ name, code: readFileSync(new URL(name, folder), 'utf8') });
/** The software adapter has no f16. */
const HALF = 'half-dot.wgsl';
const names = readdirSync(folder).filter((name) => name.endsWith('.wgsl') && name !== HALF);

describe.each(names)('%s', (name) => {
  const source = sourceOf(name);

  it('computes its reference, and is traced soundly', async () => {
    const profile = await run({ source, clock: 'order', batch: 1, stages: { pass: 0, block: 1 } });
    expectReference(name, profile.buffers);
    expect(profile.notes.filter(({ id }) => !['unset-fields', 'blank-textures'].includes(id))).toEqual([]);
    expect(profile.timeline.start).toHaveLength(
      profile.passes.reduce((sum, pass) => sum + volume(pass.blocks), 0),
    );
    expect(profile.traces).toHaveLength(profile.passes.length + 1);
    for (const trace of profile.traces) {
      expect(unsoundSteps(trace).wrong).toEqual([]);
      expect(stagesOf(profile, trace).length).toBeGreaterThan(0);
    }
  });

  it('takes the replay clock', async () => {
    const { notes, timeline } = await run({ source, clock: 'replay', batch: 1 });
    expect(notes.map(({ message }) => message).join()).not.toMatch(
      /instrumented|could not run|output differs|Line \d/,
    );
    expect(timeline).toBeDefined();
  });

  // A software adapter discards the ticker's run for its times, so this one is made by hand, with a cap of 0.
  it('computes its reference with the ticker in it', async () => {
    const { chain, inspect } = await prepared({ source });
    const { gpu } = chain.device;
    gpu.submit((encoder) => chain.runUpTo(encoder, 0));
    for (const [index, { entry, blocks }] of chain.kernels.entries()) {
      await withClockBuffer(gpu, volume(blocks), async (buffer) => {
        const form = withTicker(source.code, entry, blocks);
        const dispatch = await chain.instrumented(index, form, [{ ...form.slot, buffer }]);
        const grid = [2, Math.ceil(volume(blocks) / 2) + 1, 1];
        gpu.submit((encoder) => encodePass(encoder, (pass) => dispatch(pass, grid)));
      });
    }
    expectReference(name, (await inspect()).buffers);
  });
});

it('instruments f16 into shaders that compile', async () => {
  // Dawn's null backend has every feature, and runs nothing. The process crashes if it is collected.
  const api = (globalThis.nullDawn = create(['backend=null']));
  const device = await (await api.requestAdapter()).requestDevice({ requiredFeatures: ['shader-f16'] });
  const [{ code }, blocks] = [sourceOf(HALF), [3, 1, 1]];
  const kernels = [withTicker, withOrder, asSoloBlock].map((wrap) => wrap(code, 'main', blocks));
  const shader = reflect(code);
  const probed = probeWgsl({ source: HALF, code }, shader, { entry: 'main', overrides: {} });
  const bindings = shader.bindings.map(({ group, binding }, resource) => ({
    kind: 'buffer',
    group,
    binding,
    resource,
    offset: 0,
    byteLength: 1024,
  }));
  for (const kernel of [
    ...kernels,
    { code: tracedCode(probed) },
    instrumentCount(probed, probed.memoryOf({ bindings }), 3),
  ]) {
    const { messages } = await device.createShaderModule({ code: kernel.code }).getCompilationInfo();
    expect(messages.map(({ message }) => message)).toEqual([]);
  }
  device.destroy();
});
