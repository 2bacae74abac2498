import { badInput } from '../../../core/profile/errors';
import { formatBytes, formatCount, formatDim } from '../../../core/profile/format';
import { volume } from '../../../core/profile/launch';
import { median } from '../../../core/profile/statistics';
import { piecesOf, wholeContents } from '../../../core/program/contents';
import type {
  BoundResource,
  BufferRange,
  BufferResource,
  Program,
  TextureRegion,
  TextureResource,
} from '../../../core/program/program';
import { levelsOf, rowsOf, textureBytes } from '../../../core/program/texels';
import { shaderOf } from '../../../core/wgsl/program-survey';
import type { BufferPlace, Encode } from '../../gpu/batch';
import type { Gpu } from '../../gpu/gpu';
import { copyTexture, isRenderOnly, readTexels, writeTexels } from '../../gpu/textures';
import { download, RING_FROM_BYTES, storageBuffer, upload, wholeWords } from '../../gpu/transfer';

/** Smaller transfers are mostly a round trip, whose time varies: they are timed three times. */
export const SMALL_TRANSFER_BYTES = 2 ** 24;

/** Contents are made or read this much at a time, and only the copying is timed. */
export const PIECE_BYTES = 2 ** 27;

/** A range of a buffer, or a whole texture. */
export type ResourcePart = BufferRange | { resource: number };

/** A copy, on the device, of what a part held. */
export interface SavedPart {
  restore: Encode;
  /** Where a buffer's range is kept, and where it came from. */
  kept?: { copy: GPUBuffer; from: BufferPlace };
  destroy(): void;
}

/** The same for two large buffers only if they start with the same contents. */
function identityOf({ contents, byteLength }: BufferResource): string | undefined {
  if (!contents || contents.kind === 'bytes' || byteLength < SMALL_TRANSFER_BYTES) return undefined;
  return JSON.stringify([byteLength, contents]);
}

/** A texture is made for the uses that the program's launches have for it. */
function usesOf(program: Program, resource: number): Pick<GPUTextureDescriptor, 'usage' | 'viewFormats'> {
  const { TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT, COPY_SRC, COPY_DST } = GPUTextureUsage;
  let usage = TEXTURE_BINDING | COPY_SRC | COPY_DST;
  if (isRenderOnly((program.resources[resource] as TextureResource).format)) usage |= RENDER_ATTACHMENT;
  const viewFormats = new Set<GPUTextureFormat>();
  for (const command of program.commands) {
    if (command.kind !== 'launch') continue;
    for (const given of command.bindings) {
      if (given.kind !== 'texture' || given.resource !== resource) continue;
      if (given.view?.format) viewFormats.add(given.view.format);
      const { module, entry } = program.kernels[command.kernel]!;
      const { textures = [] } =
        shaderOf(program.modules[module]!).entries.find(({ name }) => name === entry) ?? {};
      const declared = textures.find(
        ({ group, binding }) => group === given.group && binding === given.binding,
      );
      if (declared?.texture.kind === 'storage') usage |= STORAGE_BINDING;
    }
  }
  return { usage, viewFormats: [...viewFormats] };
}

/** A program's buffers, textures and samplers on the device. */
export class DeviceResources {
  /** The time that their starting contents took to upload. */
  uploadNs = 0;
  private readonly held: (GPUBuffer | GPUTexture | GPUSampler | undefined)[] = [];
  /** The upload time of each large buffer, which goes with it to the next program that has the same one. */
  private readonly largeNs: number[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly program: Program,
    /** Called before each large upload. An idle card slows its link to the host too. */
    private readonly wake: () => Promise<void>,
  ) {}

  buffer(resource: number): GPUBuffer {
    return this.held[resource] as GPUBuffer;
  }

  texture(resource: number): GPUTexture {
    return this.held[resource] as GPUTexture;
  }

  place({ resource, offset }: BufferRange): BufferPlace {
    return { buffer: this.buffer(resource), offset };
  }

  /** `dimension` is how the shader sees a texture, where the binding does not say. */
  bind(
    bound: Exclude<BoundResource, { kind: 'uniform' }>,
    dimension?: GPUTextureViewDimension,
  ): GPUBindingResource {
    if (bound.kind === 'buffer') return { ...this.place(bound), size: wholeWords(bound.byteLength) };
    if (bound.kind === 'sampler') return this.held[bound.resource] as GPUSampler;
    const texture = this.texture(bound.resource);
    // A view in another format, such as sRGB, can only be sampled.
    const isOwnFormat = (bound.view?.format ?? texture.format) === texture.format;
    return texture.createView({
      ...bound.view,
      usage: isOwnFormat ? undefined : GPUTextureUsage.TEXTURE_BINDING,
      dimension: bound.view?.dimension ?? dimension,
    });
  }

  /** Takes over the large inputs that another program has too, and that `isUntouched` there. */
  adopt(other: DeviceResources, isUntouched: (resource: number) => boolean): void {
    for (const [index, resource] of this.program.resources.entries()) {
      const identity = resource.kind === 'buffer' && identityOf(resource);
      const same = other.program.resources.findIndex(
        (each, at) =>
          each.kind === 'buffer' &&
          identityOf(each) === identity &&
          other.held[at] &&
          other.largeNs[at] !== undefined &&
          isUntouched(at),
      );
      if (!identity || same < 0) continue;
      [this.held[index], this.largeNs[index]] = [other.held[same], other.largeNs[same]!];
      other.held[same] = undefined;
    }
  }

  /** Makes and fills the resources that are not on the device yet. */
  async load(): Promise<void> {
    const { gpu, program } = this;
    const fresh = [...program.resources.keys()].filter((index) => !this.held[index]);
    const sizeOf = (index: number): number => this.sizeOf({ resource: index });
    const filled = fresh.filter((index) => (program.resources[index] as BufferResource).contents);
    const total = fresh.reduce((sum, index) => sum + sizeOf(index), 0);
    try {
      await gpu.checked(`hold ${formatBytes(total)} of buffers and textures`, () => {
        for (const index of fresh) this.held[index] = this.create(index);
      });
    } catch (error) {
      this.release(fresh);
      throw error;
    }
    // A new buffer is zeroed at its first use, which is no part of an upload or of a launch.
    const buffers = fresh.filter((index) => program.resources[index]!.kind === 'buffer');
    gpu.submit((encoder) => buffers.forEach((index) => encoder.clearBuffer(this.buffer(index))));
    await gpu.idle();

    const small = filled.filter((index) => sizeOf(index) < SMALL_TRANSFER_BYTES);
    await gpu.checked('take the starting contents', async () => {
      for (const index of filled) if (!small.includes(index)) this.largeNs[index] = await this.fill(index);
      const smallNs = small.length > 0 ? await this.fillTogether(small) : 0;
      this.uploadNs = this.largeNs.reduce((sum, ns) => sum + ns, smallNs);
    });
  }

  private create(index: number): GPUBuffer | GPUTexture | GPUSampler {
    const { device } = this.gpu;
    const resource = this.program.resources[index]!;
    if (resource.kind === 'sampler') return device.createSampler(resource.descriptor);
    if (resource.kind === 'buffer') return this.createBuffer(resource.name, resource.byteLength);
    const { name, size, dimension, format, mipLevels } = resource;
    const limit = `maxTextureDimension${dimension[0] as '1' | '2' | '3'}D` as const;
    if (Math.max(size[0], size[1]) > device.limits[limit]) {
      throw badInput(
        `The texture ${name} has ${formatDim(size)} texels, but this device's limit for a side (${limit}) is ${formatCount(device.limits[limit])}. Choose a smaller size.`,
      );
    }
    return device.createTexture({
      label: name,
      size: [...size],
      dimension,
      format,
      mipLevelCount: mipLevels,
      ...usesOf(this.program, index),
    });
  }

  private createBuffer(name: string, byteLength: number): GPUBuffer {
    const { maxBufferSize } = this.gpu.device.limits;
    if (byteLength <= maxBufferSize) return storageBuffer(this.gpu, name, wholeWords(byteLength));
    throw badInput(
      `The buffer ${name} needs ${formatBytes(byteLength)}, but this device's limit (maxBufferSize) is ${formatBytes(maxBufferSize)}. Choose a smaller size.`,
    );
  }

  /** Gives a resource its starting contents again. */
  async refill(index: number): Promise<void> {
    if (this.program.resources[index]!.kind === 'buffer')
      this.gpu.submit((encoder) => encoder.clearBuffer(this.buffer(index)));
    await this.fill(index);
  }

  private async fill(index: number): Promise<number> {
    const resource = this.program.resources[index]!;
    if (resource.kind !== 'buffer') return this.fillTogether([index], 1);
    let [offset, ns] = [0, 0];
    for await (const piece of piecesOf(resource.contents!, this.program.blobs, PIECE_BYTES)) {
      await this.wake();
      ns += await upload(this.gpu, this.buffer(index), offset, piece);
      offset += piece.length;
    }
    return ns;
  }

  /** Small resources share one round trip. */
  private async fillTogether(indices: number[], repeats = 3): Promise<number> {
    const { resources, blobs } = this.program;
    const all: Uint8Array<ArrayBuffer>[] = [];
    for (const resource of indices) {
      const { contents } = resources[resource] as BufferResource | TextureResource;
      all.push(await wholeContents(contents, blobs, this.sizeOf({ resource })));
    }
    const total = all.reduce((sum, { length }) => sum + length, 0);
    const times: number[] = [];
    while (times.length < (total < SMALL_TRANSFER_BYTES ? repeats : 1)) {
      let [ns, start] = [0, performance.now()];
      for (const [at, index] of indices.entries()) {
        const [resource, bytes] = [resources[index]!, all[at]!];
        if (resource.kind === 'texture') this.writeLevels(resource, index, bytes);
        else if (bytes.length < RING_FROM_BYTES)
          this.gpu.device.queue.writeBuffer(this.buffer(index), 0, bytes);
        else {
          ns += (performance.now() - start) * 1e6 + (await upload(this.gpu, this.buffer(index), 0, bytes));
          start = performance.now();
        }
      }
      await this.gpu.idle();
      times.push(ns + (performance.now() - start) * 1e6);
    }
    return median(times);
  }

  private writeLevels(texture: TextureResource, index: number, bytes: Uint8Array<ArrayBuffer>): void {
    let offset = 0;
    for (const level of levelsOf(texture, index)) {
      this.writeRegion(level, bytes.subarray(offset));
      offset += rowsOf(texture.format, level.size).byteLength;
    }
  }

  writeRegion(region: TextureRegion, bytes: Uint8Array<ArrayBuffer>): void {
    writeTexels(this.gpu, this.texture(region.resource), region, bytes);
  }

  /** Reads once all submitted work is done: of a buffer, at most its first `most` bytes. */
  async read(part: BufferRange | TextureRegion, most = Infinity): Promise<Uint8Array<ArrayBuffer>> {
    if (!('byteLength' in part)) return readTexels(this.gpu, this.texture(part.resource), part);
    return new Uint8Array(
      await download(this.gpu, this.buffer(part.resource), part.offset, Math.min(part.byteLength, most)),
    );
  }

  /** Makes a buffer longer, and keeps what it holds. Where that fails, nothing has changed. */
  async grow(index: number, byteLength: number): Promise<void> {
    const resource = this.program.resources[index] as BufferResource;
    if (byteLength <= resource.byteLength) return;
    const old = this.buffer(index);
    const grown = await this.gpu.checked(`hold ${formatBytes(byteLength)} in one buffer`, () =>
      this.createBuffer(resource.name, byteLength),
    );
    this.gpu.submit((encoder) => encoder.copyBufferToBuffer(old, 0, grown, 0, old.size));
    old.destroy();
    [this.held[index], resource.byteLength] = [grown, byteLength];
    await this.gpu.idle();
  }

  /** The bytes that a part takes on the device. A whole buffer may be named by its index alone. */
  sizeOf(part: ResourcePart): number {
    if ('byteLength' in part) return part.byteLength;
    const resource = this.program.resources[part.resource]!;
    if (resource.kind === 'sampler') return 0;
    if (resource.kind === 'buffer') return wholeWords(resource.byteLength);
    return /^depth24|stencil/.test(resource.format) ? 4 * volume(resource.size) : textureBytes(resource);
  }

  /** A buffer's range must be of whole words. */
  save(encoder: GPUCommandEncoder, part: ResourcePart): SavedPart {
    const { resource } = part;
    if ('byteLength' in part) {
      const { offset, byteLength } = part;
      const copy = storageBuffer(this.gpu, 'saved', byteLength);
      encoder.copyBufferToBuffer(this.buffer(resource), offset, copy, 0, byteLength);
      return {
        restore: (later) => later.copyBufferToBuffer(copy, 0, this.buffer(resource), offset, byteLength),
        kept: { copy, from: this.place(part) },
        destroy: () => copy.destroy(),
      };
    }
    const [texture, copy] = [this.texture(resource), this.create(resource) as GPUTexture];
    const levels = levelsOf(this.program.resources[resource] as TextureResource, resource);
    copyTexture(encoder, texture, copy, levels);
    return { restore: (later) => copyTexture(later, copy, texture, levels), destroy: () => copy.destroy() };
  }

  release(indices = [...this.held.keys()]): void {
    for (const index of indices) {
      const held = this.held[index];
      if (held && 'destroy' in held) held.destroy();
      this.held[index] = undefined;
    }
  }
}
