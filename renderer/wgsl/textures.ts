import type { Expression } from './syntax';

/** A texture or a sampler, of a kind for which a blank one can stand in. */
export type TextureType =
  | { kind: 'sampler' }
  | { kind: 'sampled'; dimension: GPUTextureViewDimension; scalar: 'f32' | 'i32' | 'u32' }
  | { kind: 'storage'; dimension: GPUTextureViewDimension; format: GPUTextureFormat; writes: boolean };

/** Nothing for other kinds, nor for a texture both read and written, which each launch would find changed. */
export function textureTypeOf(type: Expression | undefined): TextureType | undefined {
  if (type?.kind !== 'name') return undefined;
  if (type.name === 'sampler') return { kind: 'sampler' };
  const [, storage, shape] = /^texture_(storage_)?(1d|2d|2d_array|3d)$/.exec(type.name) ?? [];
  const [first, access] = type.template.map((argument) => (argument.kind === 'name' ? argument.name : ''));
  if (!shape || access === 'read_write') return undefined;
  const dimension = shape.replace('_', '-') as GPUTextureViewDimension;
  if (storage)
    return { kind: 'storage', dimension, format: first as GPUTextureFormat, writes: access === 'write' };
  return first === 'f32' || first === 'i32' || first === 'u32'
    ? { kind: 'sampled', dimension, scalar: first }
    : undefined;
}
