/** No false alarms in WGSL. Those of CUDA are in cases.test.ts, so that Clang starts only once. */
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { WORKLOADS } from '../../../core/workloads/catalogue';
import { EXAMPLES } from '../../../core/workloads/custom/examples';
import { checked, sourceOf } from './checked';

test.each(
  WORKLOADS.flatMap(({ id, variants }) => variants.map((variant) => [id, variant.id, variant.parameters])),
)('%s %s', async (workload, variant, parameters) => {
  const blocks = parameters.includes('blocks') ? 3 : undefined;
  const profile = await checked({ workload, variant, n: 1001, blocks });
  expect(profile.faults).toEqual([]);
  expect(profile.checked.complete).toBe(true);
});

/** The software adapter has no f16. */
const kernels = readdirSync(new URL('../kernels', import.meta.url)).filter((name) =>
  /(?<!half-dot)\.wgsl$/.test(name),
);

test.each([
  ...EXAMPLES.map(({ source }) => source),
  ...kernels.map((name) => sourceOf(`../kernels/${name}`)),
])('$name', async (source) => {
  const profile = await checked({ source });
  expect(profile.errors).toEqual([]);
  expect(profile.checked.leftOut.join()).toMatch(source.name === 'textured.wgsl' ? /texture/ : /^$/);
});
