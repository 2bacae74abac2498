/**
 * Chromium reaches a GPU only with the right switches, which differ between systems and are fixed once it has
 * started. The wrong ones either end the GPU process or give the software adapter without a word.
 */
import { existsSync } from 'node:fs';
import type { AdapterPreference } from '../../core/profile/device';

/** The window draws on a display; the command line does not. */
export type Mode = 'window' | 'headless';

export interface SwitchSet {
  /** The name under which the config remembers it. */
  id: string;
  switches: string[];
  env?: Record<string, string>;
}

/** Timestamps at the timer's own resolution, and the adapter's full name. */
const DEVELOPER_FEATURES = '--enable-webgpu-developer-features';

const COMMON = [
  '--enable-unsafe-webgpu',
  DEVELOPER_FEATURES,
  // Cancel ends the GPU process, and Chromium would give up on the GPU after the third time.
  '--disable-gpu-process-crash-limit',
  // Gridfold has its own deadline for a long kernel, which the user can lift.
  '--disable-gpu-watchdog',
];

const ON_SWIFTSHADER = '--use-webgpu-adapter=swiftshader';

export function softwareSet(platform: NodeJS.Platform): SwitchSet {
  return {
    id: 'software',
    switches: [
      '--enable-unsafe-swiftshader',
      // On Windows, WebGPU offers no adapter at all unless ANGLE has a Direct3D device.
      platform === 'win32' ? '--use-angle=d3d11-warp' : '--use-angle=swiftshader',
      ON_SWIFTSHADER,
      // Chromium paints a page faster by itself than through SwiftShader.
      '--disable-gpu-compositing',
      // SwiftShader's own zeroing of workgroup memory costs more than most kernels. Dawn then zeroes it in the shader.
      '--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension',
    ],
  };
}

export const SOFTWARE = softwareSet(process.platform);

/** Unless it is told, Dawn withholds WGSL's `f16` on NVIDIA's Vulkan driver. */
const VULKAN = [
  '--ignore-gpu-blocklist',
  '--use-angle=vulkan',
  '--enable-dawn-features=vulkan_enable_f16_on_nvidia',
];
/** Frames are copied to the screen. A card that presents them itself loses its context on a display that is not its own. */
const NO_SURFACE = '--disable-vulkan-surface';
const VULKAN_OFFSCREEN: SwitchSet = {
  id: 'vulkan-offscreen',
  switches: [...VULKAN, '--enable-features=Vulkan', NO_SURFACE, '--disable-gpu-compositing'],
};
const VULKAN_X11: SwitchSet = {
  id: 'vulkan-x11',
  switches: ['--ozone-platform=x11', ...VULKAN, '--enable-features=Vulkan,VulkanFromANGLE', NO_SURFACE],
};
/** Cloud containers mount NVIDIA's driver where the Vulkan and EGL loaders do not look. */
const MOUNTED_DRIVER = '/usr/local/nvidia/share';
const VULKAN_MOUNTED: SwitchSet = {
  id: 'vulkan-mounted-driver',
  switches: VULKAN_OFFSCREEN.switches,
  env: {
    VK_DRIVER_FILES: `${MOUNTED_DRIVER}/vulkan/icd.d/nvidia_icd.json`,
    __EGL_VENDOR_LIBRARY_FILENAMES: `${MOUNTED_DRIVER}/glvnd/egl_vendor.d/10_nvidia.json`,
  },
};
export const PLAIN: SwitchSet = { id: 'plain', switches: ['--enable-unsafe-swiftshader'] };
const UNBLOCKED: SwitchSet = { id: 'unblocked', switches: [...PLAIN.switches, '--ignore-gpu-blocklist'] };

/** The sets that may reach a hardware adapter, the likeliest first. */
export function hardwareSets(platform: NodeJS.Platform, mode: Mode): SwitchSet[] {
  if (platform !== 'linux') return [PLAIN, UNBLOCKED];
  if (mode === 'window') return [VULKAN_X11, VULKAN_OFFSCREEN, UNBLOCKED];
  return [VULKAN_OFFSCREEN, ...(existsSync(MOUNTED_DRIVER) ? [VULKAN_MOUNTED] : []), UNBLOCKED];
}

/** On Windows, Chromium opens one card as it starts and ignores a page's power preference. */
export function cardSwitches(platform: NodeJS.Platform, preference: AdapterPreference): string[] {
  if (platform !== 'win32') return [];
  return [preference === 'low-power' ? '--force_low_power_gpu' : '--force_high_performance_gpu'];
}

export function allSwitches(set: SwitchSet, preference: AdapterPreference): string[] {
  return [...COMMON, ...set.switches, ...cardSwitches(process.platform, preference)];
}

/** Gridfold's own switches, changed for a captured page. It may draw with WebGPU, and is a stranger's. */
export function pageSwitches(platform: NodeJS.Platform, own: string[]): string[] {
  const switches = own.filter((word) => word !== DEVELOPER_FEATURES);
  if (!own.includes(ON_SWIFTSHADER)) return switches;
  // On the software adapter a WebGPU canvas stays blank without GPU compositing, and on Linux loses its device
  // without Vulkan.
  const vulkan = ['--enable-features=Vulkan', '--use-vulkan=swiftshader', NO_SURFACE];
  return [
    ...switches.filter((word) => word !== '--disable-gpu-compositing'),
    ...(platform === 'linux' ? vulkan : []),
  ];
}
