/** Most depth formats cannot be copied from, so a kernel reads them, as 32-bit floats. */

const READER = `
@group(0) @binding(0) var depth: texture_depth_2d;
@group(0) @binding(1) var<storage, read_write> texels: array<f32>;
@group(0) @binding(2) var<uniform> firstRow: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) at: vec3u) {
  let width = textureDimensions(depth).x;
  if (at.x < width) { texels[at.y * width + at.x] = textureLoad(depth, vec2u(at.x, firstRow + at.y), 0); }
}`;
const THREADS = 64;

const readers = new WeakMap<GPUDevice, GPUComputePipeline>();

export function isDepth({ format }: GPUTexture): boolean {
  return format.startsWith('depth');
}

interface TextureRows {
  texture: GPUTexture;
  mipLevel: number;
  layer: number;
  firstRow: number;
  rows: number;
  /** In texels. */
  width: number;
}

/** Gives a buffer that will hold the rows, with no padding. */
export function readDepth(device: GPUDevice, encoder: GPUCommandEncoder, part: TextureRows): GPUBuffer {
  const { texture, mipLevel, layer, firstRow, rows, width } = part;
  const pipeline =
    readers.get(device) ??
    device.createComputePipeline({
      layout: 'auto',
      compute: { module: device.createShaderModule({ code: READER }) },
    });
  readers.set(device, pipeline);
  const texels = device.createBuffer({
    size: 4 * width * rows,
    usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
  });
  const uniform = device.createBuffer({ size: 16, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(uniform, 0, Uint32Array.of(firstRow));
  const view = texture.createView({
    dimension: '2d',
    aspect: 'depth-only',
    baseMipLevel: mipLevel,
    mipLevelCount: 1,
    baseArrayLayer: layer,
    arrayLayerCount: 1,
  });
  const entries = [view, { buffer: texels }, { buffer: uniform }].map((resource, binding) => ({
    binding,
    resource,
  }));
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(Math.ceil(width / THREADS), rows);
  pass.end();
  return texels;
}
