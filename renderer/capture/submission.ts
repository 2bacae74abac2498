/**
 * One call of `queue.submit`, with the hook's copies between the page's command buffers, and the events that describe
 * it. It stays one call, so that WebGPU still runs all of it or none.
 */
import type { CaptureEvent } from '../../core/capture/events';
import type { TextureResource } from '../../core/program/program';
import { blockOf, levelsOf, rowsOf } from '../../core/program/texels';
import { isDepth, readDepth } from './depth';
import type { BufferSpan } from './encoders';

/** The most that one staging buffer holds, and so one piece of data. */
const STAGING_BYTES = 2 ** 24;
const ROW_ALIGNMENT = 256;
/** Suits every format's blocks. */
const PIECE_ALIGNMENT = 16;

function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

interface Staging {
  size: number;
  buffer?: GPUBuffer;
  mapped?: Promise<void>;
  /** The pieces that have yet to be read. */
  unread: number;
}

/** Rows of data in a staging buffer. A buffer's bytes are one row. */
interface Piece {
  staging: Staging;
  offset: number;
  rows: number;
  rowBytes: number;
  stride: number;
}

type Copier = (encoder: GPUCommandEncoder, to: GPUBuffer, offset: number) => void;

type Reported = [event: CaptureEvent, bytes?: Uint8Array<ArrayBuffer>];

/** A texture as a program holds it. */
export function describeTexture(texture: GPUTexture): Required<Omit<TextureResource, 'contents'>> {
  return {
    kind: 'texture',
    name: texture.label,
    size: [texture.width, texture.height, texture.depthOrArrayLayers],
    dimension: texture.dimension,
    format: isDepth(texture) ? 'depth32float' : texture.format,
    mipLevels: texture.mipLevelCount,
  };
}

/** Buffers that hold a 1, which a submission copies to show that it ran. */
const markers = new WeakMap<GPUDevice, GPUBuffer>();

function markerOf(device: GPUDevice): GPUBuffer {
  let marker = markers.get(device);
  if (!marker) {
    marker = device.createBuffer({ size: 4, usage: GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(marker, 0, Uint32Array.of(1));
    markers.set(device, marker);
  }
  return marker;
}

export class RejectedSubmission extends Error {}

export class Submission {
  /** What its staging buffers take. */
  bytes = 0;
  readonly #work: (GPUCommandBuffer | { piece: Piece; copy: Copier })[] = [];
  readonly #reports: { event: CaptureEvent; piece?: Piece }[] = [];
  readonly #stagings: Staging[] = [];
  readonly #scratch: GPUBuffer[] = [];
  #marker?: Piece;

  constructor(readonly device: GPUDevice) {}

  get isSilent(): boolean {
    return this.#reports.length === 0;
  }

  run(commands: GPUCommandBuffer): void {
    this.#work.push(commands);
  }

  report(event: CaptureEvent): void {
    this.#reports.push({ event });
  }

  /** Reads the bytes as they are at this point, as the data `id`. */
  readBuffer(id: number, { buffer, offset, size }: BufferSpan): void {
    for (let at = 0; at < size; at += STAGING_BYTES) {
      const length = Math.min(STAGING_BYTES, size - at);
      const piece = this.#stage({ rows: 1, rowBytes: length, stride: length }, (encoder, to, toOffset) =>
        encoder.copyBufferToBuffer(buffer, offset + at, to, toOffset, length),
      );
      this.#reports.push({ event: { type: 'data', id, length, last: at + length === size }, piece });
    }
  }

  readLevel(id: number, texture: GPUTexture, mipLevel: number): void {
    const described = describeTexture(texture);
    const { size } = levelsOf(described, 0)[mipLevel]!;
    const block = blockOf(described.format);
    const { bytesPerRow: rowBytes, rowsPerImage } = rowsOf(described.format, size);
    const stride = isDepth(texture) ? rowBytes : roundUp(rowBytes, ROW_ALIGNMENT);
    const width = roundUp(size[0], block.width);
    const rowsAtOnce = Math.floor(STAGING_BYTES / stride);
    for (let layer = 0; layer < size[2]; layer++) {
      for (let firstRow = 0; firstRow < rowsPerImage; firstRow += rowsAtOnce) {
        const rows = Math.min(rowsAtOnce, rowsPerImage - firstRow);
        const piece = this.#stage({ rows, rowBytes, stride }, (encoder, buffer, offset) => {
          if (isDepth(texture)) {
            const texels = readDepth(this.device, encoder, {
              texture,
              mipLevel,
              layer,
              firstRow,
              rows,
              width,
            });
            this.#scratch.push(texels);
            return encoder.copyBufferToBuffer(texels, 0, buffer, offset, texels.size);
          }
          const from = { texture, mipLevel, origin: [0, firstRow * block.height, layer] };
          encoder.copyTextureToBuffer(from, { buffer, offset, bytesPerRow: stride }, [
            width,
            rows * block.height,
          ]);
        });
        const last = layer === size[2] - 1 && firstRow + rows === rowsPerImage;
        this.#reports.push({ event: { type: 'data', id, length: rows * rowBytes, last }, piece });
      }
    }
  }

  submit(): void {
    const { device } = this;
    if (!this.isSilent) {
      this.#marker = this.#stage({ rows: 1, rowBytes: 4, stride: 4 }, (encoder, to, offset) =>
        encoder.copyBufferToBuffer(markerOf(device), 0, to, offset, 4),
      );
    }
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
    for (const staging of this.#stagings) staging.buffer = device.createBuffer({ size: staging.size, usage });

    const all: GPUCommandBuffer[] = [];
    let encoder: GPUCommandEncoder | undefined;
    for (const work of this.#work.splice(0)) {
      if (work instanceof GPUCommandBuffer) {
        all.push(...(encoder ? [encoder.finish()] : []), work);
        encoder = undefined;
      } else
        work.copy((encoder ??= device.createCommandEncoder()), work.piece.staging.buffer!, work.piece.offset);
    }
    if (encoder) all.push(encoder.finish());
    device.queue.submit(all);

    for (const buffer of this.#scratch) buffer.destroy();
    for (const staging of this.#stagings) {
      staging.mapped = staging.buffer!.mapAsync(GPUMapMode.READ);
      // `results` meets the failure, in its turn.
      staging.mapped.catch(() => undefined);
    }
  }

  /** The events in order, each piece of data with its bytes. Throws where the device is lost. */
  async *results(): AsyncGenerator<Reported> {
    try {
      if ((await this.#read(this.#marker!))[0] !== 1) throw new RejectedSubmission();
      for (const { event, piece } of this.#reports) yield [event, piece && (await this.#read(piece))];
    } finally {
      this.discard();
    }
  }

  discard(): void {
    for (const { buffer } of this.#stagings) buffer?.destroy();
  }

  #stage(shape: Pick<Piece, 'rows' | 'rowBytes' | 'stride'>, copy: Copier): Piece {
    const length = roundUp(shape.rows * shape.stride, PIECE_ALIGNMENT);
    let staging = this.#stagings.at(-1);
    if (!staging || staging.size + length > STAGING_BYTES)
      this.#stagings.push((staging = { size: 0, unread: 0 }));
    const piece = { ...shape, staging, offset: staging.size };
    staging.size += length;
    staging.unread++;
    this.bytes += length;
    this.#work.push({ piece, copy });
    return piece;
  }

  async #read({ staging, offset, rows, rowBytes, stride }: Piece): Promise<Uint8Array<ArrayBuffer>> {
    await staging.mapped;
    const buffer = staging.buffer!;
    const staged = new Uint8Array(buffer.getMappedRange(offset, rows * stride));
    const bytes = new Uint8Array(rows * rowBytes);
    for (let row = 0; row < rows; row++)
      bytes.set(staged.subarray(row * stride, row * stride + rowBytes), row * rowBytes);
    if (--staging.unread === 0) buffer.destroy();
    return bytes;
  }
}
