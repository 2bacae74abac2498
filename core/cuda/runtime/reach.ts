/** Which allocations a launch can reach, named as its kernel knows them. */
import type { SourcePlace } from '../../profile/source';
import type { Allocation } from '../../program/program';
import type { DeviceKernel } from '../abi';
import { isShared, type HeapBlock } from './blocks';
import type { CudaContext } from './context';
import { HEAP_RESOURCE } from './link';

export interface Reach {
  allocations: Allocation[];
  /** Those of them that the host can use too. */
  shared: HeapBlock[];
  /** The parameters that the kernel has code to follow, and that lead into no allocation. */
  strays: { name: string; pointer: number }[];
}

export function reachOf(
  { heap, host }: CudaContext,
  kernel: DeviceKernel,
  argumentBytes: Uint8Array,
  launchedAt?: SourcePlace,
): Reach {
  const view = new DataView(argumentBytes.buffer);
  const reached = new Map<HeapBlock, Allocation>();
  const add = (block: HeapBlock, name?: string, element = block.element): void => {
    const { address, offset, byteLength, freed, place, pitch } = block;
    if (reached.has(block) || (freed && !block.onDevice)) return;
    heap.bringToDevice(block, launchedAt);
    name ??= block.name ?? `the memory allocated${host.where(place)}`;
    const range = { resource: HEAP_RESOURCE, offset, byteLength };
    reached.set(block, { name, address, range, element, place, pitch, ...(freed && { freed }) });
  };

  const { followed, parameters } = kernel;
  const declared = parameters.flatMap(({ pointers }) => pointers);
  // An integer that the kernel casts to a pointer has no name or type of a pointer's.
  const cast = (followed ?? []).filter((offset) => declared.every((each) => each.offset !== offset));
  const given: { offset: number; name?: string; element?: Allocation['element'] }[] = [
    ...declared,
    ...cast.map((offset) => ({ offset })),
  ];
  const strays: Reach['strays'] = [];
  const before: HeapBlock[] = [];
  for (const { name, offset, element } of given) {
    const pointer = view.getUint32(offset, true);
    const isFollowed = followed?.includes(offset) ?? true;
    // A pointer may be one past the end of a block, even where another begins.
    const [holder, ended] = [heap.find(pointer), pointer > 0 ? heap.find(pointer - 1) : undefined];
    const block = holder ?? ended;
    if (block && (isFollowed || block.onDevice)) add(block, name, element);
    if (block && element?.name.includes('*')) {
      const sizes =
        "Pointers have 4 bytes here and 8 in nvcc's build, where an array too short for them would overrun";
      host.note('narrow-pointer', 'info', `${kernel.name} is given an array of pointers, ${name}. ${sizes}.`);
    }
    if (isFollowed && ended) before.push(ended);
    if (isFollowed && !block) strays.push({ name: name ?? 'an integer', pointer });
  }
  for (const index of kernel.globals) add(heap.globals[index]!);
  for (const block of before) add(block);
  // A stray pointer may be indexed back into any block, as `a - 1` is.
  if (!followed || strays.some(({ pointer }) => pointer !== 0)) for (const block of heap.blocks) add(block);
  const shared = [...reached.keys()].filter((block) => isShared(block) && !block.freed);
  return { allocations: [...reached.values()], shared, strays };
}
