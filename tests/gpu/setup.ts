import { delimiter, join } from 'node:path';
import { runtimeFolder } from '../../scripts/runtime.js';

/** Points the test processes at Electron's Vulkan loader and SwiftShader. A library path counts only from a start. */
export function setup() {
  const runtime = runtimeFolder();
  process.env.VK_DRIVER_FILES = join(runtime, 'vk_swiftshader_icd.json');
  process.env.LD_LIBRARY_PATH = [runtime, process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter);
}
