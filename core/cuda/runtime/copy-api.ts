/** The runtime's functions that copy and fill memory, by pointer or by symbol. */
import { formatCount } from '../../profile/format';
import type { Rows, Touch } from '../../program/operations';
import { DEVICE_BIT, heapOffset } from '../abi';
import { isShared, type HeapBlock } from './blocks';
import type { CudaContext } from './context';
import { CudaError } from './error-codes';
import type { HostImports } from './process';
import { sizeWords } from './properties';
import { Uploads } from './uploads';

/** `cudaMemcpyKind`, with whether it says that the target and the source are on the device. */
const KINDS = [
  ['cudaMemcpyHostToHost', false, false],
  ['cudaMemcpyHostToDevice', true, false],
  ['cudaMemcpyDeviceToHost', false, true],
  ['cudaMemcpyDeviceToDevice', true, true],
  ['cudaMemcpyDefault', false, false],
] as const;

/** One end of a copy. It has no block in the host's ordinary, pageable memory. */
interface End extends Touch {
  block?: HeapBlock;
}

function invalid(reason: string): CudaError {
  return new CudaError('cudaErrorInvalidValue', reason);
}

function endOf(kind: Touch['kind'], address: number, pitch: number, width: number, height: number): End {
  const rows: Rows | undefined = pitch > width && height > 1 ? { pitch, width } : undefined;
  return { kind, address, byteLength: pitch * (height - 1) + width, rows };
}

function onDevice({ address }: End): boolean {
  return address >= DEVICE_BIT;
}

export function copyApi(context: CudaContext): HostImports {
  const { host, heap, mirrors, streams } = context;
  const uploads = new Uploads(host);
  /** The symbols of the `__device__` and `__constant__` variables, and their lengths, by their stand-ins on the host. */
  const registered = new Map<number, { symbol: string; byteLength: number }>();
  const symbols = new Map<number, HeapBlock>();

  /** `claim` names what says that it is the device's. */
  function locate(role: string, end: End, claim?: string): End {
    const { address, byteLength } = end;
    const block = heap.find(address);
    if (block?.freed) throw invalid(`its ${role} had been freed`);
    const left = block ? block.address + block.byteLength - address : Infinity;
    if (byteLength > left)
      throw invalid(`it asks for ${formatCount(byteLength)} bytes, and its ${role} has ${formatCount(left)}`);
    if (block) return { ...end, block };
    if (address === 0) throw invalid(`its ${role} is a null pointer`);
    if (onDevice(end)) throw invalid(`its ${role} is in no allocation`);
    if (claim) throw invalid(`its ${role} is the host's memory, but ${claim} needs the device's`);
    return end;
  }

  /** Memory that both sides use is taken at the host's copy, so that is brought up to date. */
  function issue(kind: 'copy' | 'fill', ends: End[], stream: number, waits: boolean): void {
    const blocks = ends.flatMap(({ block }) => block ?? []);
    const lane = streams.laneOf(stream);
    const reads = kind === 'copy' && !onDevice(ends[0]!) && onDevice(ends[1]!);
    if (waits || reads || blocks.some((block) => mirrors.isStale(block))) context.catchUp();
    const touches = ends.flatMap(({ block, ...touch }) => (block ? touch : []));
    const operation = streams.issue(
      { kind, stream: lane, touches, place: host.place() },
      blocks.filter(isShared),
    );
    if (!waits) return;
    streams.wait([operation]);
    context.faults.timedRightly();
  }

  /** Changes rows in one command, where one for each would swamp the program. What lies between them is kept. */
  function changeRows(target: End, change: (bytes: Uint8Array) => void): void {
    const { address, byteLength, rows } = target;
    if (!onDevice(target)) return change(host.bytes(address, byteLength));
    const bytes = rows ? host.link.read(heapOffset(address), byteLength).slice() : new Uint8Array(byteLength);
    change(bytes);
    uploads.write(heapOffset(address), bytes, { place: host.place(), rows });
  }

  /** All but a copy within the device are made at once. `stream` is given by the asynchronous forms alone. */
  function copyRows(...args: number[]): void {
    const [to = 0, toPitch = 0, from = 0, fromPitch = 0, width = 0, height = 0, kind = 0, stream] = args;
    if (width === 0 || height === 0) return;
    const [name, toDevice, fromDevice] = KINDS[kind] ?? [];
    if (!name) throw new CudaError('cudaErrorInvalidMemcpyDirection', `${kind} is no cudaMemcpyKind`);
    if (width > Math.min(toPitch, fromPitch))
      throw new CudaError('cudaErrorInvalidPitchValue', 'a row is wider than its pitch');
    const target = locate('target', endOf('write', to, toPitch, width, height), toDevice ? name : undefined);
    const source = locate(
      'source',
      endOf('read', from, fromPitch, width, height),
      fromDevice ? name : undefined,
    );
    const within = onDevice(target) && onDevice(source);
    // Even an asynchronous copy to pageable memory returns only when it is done.
    const waits = !within && (stream === undefined || !target.block || (!source.block && !onDevice(target)));
    issue('copy', [target, source], stream ?? 0, waits);

    const place = host.place();
    const whole = !target.rows && !source.rows;
    if (within && whole) return host.link.copy(heapOffset(to), heapOffset(from), source.byteLength, place);
    const bytes = onDevice(source)
      ? host.link.read(heapOffset(from), source.byteLength, within ? undefined : { place, rows: source.rows })
      : host.bytes(from, source.byteLength);
    if (whole && onDevice(target)) uploads.write(heapOffset(to), bytes, { place });
    else if (whole) host.bytes(to, bytes.length).set(bytes);
    else {
      const rows = bytes.slice();
      changeRows(target, (into) => {
        for (let row = 0; row < height; row++)
          into.set(rows.subarray(row * fromPitch, row * fromPitch + width), row * toPitch);
      });
    }
    if (waits) host.link.idle();
  }

  function copy(to: number, from: number, byteLength: number, ...kindAndStream: number[]): void {
    copyRows(to, byteLength, from, byteLength, byteLength, 1, ...kindAndStream);
  }

  function fillRows(
    to: number,
    pitch: number,
    byte: number,
    width: number,
    height: number,
    stream?: number,
  ): void {
    if (width === 0 || height === 0) return;
    if (width > pitch) throw invalid('a row is wider than its pitch');
    const target = locate('target', endOf('write', to, pitch, width, height), 'cudaMemset');
    issue('fill', [target], stream ?? 0, stream === undefined && !onDevice(target));
    if (onDevice(target) && !target.rows && (byte & 0xff) === 0)
      return host.link.write(heapOffset(to), target.byteLength, undefined, { place: host.place() });
    changeRows(target, (bytes) => {
      for (let row = 0; row < height; row++) bytes.fill(byte, row * pitch, row * pitch + width);
    });
  }

  function fill(to: number, byte: number, byteLength: number, stream?: number): void {
    fillRows(to, byteLength, byte, byteLength, 1, stream);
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

  /** `side` is 0 where the symbol is the target, and 1 where it is the source. */
  function symbolCopy(side: 0 | 1): HostImports[string] {
    return (to, from, byteLength, offset, kind, ...stream) => {
      const ends: [number, number] = [to, from];
      ends[side] = symbolAt(ends[side], offset, byteLength).address + offset;
      const [name, ...claims] = KINDS[kind] ?? [];
      if (name && name !== 'cudaMemcpyDefault' && !claims[side])
        throw new CudaError(
          'cudaErrorInvalidMemcpyDirection',
          `a symbol is on the device, which ${name} denies`,
        );
      copy(...ends, byteLength, kind, ...stream);
    };
  }

  function placeVariables(): void {
    const { __start_managed: start, __stop_managed: stop } = host.exports;
    const indexes = new Map(host.program.globals.map(({ symbol }, index) => [symbol, index]));
    const managed = new Map<number, number>();
    for (const [standIn, { symbol }] of registered)
      if (standIn >= start?.value && standIn < stop?.value && indexes.has(symbol))
        managed.set(indexes.get(symbol)!, standIn);
    heap.placeGlobals(managed);
    // A variable that no kernel uses may have been left out of the device's half.
    for (const [standIn, { symbol, byteLength }] of registered) {
      const block = heap.globals[indexes.get(symbol) ?? -1];
      symbols.set(standIn, block ?? Object.assign(heap.allocate('global', byteLength), { name: symbol }));
    }
    context.loadGlobals(false);
  }

  const copies = {
    cudaMemcpy: copy,
    cudaMemcpy2D: copyRows,
    cudaMemset: fill,
    cudaMemset2D: fillRows,
    cudaMemcpyToSymbol: symbolCopy(0),
    cudaMemcpyFromSymbol: symbolCopy(1),
  };
  return {
    __cudaRegisterVar: (suffixAt, standIn, _address, nameAt, _extern, byteLength) =>
      void registered.set(standIn, { symbol: host.string(nameAt) + host.string(suffixAt), byteLength }),
    __gridfold_registered: placeVariables,
    ...context.api({
      ...copies,
      ...Object.fromEntries(Object.entries(copies).map(([name, work]) => [`${name}Async`, work])),
      cudaGetSymbolAddress: (to, standIn) => host.setWords(to, symbolAt(standIn).address),
      cudaGetSymbolSize: (to, standIn) => host.setWords(to, ...sizeWords(symbolAt(standIn).byteLength)),
    }),
  };
}
