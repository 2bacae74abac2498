/**
 * What one warp's access costs on NVIDIA's hardware, as Nsight Compute counts it on an H100. Global memory is fetched
 * in sectors of 32 bytes. Workgroup memory has 32 banks of 4 bytes, and each bank serves one word in a wavefront.
 */
import { entryOf } from './collections';
import type { ModelledCost } from './line-figures';

/** The lanes of a warp: NVIDIA's figure, used as a model on every device. */
export const WARP = 32;
export const SECTOR_BYTES = 32;
export const BANKS = 32;
export const BANK_BYTES = 4;

/** No instruction moves more than this for one lane, so a wider access is several requests. */
const WIDEST_BYTES = 16;

/** One access of a warp. */
export interface WarpRequest {
  /** The first byte that each lane touches, by lane; absent for a lane that takes no part. */
  addresses: readonly (number | undefined)[];
  byteLength: number;
  reads: boolean;
}

/** The distinct runs of `unit` bytes that accesses of `byteLength` bytes touch. */
function unitsTouched(addresses: WarpRequest['addresses'], byteLength: number, unit: number): Set<number> {
  const units = new Set<number>();
  for (const address of addresses) {
    if (address === undefined) continue;
    for (let at = Math.floor(address / unit); at * unit < address + byteLength; at++) units.add(at);
  }
  return units;
}

/** The sectors that a request fetches, the bytes of them that it uses, and the fewest sectors that could hold those. */
export function sectorsOf({ addresses, byteLength }: WarpRequest): ModelledCost & { used: number } {
  const used = unitsTouched(addresses, 1, 1).size * byteLength;
  const actual = unitsTouched(addresses, byteLength, SECTOR_BYTES).size;
  return { used, actual, ideal: Math.min(actual, Math.ceil(used / SECTOR_BYTES)) };
}

/**
 * How many consecutive lanes are served together: as many as make 128 bytes. A load serves twice as many if every
 * lane reads what its neighbour does, or every lane what its neighbour but one does.
 */
export function lanesServedTogether({ addresses, byteLength, reads }: WarpRequest): number {
  const lanes = (BANKS * BANK_BYTES) / 2 ** Math.ceil(Math.log2(Math.min(byteLength, WIDEST_BYTES)));
  const pairedAt = (distance: number): boolean =>
    addresses.every(
      (address, lane) => address === undefined || (addresses[lane ^ distance] ?? address) === address,
    );
  return Math.min(WARP, reads && lanes < WARP && (pairedAt(1) || pairedAt(2)) ? 2 * lanes : lanes);
}

/** The wavefronts of a request. `ways` is the most words that lanes served together want of one bank. */
export function wavefrontsOf(request: WarpRequest): ModelledCost & { ways: number } {
  const lanes = lanesServedTogether(request);
  const parts = Math.ceil(request.byteLength / WIDEST_BYTES);
  const cost = { actual: 0, ideal: 0, ways: 0 };
  for (let first = 0; first < WARP; first += lanes) {
    const group = request.addresses.slice(first, first + lanes);
    const depths = new Array<number>(BANKS).fill(0);
    for (const word of unitsTouched(group, Math.min(request.byteLength, WIDEST_BYTES), BANK_BYTES))
      depths[word % BANKS]!++;
    const ways = Math.max(...depths);
    cost.actual += parts * ways;
    cost.ideal += parts * Math.min(ways, 1);
    cost.ways = Math.max(cost.ways, ways);
  }
  return cost;
}

/** The passes that threads make of one site between two barriers, and how many such passes each had made before. */
export interface Execution<Pass> {
  passes: Pass[];
  index: number;
}

/**
 * Groups what threads did into executions: the k-th time that each passes a site between two barriers is taken to be one,
 * and a warp's part of that one request. Each thread's passes must be in its own order. `keyOf` tells the site and the
 * interval.
 */
export function executionsAmong<Pass>(
  passes: Iterable<Pass>,
  keyOf: (pass: Pass) => number,
  threadOf: (pass: Pass) => number,
): Execution<Pass>[] {
  const byKey = new Map<number, { made: number[]; executions: Execution<Pass>[] }>();
  for (const pass of passes) {
    const { made, executions } = entryOf(byKey, keyOf(pass), () => ({ made: [], executions: [] }));
    const index = made[threadOf(pass)] ?? 0;
    made[threadOf(pass)] = index + 1;
    (executions[index] ??= { passes: [], index }).passes.push(pass);
  }
  return [...byKey.values()].flatMap(({ executions }) => executions);
}
