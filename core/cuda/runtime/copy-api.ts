/** The runtime's functions that copy and fill memory, by pointer or by symbol. */
import { formatCount } from '../../profile/format';
import { DEVICE_BIT, heapOffset } from '../abi';
import type { CudaContext } from './context';
import { CudaError } from './error-codes';
import type { HeapBlock } from './heap';
import type { HostImports } from './process';
import { sizeWords } from './properties';

/** `cudaMemcpyKind`, with whether it says that the target and the source are on the device. */
const KINDS = [
  ['cudaMemcpyHostToHost', false, false],
  ['cudaMemcpyHostToDevice', true, false],
  ['cudaMemcpyDeviceToHost', false, true],
  ['cudaMemcpyDeviceToDevice', true, true],
  ['cudaMemcpyDefault', false, false],
] as const;

/** One end of a copy: at `offset` in the heap, or else `at` an address of the host's. */
interface Located {
  offset?: number;
  at: number;
}

export function copyApi(context: CudaContext): HostImports {
  const { host, heap, mirrors } = context;
  /** The `__device__` and `__constant__` variables, by the addresses of their stand-ins on the host. */
  const symbols = new Map<number, HeapBlock>();

  function invalid(reason: string): CudaError {
    return new CudaError('cudaErrorInvalidValue', reason);
  }

  /** Memory that both sides use is taken at the host's copy. `claim` names what says that it is the device's. */
  function locate(role: string, pointer: number, byteLength: number, claim?: string): Located {
    const block = heap.find(pointer);
    if (block?.freed) throw invalid(`its ${role} had been freed`);
    if (block && pointer + byteLength > block.address + block.byteLength) {
      const left = formatCount(block.address + block.byteLength - pointer);
      throw invalid(`it asks for ${formatCount(byteLength)} bytes, and its ${role} has ${left}`);
    }
    const mirror = mirrors.all.find((each) => each.block === block) ?? mirrors.find(pointer);
    if (mirror?.launched) context.catchUp();
    if (mirror) return { at: block ? mirror.host + pointer - block.address : pointer };
    if (block) return { offset: heapOffset(pointer), at: pointer };
    if (pointer === 0) throw invalid(`its ${role} is a null pointer`);
    if (pointer >= DEVICE_BIT) throw invalid(`its ${role} is in no allocation`);
    if (claim && !context.pinnedRange(pointer))
      throw invalid(`its ${role} is the host's memory, but ${claim} needs the device's`);
    return { at: pointer };
  }

  function ends(
    to: number,
    toBytes: number,
    from: number,
    fromBytes: number,
    kind: number,
  ): [Located, Located] {
    const [name, toDevice, fromDevice] = KINDS[kind] ?? [];
    if (!name) throw new CudaError('cudaErrorInvalidMemcpyDirection', `${kind} is no cudaMemcpyKind`);
    return [
      locate('target', to, toBytes, toDevice ? name : undefined),
      locate('source', from, fromBytes, fromDevice ? name : undefined),
    ];
  }

  /** A copy within the device is only queued. The others are made at once, even where `waits` does not ask for it. */
  function copy(to: number, from: number, byteLength: number, kind: number, waits = true): void {
    if (byteLength === 0) return;
    const [target, source] = ends(to, byteLength, from, byteLength, kind);
    const place = host.place();
    if (target.offset !== undefined && source.offset !== undefined)
      return host.link.copy(target.offset, source.offset, byteLength, place);
    if (waits) context.faults.timedRightly();
    if (waits || source.offset !== undefined) context.catchUp();
    if (target.offset !== undefined) {
      host.link.write(target.offset, byteLength, host.bytes(source.at, byteLength).slice(), place);
      if (waits) host.link.idle();
    } else {
      const bytes =
        source.offset === undefined
          ? host.bytes(source.at, byteLength)
          : host.link.read(source.offset, byteLength, true, place);
      host.bytes(target.at, byteLength).set(bytes);
    }
  }

  function spanOf(pitch: number, width: number, height: number): number {
    if (width > pitch) throw new CudaError('cudaErrorInvalidPitchValue', 'a row is wider than its pitch');
    return pitch * (height - 1) + width;
  }

  /** Changes rows in one command, where one for each would swamp the program. What lies between them is kept. */
  function changeRows(target: Located, span: number, change: (bytes: Uint8Array) => void): void {
    if (target.offset === undefined) return change(host.bytes(target.at, span));
    const bytes = host.link.read(target.offset, span, false).slice();
    change(bytes);
    host.link.write(target.offset, span, bytes, host.place());
  }

  function fill(pointer: number, byte: number, byteLength: number): void {
    if (byteLength === 0) return;
    const { offset, at } = locate('target', pointer, byteLength, 'cudaMemset');
    if (offset === undefined) return void host.bytes(at, byteLength).fill(byte);
    const bytes = byte & 0xff ? new Uint8Array(byteLength).fill(byte) : undefined;
    host.link.write(offset, byteLength, bytes, host.place());
  }

  function symbolAt(standIn: number, offset = 0, byteLength = 0): HeapBlock {
    const block = symbols.get(standIn);
    if (!block)
      throw new CudaError(
        'cudaErrorInvalidSymbol',
        'it needs a __device__ or __constant__ variable itself, with no &',
      );
    if (offset + byteLength > block.byteLength)
      throw invalid(
        `it asks for ${formatCount(offset + byteLength)} bytes, and ${block.name} has ${formatCount(block.byteLength)}`,
      );
    return block;
  }

  return {
    __cudaRegisterVar(_module, standIn, _address, nameAt, _extern, byteLength) {
      const name = host.string(nameAt);
      // A variable that no kernel uses may have been left out of the device's half.
      const block =
        heap.globals[host.program.globals.findIndex(({ symbol }) => symbol === name)] ??
        Object.assign(heap.allocate('global', byteLength), { name });
      symbols.set(standIn, block);
      const { __start_managed: start, __stop_managed: stop } = host.exports;
      if (!start || !stop || standIn < start.value || standIn >= stop.value) return;
      const mirror = { host: standIn, block };
      mirrors.all.push(mirror);
      mirrors.pull(mirror);
    },
    ...context.api({
      cudaMemcpy: (to, from, byteLength, kind) => copy(to, from, byteLength, kind),
      cudaMemcpyAsync: (to, from, byteLength, kind) => copy(to, from, byteLength, kind, false),
      cudaMemcpy2D(to, toPitch, from, fromPitch, width, height, kind) {
        if (width === 0 || height === 0) return;
        const [toSpan, fromSpan] = [spanOf(toPitch, width, height), spanOf(fromPitch, width, height)];
        if (toPitch === width && fromPitch === width) return copy(to, from, toSpan, kind);
        const [target, source] = ends(to, toSpan, from, fromSpan, kind);
        context.synchronize();
        const rows =
          source.offset === undefined
            ? host.bytes(source.at, fromSpan)
            : host.link.read(source.offset, fromSpan, true, host.place()).slice();
        changeRows(target, toSpan, (bytes) => {
          for (let row = 0; row < height; row++)
            bytes.set(rows.subarray(row * fromPitch, row * fromPitch + width), row * toPitch);
        });
      },
      cudaMemset: fill,
      cudaMemset2D(pointer, pitch, byte, width, height) {
        if (width === 0 || height === 0) return;
        const span = spanOf(pitch, width, height);
        changeRows(locate('target', pointer, span, 'cudaMemset2D'), span, (bytes) => {
          for (let row = 0; row < height; row++) bytes.fill(byte, row * pitch, row * pitch + width);
        });
      },
      cudaGetSymbolAddress: (to, standIn) => host.setWords(to, symbolAt(standIn).address),
      cudaGetSymbolSize: (to, standIn) => host.setWords(to, ...sizeWords(symbolAt(standIn).byteLength)),
      cudaMemcpyToSymbol: (standIn, from, byteLength, offset, kind) =>
        copy(symbolAt(standIn, offset, byteLength).address + offset, from, byteLength, kind),
      cudaMemcpyFromSymbol: (to, standIn, byteLength, offset, kind) =>
        copy(to, symbolAt(standIn, offset, byteLength).address + offset, byteLength, kind),
    }),
  };
}
