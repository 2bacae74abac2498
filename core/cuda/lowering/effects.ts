/** Rewrites a kernel's accesses, fences, prints and probes as WGSL. Where threads wait is left to `waits.ts`. */
import { OUTPUT_WORDS, RECORD_HEADER, RESERVED } from '../abi';
import { AccessLowering, type AccessContext } from './accesses';
import { rewrite, type CodeBuilder } from './builder';
import {
  builtin,
  isWarpOp,
  orderOf,
  valuesOf,
  word,
  type SsaBlock,
  type SsaGraph,
  type SsaValue,
} from './graph';
import { ordersMemory } from './lockstep';
import { isAccess } from './pointers';

export const CLOCK_FUNCTION = 'device_clock';

const RESERVE_OUTPUT = `// The place of a new record of output. One that does not fit goes to the words at null, which nothing reads.
fn reserve_output(length: u32) -> u32 {
  if atomicLoad(&heap[${RESERVED.outputLength / 4}]) > ${OUTPUT_WORDS}u { return 0u; }
  let at = atomicAdd(&heap[${RESERVED.outputLength / 4}], length);
  if at < ${OUTPUT_WORDS}u { atomicStore(&heap[${RESERVED.output / 4}u + at], length); }
  return select(0u, ${RESERVED.output / 4}u + at, at + length <= ${OUTPUT_WORDS}u);
}`;

export class EffectLowering {
  private readonly accesses: AccessLowering;
  /** The barriers that stand between a write to the heap and another access of it. */
  readonly heapBarriers: Set<SsaValue>;
  /** Prints and warp operations in the order of the source. */
  readonly ranks: Map<SsaValue, number>;
  private readonly spins: boolean;

  constructor(
    private readonly graph: SsaGraph,
    private readonly context: AccessContext,
  ) {
    const { memory } = context;
    const values = valuesOf(graph);
    const has = (...ops: string[]): boolean => values.some(({ op }) => ops.includes(op));
    this.accesses = new AccessLowering(graph, context);
    this.spins = has('yield');
    memory.fenced = this.spins || values.some(({ scope }) => scope === 'device');
    if (has('fence', 'yield', 'print', 'fault', 'clock')) memory.atomic.add('heap');
    if (has('fence')) memory.atomic.add('shared');
    this.heapBarriers = this.waitsBetweenHeapAccesses();
    if (values.some(ordersMemory)) memory.atomic.add('shared');
    if ([...this.heapBarriers].some(ordersMemory)) memory.atomic.add('heap');
    memory.inQuads = this.accesses.movesQuads && !memory.atomic.has('heap');
    const ranked = values
      .filter((value) => value.op === 'print' || isWarpOp(value))
      .sort((a, b) => orderOf(a) - orderOf(b));
    this.ranks = new Map(ranked.map((value, rank) => [value, rank]));
  }

  private waitsBetweenHeapAccesses(): Set<SsaValue> {
    const touches = (value: SsaValue): boolean => this.accesses.spacesOf(value).includes('heap');
    const beforeAccess = new Set(
      this.graph.filter(({ code }) => code.some(touches)).flatMap((block) => block.predecessors),
    );
    for (const block of beforeAccess) for (const from of block.predecessors) beforeAccess.add(from);
    const waits = new Set<SsaValue>();
    // These begin with a write that no barrier has followed yet.
    const afterWrite = new Set<SsaBlock>();
    const scan = (block: SsaBlock, written: boolean): void => {
      const end = beforeAccess.has(block) ? Infinity : block.code.findLastIndex(touches);
      block.code.forEach((value, index) => {
        if (written && index < end && (value.op === 'barrier' || value.op === 'sync')) waits.add(value);
        written = value.op !== 'barrier' && (written || (value.op !== 'load' && touches(value)));
      });
      if (written) for (const to of block.successors) afterWrite.add(to);
    };
    for (const block of this.graph) scan(block, false);
    for (const block of afterWrite) scan(block, true);
    return waits;
  }

  run(): void {
    rewrite(this.graph, (code, value) => this.lower(code, value));
    for (const arg of valuesOf(this.graph).flatMap(({ args }) => args))
      if (arg.op === 'address') Object.assign(arg, word(arg.region!.address!));
  }

  private lower(code: CodeBuilder, value: SsaValue): SsaValue | undefined {
    const { memory } = this.context;
    // A lock is often released with no fence, and NVIDIA's memory forgives that.
    if (this.spins && (value.op === 'atomic' || (value.op === 'store' && value.volatile)))
      code.effect(memory.fence(), 'void');
    if (isAccess(value)) return this.accesses.lower(code, value);
    switch (value.op) {
      case 'probe':
        return value.site!.replaceable ? undefined : void this.accesses.probe(code, value.site, value.args);
      case 'fence':
        if (value.scope === 'device') code.effect(memory.fence(), 'void');
        return void this.context.sites.call(code, value.site);
      case 'clock':
        memory.declare(
          `fn ${CLOCK_FUNCTION}() -> u32 {\n  return atomicAdd(&heap[${RESERVED.clock / 4}], 1u);\n}`,
        );
        return code.effect(CLOCK_FUNCTION, 'i32');
      case 'fault':
        return void code.effect(`atomicStore(&heap[${RESERVED.fault / 4}], $0)`, 'void', ...value.args);
      case 'print':
        return this.print(code, value);
      default:
        return value;
    }
  }

  private print(code: CodeBuilder, value: SsaValue): undefined {
    const [format, barriers, ...values] = value.args as [SsaValue, SsaValue, ...SsaValue[]];
    const header: Record<(typeof RECORD_HEADER)[number], SsaValue> = {
      length: word(RECORD_HEADER.length + 2 * values.length),
      format,
      wide: word(values.reduce((bits, { type }, i) => bits | (Number(type === 'i64') << i), 0)),
      block: builtin('block'),
      thread: builtin('thread'),
      barriers,
      site: word(this.ranks.get(value)!),
    };
    const at = code.effect(this.context.memory.declare(RESERVE_OUTPUT), 'i32', header.length);
    const words = [
      ...RECORD_HEADER.map((name) => header[name]),
      ...values.flatMap((each) => code.split(code.convert(each, 'i64'), 4)),
    ];
    words.forEach(
      (each, i) =>
        i > 0 && code.effect('atomicStore(&heap[$0], $1)', 'void', code.binary('add', at, i), each),
    );
  }
}
