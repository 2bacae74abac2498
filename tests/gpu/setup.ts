import { delimiter, join } from 'node:path';
import { runtimeFolder } from '../../scripts/runtime.js';

/**
 * Points the test processes at Electron's Vulkan loader, and at SwiftShader or the driver whose manifest
 * GRIDFOLD_DRIVER names. A library path counts only from a start.
 */
export function setup() {
  const runtime = runtimeFolder();
  process.env.VK_DRIVER_FILES = process.env.GRIDFOLD_DRIVER ?? join(runtime, 'vk_swiftshader_icd.json');
  process.env.LD_LIBRARY_PATH = [runtime, process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter);
}
