/** Compiles kernels and launches them on a small heap, with no host program. */
import { readFileSync } from 'node:fs';
import { ARGUMENTS_BINDING, DEVICE_BIT, HEAP_BINDING, RESERVED } from '../../../core/cuda/abi';
import type { DeviceModule, LoweringTarget } from '../../../core/cuda/abi';
import { deviceIr } from '../../../core/cuda/compiler/clang';
import { readDeviceModule } from '../../../core/cuda/lowering';
import { readOutput } from '../../../core/cuda/lowering/output';
import { verifyGraph } from '../../../core/cuda/lowering/verify';
import { siteProbes } from '../../../core/observe/site-probes';
import type { Dim3 } from '../../../core/profile/launch';
import { gpu } from '../dawn';

const adapter = (await gpu.requestAdapter())!;
const { subgroupMinSize, subgroupMaxSize, isFallbackAdapter } = adapter.info;
const LIMITS = [
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupSizeY',
  'maxComputeWorkgroupStorageSize',
];

/** All that the adapter offers: subgroups of 4 on SwiftShader, and of 32 on an NVIDIA card. */
export const ADAPTER = {
  subgroupSize: { min: subgroupMinSize!, max: subgroupMaxSize! },
  limits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
  software: isFallbackAdapter,
};

export const device = await adapter.requestDevice({
  requiredFeatures: ['subgroups'],
  requiredLimits: ADAPTER.limits,
});

const GLOBAL_BYTES = 1 << 12;
const OUT = RESERVED.end + 64 * GLOBAL_BYTES;
const OUT_BYTES = 1 << 16;

export async function compile(code: string, name = 'test.cu'): Promise<DeviceModule> {
  return readDeviceModule(await deviceIr({ source: { name, code } }), verifyGraph);
}

export function sourceOf(name: string): string {
  return readFileSync(new URL(name, import.meta.url), 'utf8');
}

export interface Launch extends Partial<Omit<LoweringTarget, 'threads'>> {
  threads?: number | Dim3;
  blocks?: number;
  /** Runs the probed form, with probes that do nothing. */
  probed?: boolean;
}

export function lower(module: DeviceModule, name: string, { threads = 1, ...target }: Launch = {}) {
  const kernel = module.kernels.find((each) => each.name === name)!;
  const addresses = module.globals.map((_, i) => DEVICE_BIT + RESERVED.end + i * GLOBAL_BYTES);
  const shape: Dim3 = typeof threads === 'number' ? [threads, 1, 1] : threads;
  const lowered = module.lower(kernel, {
    threads: shape,
    dynamicSharedBytes: 0,
    limits: {},
    software: true,
    addresses,
    ...target,
  });
  return { ...lowered, addresses, argumentBytes: kernel.argumentBytes };
}

const IDLE_PROBES = `
fn probe_start(block: u32, invocation: u32) {}
fn probe_thread(thread: u32, turn: u32) {}
fn probe_barrier(ordersShared: bool, ordersGlobal: bool) { workgroupBarrier(); }
fn probe_exit() {}
fn probe_end() { workgroupBarrier(); }`;

export async function shaderOf(code: string): Promise<GPUShaderModule> {
  device.pushErrorScope('validation');
  const shader = device.createShaderModule({ code });
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return shader;
}

/** The kernel's first argument points to zeroed memory, which comes back as `out`. Any others are zero. */
export async function launch(module: DeviceModule, name: string, options: Launch = {}) {
  const lowered = lower(module, name, options);
  const { addresses, argumentBytes } = lowered;
  const shader = await shaderOf(
    options.probed
      ? lowered.module.probed!.code +
          IDLE_PROBES +
          siteProbes(lowered.module.probed!.sites, { arity: 1, mostCopies: 0, probeOf: () => undefined })
      : lowered.module.code,
  );
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module: shader } });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const size = OUT + OUT_BYTES;
  const heap = device.createBuffer({ size, usage: STORAGE | COPY_SRC | COPY_DST });
  const args = device.createBuffer({ size: argumentBytes, usage: UNIFORM | COPY_DST });
  const staging = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
  device.queue.writeBuffer(args, 0, Uint32Array.of(DEVICE_BIT + OUT));
  addresses.forEach((address, index) => {
    const bytes = new Uint8Array(GLOBAL_BYTES);
    bytes.set(module.initialBytes(index, addresses) ?? []);
    device.queue.writeBuffer(heap, address - DEVICE_BIT, bytes);
  });
  const entries = [
    { binding: HEAP_BINDING, resource: { buffer: heap } },
    { binding: ARGUMENTS_BINDING, resource: { buffer: args } },
  ];
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(options.blocks ?? 1);
  pass.end();
  encoder.copyBufferToBuffer(heap, 0, staging, 0, size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = staging.getMappedRange().slice(0);
  for (const buffer of [heap, args, staging]) buffer.destroy();
  const [fault, length] = new Uint32Array(bytes, RESERVED.fault, 2);
  const records = readOutput(new Uint32Array(bytes.slice(RESERVED.output, RESERVED.end)).subarray(0, length));
  const text = (pointer: number | bigint) => {
    const from = new Uint8Array(bytes, Number(pointer) - DEVICE_BIT);
    return new TextDecoder().decode(from.subarray(0, from.indexOf(0)));
  };
  return { out: new Int32Array(bytes, OUT), fault, records, text, notes: lowered.notes };
}
