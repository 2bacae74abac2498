/** Real WebGPU under Node: Dawn, on the driver that setup.ts chose. */
import { create, globals } from 'webgpu';
import './web-worker';

Object.assign(globalThis, globals);

/** The process crashes if this is collected while a device lives. */
export const gpu: GPU = create([
  'disable-dawn-features=timestamp_quantization,use_vulkan_zero_initialize_workgroup_memory_extension',
]);
Object.assign(globalThis, { dawn: gpu });
