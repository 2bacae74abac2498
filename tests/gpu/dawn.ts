/** Real WebGPU under Node: Dawn, on the driver that setup.ts chose. */
import { setImmediate } from 'node:timers';
import { create, globals } from 'webgpu';
import './web-worker';

Object.assign(globalThis, globals);

// Dawn waits for the device by calling setImmediate without a pause, which would take a core from the software adapter.
const POLL_MS = 0.2;
const neverSet = new Int32Array(new SharedArrayBuffer(4));
globalThis.setImmediate = (callback, ...args) =>
  setImmediate(() => {
    Atomics.wait(neverSet, 0, 0, POLL_MS);
    callback(...args);
  });

/** The process crashes if this is collected while a device lives. */
export const gpu: GPU = create([
  'disable-dawn-features=timestamp_quantization,use_vulkan_zero_initialize_workgroup_memory_extension',
]);
Object.assign(globalThis, { dawn: gpu });
