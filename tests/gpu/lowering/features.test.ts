import { describe, expect, test } from 'vitest';
import type { Dim3 } from '../../../core/profile/launch';
import { parse } from '../../../core/wgsl/parser/module';
import { ADAPTER, compile, launch, lower, shaderOf, sourceOf, type Launch } from './launch';

const source = sourceOf('features.cu');
const module = await compile(source, 'features.cu');

const LAUNCH = /^\/\/ (\d+) x ([\d,]*\d)(?:, (\d+) bytes)?\n__global__ void (\w+)/gm;
const kernels = Array.from(source.matchAll(LAUNCH), ([, blocks, shape, bytes, name]) => ({
  name: name!,
  blocks: Number(blocks),
  threads: [...shape!.split(',').map(Number), 1, 1].slice(0, 3) as unknown as Dim3,
  dynamicSharedBytes: Number(bytes ?? 0),
}));

const SUBGROUP = ADAPTER.subgroupSize.min;

/** The plain form has WebGPU's default limits and no subgroups. */
const FORMS: Record<string, Launch> = {
  plain: {},
  [`probed, with subgroups of ${SUBGROUP}`]: { probed: true, ...ADAPTER },
};

const NVIDIA: Launch = {
  subgroupSize: { min: 32, max: 32 },
  limits: {
    maxComputeInvocationsPerWorkgroup: 1024,
    maxComputeWorkgroupSizeX: 1024,
    maxComputeWorkgroupStorageSize: 49_152,
  },
};

test('every kernel has a launch, and none is refused', () => {
  expect(module.refusals).toEqual([]);
  expect(kernels.map(({ name }) => name)).toEqual(module.kernels.map(({ name }) => name));
});

/** With subgroups smaller than a warp, the plain form of others is the same as with none. */
const WITH_SUBGROUPS = ['narrowValues'];

describe.each(kernels)('$name', ({ name, ...shape }) => {
  const more =
    SUBGROUP >= 32 || WITH_SUBGROUPS.includes(name) ? { [`with subgroups of ${SUBGROUP}`]: ADAPTER } : {};
  test.each(Object.entries({ ...FORMS, ...more }))('passes its own checks: %s', async (_, form) => {
    const { out, fault } = await launch(module, name, { ...shape, ...form });
    expect({ failedLine: out[1], fault }).toEqual({ failedLine: 0, fault: 0 });
    expect(out[0]).toBeGreaterThan(0);
  });

  test('is valid WGSL for subgroups of 32, and can be instrumented', async () => {
    const { code } = lower(module, name, { ...shape, ...NVIDIA }).module;
    await shaderOf(code);
    for (const each of [code, lower(module, name, shape).module.code])
      expect(parse(each).declarations.has('main')).toBe(true);
  });
});

test('only kernels that must wait in rounds do so on a GPU like NVIDIA’s', () => {
  const inRounds = kernels.filter(({ name, ...shape }) =>
    lower(module, name, { ...shape, ...NVIDIA }).notes.some(({ id }) => id.startsWith('resumable')),
  );
  expect(inRounds.map(({ name }) => name)).toEqual([
    'barrierAfterReturn',
    'barrierVotes',
    'divergentWarps',
    'spinLock',
    'waitForHigherThread',
  ]);
});
