/** File ▸ Capture a Page, and what can be done with the capture in the window. */
import { expect } from './harness';
import { test } from './site';
import { button, earlierRuns, idle, metric, QUICK, region, run } from './window';
import { replace } from './window-editor';

/** Every 50 ms it doubles 64 values and then adds one to each. */
const PAGE = `<script type="module">
const device = await (await navigator.gpu.requestAdapter()).requestDevice();
const buffer = device.createBuffer({ label: 'values', size: 256, usage: GPUBufferUsage.STORAGE });
const steps = [['twice', '*= 2u'], ['next', '+= 1u']].map(([label, change]) => {
  const code = '@group(0) @binding(0) var<storage, read_write> values: array<u32>;\\n' +
    '@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) t: u32) {\\n' +
    '  values[t] ' + change + ';\\n}';
  const module = device.createShaderModule({ label, code });
  const pipeline = device.createComputePipeline({ label, layout: 'auto', compute: { module } });
  const entries = [{ binding: 0, resource: { buffer } }];
  return { pipeline, group: device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }) };
});
setInterval(() => {
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  for (const { pipeline, group } of steps) {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(1);
  }
  pass.end();
  device.queue.submit([encoder.finish()]);
}, 50);
</script>`;

test('a page is recorded between Record and Stop, replayed, and run again with an edited shader @long', async ({
  launch,
  site,
}) => {
  site.files['/steps.html'] = PAGE;
  const { page, menu } = await launch({ settings: QUICK, size: { width: 1280, height: 720 } });
  await idle(page);
  const open = async (address: string, begin: string) => {
    await menu('capture');
    await page.getByLabel('Address').fill(address);
    await page.getByLabel('Begin').selectOption({ label: begin });
    await button(page, 'Open the page').click();
  };
  await open('not an address', 'As the page loads');
  await expect(page.getByRole('alert')).toContainText('not an address');

  await open(`${site.origin}/steps.html`, 'When I press Record');
  const bar = region(page, 'Capture');
  await expect(bar).toContainText('Use the page in its window');
  await button(page, 'Record').click();
  await expect(bar).toContainText(/Recording.* \d+ launches/s);
  await button(page, 'Stop').click();
  await expect(metric(page, 'result')).toContainText(/OK|Matches/);
  await idle(page);
  await expect(bar).toHaveCount(0);

  await page
    .getByRole('table', { name: 'Kernels by total time' })
    .getByRole('button', { name: 'next' })
    .click();
  await expect(region(page, 'Summary')).toContainText('next · 1 × 64');
  await idle(page);
  await button(page, 'Edit a copy').click();
  await replace(page, '+= 1u', '-= 0xffffffffu');
  await run(page);
  await expect(metric(page, 'result')).toContainText(/OK|Matches/);
  await expect(page.locator('[data-note=baseline]')).toContainText('baseline');
  await replace(page, '0xffffffffu', '7u');
  await run(page);
  await expect(metric(page, 'result')).toContainText(/Wrong|Differs/);
  await expect(earlierRuns(page).first()).toContainText('Edit 2');
});
