import { expect, test } from 'vitest';
import { openConfig } from '../../../main/config/config';
import { discover, forgetSoftware } from '../../../main/devices/discover';
import {
  allSwitches,
  cardSwitches,
  hardwareSets,
  pageSwitches,
  softwareSet,
} from '../../../main/devices/switches';
import { emptyFolder } from './folder';

const LINUX = { platform: 'linux', mayHaveGpu: true, fingerprint: 'one card' };

/** Gives a function that starts Gridfold again on the same config, where only the set `working` reaches a GPU. */
function starts(mode) {
  const config = openConfig(emptyFolder(), ({ message }) => expect.fail(message));
  const start = async (working, machine = LINUX) => {
    const [tried, running] = [[], new Set()];
    const { set, notice } = await discover(mode, config, machine, ({ id }) => {
      tried.push(id);
      running.add(id);
      return { reachesHardware: async () => id === working, stop: async () => void running.delete(id) };
    });
    expect([...running].filter((id) => id !== set.id)).toEqual([]);
    return { id: set.id, tried, notice: notice?.message };
  };
  return { start, config };
}

test('sets are tried in turn, and the one that worked is tried first next time', async () => {
  const { start } = starts('window');
  expect(await start('vulkan-offscreen')).toEqual({
    id: 'vulkan-offscreen',
    tried: ['vulkan-x11', 'vulkan-offscreen'],
  });
  expect(await start('vulkan-offscreen')).toEqual({ id: 'vulkan-offscreen', tried: ['vulkan-offscreen'] });
});

test('remembered switches that no longer work give way to others, and then to software with a notice', async () => {
  const { start } = starts('headless');
  await start('vulkan-offscreen');
  expect(await start('unblocked')).toMatchObject({ id: 'unblocked', notice: undefined });
  expect(await start('none')).toMatchObject({
    id: 'software',
    notice: expect.stringContaining('no longer answers'),
  });
  expect((await start('unblocked')).id).toBe('unblocked');
});

test('the window does not search again until the machine changes or the user asks, but always says so', async () => {
  const { start, config } = starts('window');
  await start('none');
  expect(await start('unblocked')).toEqual({
    id: 'software',
    tried: [],
    notice: expect.stringContaining('software adapter'),
  });
  forgetSoftware(config);
  expect((await start('unblocked')).id).toBe('unblocked');
  await start('none');
  expect((await start('unblocked', { ...LINUX, fingerprint: 'new driver' })).id).toBe('unblocked');
});

test('with no device file, nothing is tried', async () => {
  const found = await starts('headless').start('none', { ...LINUX, mayHaveGpu: false });
  expect(found).toEqual({ id: 'software', tried: [], notice: expect.stringContaining('No GPU was found') });
});

test.each(['darwin', 'win32'])(
  'on %s, the window opens with no trial once plain switches have worked',
  async (platform) => {
    const { start } = starts('window');
    expect(await start('plain', { ...LINUX, platform })).toEqual({ id: 'plain', tried: ['plain'] });
    expect(await start('plain', { ...LINUX, platform })).toEqual({ id: 'plain', tried: [] });
  },
);

test('on Linux the card never presents frames itself, which it cannot on a display that is not its own', () => {
  const onVulkan = hardwareSets('linux', 'window').filter(({ switches }) =>
    /features=Vulkan/.test(switches.join()),
  );
  expect(onVulkan).toHaveLength(2);
  for (const { switches } of onVulkan) expect(switches).toContain('--disable-vulkan-surface');
});

test('only Windows chooses its card by a switch', () => {
  expect(cardSwitches('win32', 'high-performance')).toEqual(['--force_high_performance_gpu']);
  expect(cardSwitches('darwin', 'high-performance')).toEqual([]);
});

test('on Windows the software adapter keeps a Direct3D device, without which WebGPU offers nothing', () => {
  const angleOn = (platform) =>
    softwareSet(platform).switches.filter((word) => word.startsWith('--use-angle'));
  expect(['win32', 'darwin', 'linux'].flatMap(angleOn)).toEqual([
    '--use-angle=d3d11-warp',
    '--use-angle=swiftshader',
    '--use-angle=swiftshader',
  ]);
});

test('a captured page gets no developer features, and Vulkan only on Linux', () => {
  const own = allSwitches(softwareSet('linux'), 'fallback');
  expect(own).toContain('--enable-webgpu-developer-features');
  expect(pageSwitches('linux', own)).toContain('--use-vulkan=swiftshader');
  expect(pageSwitches('linux', own)).not.toContain('--disable-gpu-compositing');
  for (const platform of ['win32', 'darwin'])
    expect(pageSwitches(platform, own).join()).not.toMatch(/=Vulkan|developer/);
});
