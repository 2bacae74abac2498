/** Runs one dispatch plainly and traced, without the engine, so that a test sees the instrumenter alone. */
import { expect } from 'vitest';
import { planTrace, tracedCode } from '../../core/observe/trace';
import { allAccessesOf } from '../../core/profile/accesses';
import { probeWgsl } from '../../core/wgsl/probing';
import { reflect } from '../../core/wgsl/reflect';
import { gpu } from './dawn';

const adapter = await gpu.requestAdapter();
const device = await adapter.requestDevice({ requiredFeatures: ['subgroups'] });

/** `bound` is a list of { group, binding, space, data }. Gives the bytes of each afterwards. */
async function dispatch(code, entryPoint, constants, blocks, bound) {
  const module = device.createShaderModule({ code });
  const errors = (await module.getCompilationInfo()).messages.filter(({ type }) => type === 'error');
  expect(errors.map(({ message, lineNum }) => `${message}: ${code.split('\n')[lineNum - 1]}`)).toEqual([]);
  device.pushErrorScope('validation');
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module, entryPoint, constants },
  });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const buffers = bound.map(({ data }) => {
    const buffer = device.createBuffer({
      size: data.byteLength,
      usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
  });
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (const group of new Set(bound.map((each) => each.group))) {
    const entries = bound.flatMap((each, index) =>
      each.group === group ? [{ binding: each.binding, resource: { buffer: buffers[index] } }] : [],
    );
    pass.setBindGroup(group, device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries }));
  }
  pass.dispatchWorkgroups(...blocks);
  pass.end();
  const copies = buffers.map((buffer) => {
    const copy = device.createBuffer({ size: buffer.size, usage: COPY_DST | MAP_READ });
    encoder.copyBufferToBuffer(buffer, 0, copy, 0, buffer.size);
    return copy;
  });
  device.queue.submit([encoder.finish()]);
  expect((await device.popErrorScope())?.message).toBeUndefined();
  await Promise.all(copies.map((copy) => copy.mapAsync(GPUMapMode.READ)));
  const results = copies.map((copy) => copy.getMappedRange().slice(0));
  for (const buffer of [...buffers, ...copies]) buffer.destroy();
  return results;
}

export function iota(length, Type = Uint32Array) {
  return Type.from({ length }, (_, index) => index);
}

/** Fails unless the traced run leaves every buffer as the plain run does. Buffers default to 0, 1, 2 … */
export async function traced(code, { blocks = [1, 1, 1], block = 0, overrides = {}, data = {} } = {}) {
  const shader = reflect(code);
  const [entry] = shader.entries;
  const bound = shader.bindings
    .filter(({ name }) => entry.bindings.includes(name))
    .map((binding) => ({ ...binding, data: data[binding.name] ?? iota(1024) }));
  const plain = await dispatch(code, entry.name, overrides, blocks, bound);

  const bindings = bound.map(({ group, binding, data }, resource) => ({
    kind: 'buffer',
    group,
    binding,
    resource,
    offset: 0,
    byteLength: data.byteLength,
  }));
  const kernel = probeWgsl({ source: 'test.wgsl', code }, shader, { entry: entry.name, overrides });
  const run = planTrace(kernel, kernel.memoryOf({ bindings }), { blocks: [block] });
  const log = new Uint32Array(run.byteLength / 4);
  log.set(run.header);
  const after = await dispatch(tracedCode(kernel), kernel.entry, overrides, blocks, [
    ...bound,
    { ...kernel.slot, data: log },
  ]);
  const [trace] = run.traces(after.pop(), 0);
  bound.forEach(({ name }, index) => {
    expect(Buffer.from(after[index]).equals(Buffer.from(plain[index])), name).toBe(true);
  });
  const output = Object.fromEntries(bound.map(({ name }, index) => [name, new Uint32Array(plain[index])]));
  return { trace, output, byteLength: run.byteLength };
}

/** One thread's accesses in order, as `read x[3]`, or `read x[4+4]` for several slots; `|` marks each barrier. */
export function story(trace, thread) {
  const parts = [];
  let passed = 0;
  for (const { site, variable, slot, interval } of allAccessesOf(trace).filter(
    (access) => access.thread === thread,
  )) {
    for (; passed < interval; passed++) parts.push('|');
    parts.push(`${site.kind} ${variable.name}[${slot}${site.width > 1 ? `+${site.width}` : ''}]`);
  }
  return parts;
}
