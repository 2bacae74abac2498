/** A running host's calls, as commands of the live program. */
import {
  ARGUMENTS_BINDING,
  HEAP_BINDING,
  heapOffset,
  RESERVED,
  type LoweringTarget,
} from '../../../core/cuda/abi';
import type { DeviceCode } from '../../../core/cuda/device-code';
import { FOUND } from '../../../core/cuda/runtime/found';
import { HEAP_RESOURCE, type HostLaunch } from '../../../core/cuda/runtime/link';
import type { DeviceReport } from '../../../core/profile/device';
import { Failure, type Note } from '../../../core/profile/errors';
import type { Fault } from '../../../core/profile/faults';
import type { LiveProgram } from '../../../core/program/live';
import type { BufferRange, LaunchCommand } from '../../../core/program/program';
import { paddedToWords } from '../../gpu/transfer';
import type { ServedCalls } from './host-thread';

function heapRange(offset: number, byteLength: number): BufferRange {
  return { resource: HEAP_RESOURCE, offset, byteLength };
}

/** The runtime's words that a launch moves on: the clock, the fault and the output's length. */
const COUNTERS = heapRange(RESERVED.clock, RESERVED.outputLength + 4 - RESERVED.clock);

/** `files` is where the main process serves this program's. Without it, the host finds none. */
async function lookUp(path: string, files?: string): Promise<Uint8Array> {
  if (!files) return Uint8Array.of(FOUND.missing);
  const response = await fetch(`${files}?${new URLSearchParams({ path })}`);
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : Uint8Array.of(FOUND.refused);
}

/** What the host reports goes into `run`. */
export function serving(
  live: LiveProgram,
  code: DeviceCode,
  device: DeviceReport,
  heapBytes: number,
  run: { notes: Note[]; faults: Fault[] },
  files?: string,
): ServedCalls {
  const { program } = live;
  let found: Uint8Array;
  const marks: number[] = [];
  const wholeHeap = heapRange(0, heapBytes);
  const commandOf = ({ argumentBytes, ...launch }: HostLaunch): LaunchCommand => ({
    kind: 'launch',
    ...launch,
    bindings: [
      { group: 0, binding: HEAP_BINDING, kind: 'buffer', ...wholeHeap },
      { group: 0, binding: ARGUMENTS_BINDING, kind: 'uniform', bytes: argumentBytes },
    ],
  });
  return {
    allocate: (offset, byteLength, place) =>
      void live.submit({ kind: 'allocate', range: heapRange(offset, byteLength), place }),
    write: (offset, byteLength, bytes, about) =>
      live.write(
        { to: heapRange(offset, byteLength), ...(about ?? { internal: true }) },
        bytes as Uint8Array<ArrayBuffer>,
      ),
    writeShared: (offset, bytes, about) =>
      live.writeShared({ to: heapRange(offset, bytes.length), ...about }, bytes),
    keepShared: (contents) => live.keepShared(contents),
    read: (offset, into, about) => live.read(heapRange(offset, into.length), into, about),
    copy: (to, from, byteLength, place) =>
      void live.submit({
        kind: 'copy',
        to: heapRange(to, byteLength),
        from: heapRange(from, byteLength),
        place,
      }),
    launch: (launch) => void live.submit(commandOf(launch)),
    launchGuarded: (launch, mapped) => live.submitGuarded(commandOf(launch), mapped, COUNTERS),
    async loadGlobals(addresses, again) {
      const { module, layout } = code;
      if (`${addresses}` !== `${layout.addresses}`) program.globalAddresses = addresses;
      for (const [index, { kind, byteLength }] of module.globals.entries()) {
        const [initial, offset] = [module.initialBytes(index, addresses), heapOffset(addresses[index]!)];
        if (again ? kind === 'literal' : !initial) continue;
        // Whole words are quicker to write, and only a managed variable may have a neighbour within them.
        const bytes = initial && offset !== addresses[index] ? paddedToWords(initial) : initial;
        await live.write({ to: heapRange(offset, bytes?.length ?? byteLength), internal: true }, bytes);
      }
      return program.commands.length;
    },
    async grow(byteLength) {
      try {
        await live.grow(HEAP_RESOURCE, byteLength);
      } catch (error) {
        if (error instanceof Failure && error.kind === 'input') return 0;
        throw error;
      }
      wholeHeap.byteLength = byteLength;
      return 1;
    },
    prepare(index, threads, sharedBytes) {
      const { symbol } = code.module.kernels[index]!;
      const lower = (floats?: LoweringTarget['floats']): ReturnType<DeviceCode['lower']> =>
        code.lower({ symbol, sharedBytes, floats }, threads, device, program.globalAddresses);
      const { module, kernel, notes, hasFloats } = lower();
      run.notes.push(...notes.filter(({ id }) => !run.notes.some((known) => known.id === id)));
      return live.addKernel({ ...kernel, module: live.addModule(module) }, hasFloats ? lower : undefined);
    },
    lookUp: async (path) => (found = await lookUp(path, files)).length,
    takeFound: (into) => into.set(found),
    mark: () => void marks.push(program.commands.length),
    elapsedNs: (from, to) => live.elapsedNs(marks[from]!, marks[to]!),
    idle: () => live.idle(),
    keepPace: () => live.idle(),
    untimedMs: () => live.untimedMs(),
    settled: () => live.settled(),
    note: (note) => void run.notes.push(note),
    faults: (faults) => void (run.faults = faults),
    operations: (operations) => void (program.operations = operations),
  };
}
