/** Rewrites barriers, warp operations and yields as WGSL of the direct or the resumable form. It changes no branch. */
import { WARP_SIZE } from '../abi';
import { rewrite, type CodeBuilder } from './builder';
import { builtin, constant, isWarpOp, word, type SsaGraph, type SsaValue } from './graph';
import { isUnmasked, ordersMemory } from './lockstep';
import type { KernelMemory } from './memory';
import { STATE, WAITS } from './scheduler';
import { removeUnused } from './simplify';
import type { SiteTable } from './site-table';

export interface WaitContext {
  resumable: boolean;
  /** In a block. */
  threads: number;
  memory: KernelMemory;
  sites: SiteTable;
  /** The barriers that must order the heap too. */
  heapBarriers: Set<SsaValue>;
  /** Of warp operations, in the order of the source. */
  ranks: Map<SsaValue, number>;
}

function wait(code: CodeBuilder, reason: SsaValue): undefined {
  code.effect(`${STATE}.wait = $0`, 'void', reason);
  code.add('yield', 'void', []);
}

function barrier(
  code: CodeBuilder,
  value: SsaValue,
  { resumable, sites, heapBarriers }: WaitContext,
): undefined {
  sites.call(code, value.site);
  if (resumable) return wait(code, word(WAITS.barrier));
  const calls = ['workgroupBarrier'];
  if (heapBarriers.has(value) || value.site) calls.push('storageBarrier');
  if (value.site) calls.push('probe_barrier(true, true)');
  for (const wgsl of calls) code.add('barrier', 'void', [], { wgsl });
  return undefined;
}

function warpOp(
  code: CodeBuilder,
  value: SsaValue,
  { resumable, threads, sites, ranks, memory }: WaitContext,
): SsaValue {
  const { op, args, site } = value;
  const [given, operand = word(0), lane] = args as [SsaValue, SsaValue?, SsaValue?];
  const mask = isUnmasked(value) ? word(-1) : given;
  const bits = code.convert(operand, 'i32');
  sites.call(code, site, [], [bits]);
  if (resumable) {
    const priority = isUnmasked(value)
      ? word(WAITS.unmasked - ranks.get(value)!)
      : code.binary('sub', word(WAITS.masked), code.call('countOneBits', 'i32', mask));
    code.effect(`${STATE}.mask = $0`, 'void', given);
    code.effect(`${STATE}.value = $0`, 'void', bits);
    if (lane) code.effect(`${STATE}.lane = $0`, 'void', lane);
    wait(code, priority);
  }
  const read = (inRounds: string, direct: string, ...operands: SsaValue[]): SsaValue =>
    resumable ? code.effect(inRounds, 'i32') : code.effect(direct, 'i32', ...operands);
  const votes = (inRounds: string, predicate: SsaValue): SsaValue =>
    code.binary('and', read(inRounds, 'subgroupBallot($0).x', predicate), mask);
  let result = word(0);
  if (ordersMemory(value) && !resumable) code.effect(memory.warpBarrier(), 'void');
  const first = code.binary('and', builtin('thread'), ~31);
  const source = lane ? code.binary('or', first, code.binary('and', lane, 31)) : word(0);
  if (op === 'shuffle') {
    result = read('shuffled(thread)', 'subgroupShuffle', bits, code.binary('and', lane!, 31));
    // A lane past the block's end gives 0 in CUDA, and the last lane's value through NVIDIA's Vulkan driver.
    if (!resumable && threads % WARP_SIZE > 0) {
      const exists = code.pure('ult', 'i1', [source, word(threads)]);
      result = code.pure('select', 'i32', [exists, result, word(0)]);
    }
  }
  if (op === 'ballot') result = votes('warp_votes(thread)', operand);
  if (site?.outcome) {
    const lanes = votes('warp_lanes(thread)', constant('i1', 1));
    sites.call(code, site.outcome, [first, lanes, source], [result]);
  }
  return result;
}

export function lowerWaits(graph: SsaGraph, context: WaitContext): void {
  rewrite(graph, (code, value) => {
    if (value.op === 'barrier') return barrier(code, value, context);
    if (value.op === 'yield') return wait(code, word(WAITS.ready));
    return isWarpOp(value) ? warpOp(code, value, context) : value;
  });
  removeUnused(graph);
}
