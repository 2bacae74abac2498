/**
 * Adds stamped copies of kernels to the PTX that nvcc made, and leaves the kernels themselves as they are.
 * https://docs.nvidia.com/cuda/parallel-thread-execution/
 *
 * A kernel K gains two, which write to the array that the constant `gridfold_stamps` points at:
 *
 * - `K_gridfold_bars` has 16 bytes for each block: 48 bits of `%globaltimer` as thread 0 starts, 16 of `%smid`, and 64 of
 *   `%globaltimer` as its warps leave. They all store to one place, and the last to leave is the last to store.
 * - `K_gridfold_stages` has 64 pairs of words for each block that it samples. The first is `%clock` at the block's start and
 *   end. Thread 0 adds one after each barrier: `%clock`, and the barrier's index under the count of barriers so far. The last
 *   pair is written over and over, so a long loop needs no more room.
 *
 * They are apart so that the barriers' stamps do not lengthen the bars.
 */
import { volume, type Dim3 } from '../profile/launch';
import type { SourcePlace } from '../profile/source';

export const BAR_BYTES = 16;
export const MOST_BLOCKS = 2 ** 22;
export const STAGE_SLOTS = 64;
export const MOST_SPLIT_BLOCKS = 4096;
export const STAGES_BYTES = MOST_SPLIT_BLOCKS * STAGE_SLOTS * 8;
export const MOST_BARRIERS = 4096;

export interface KernelToStamp {
  symbol: string;
  /** The largest launch that the copies must serve. */
  blocks: Dim3;
  threads: Dim3;
  registers: number;
}

/** Where each of a kernel's barriers is in the user's files, by its index. A library's own may have no such place. */
export type BarrierPlaces = (SourcePlace | undefined)[];

/** Every block whose id is a multiple of this is split. It is odd, so as not to pick one column of a grid. */
export function splitStride(blocks: number): number {
  return Math.ceil(blocks / MOST_SPLIT_BLOCKS) | 1;
}

const LEAVING = /^(\s*(?:@!?%?\w+\s+)?)(?:ret|exit)(?:\.uni)?\s*;/;
/** With no count of threads, a barrier is the whole block's. */
const BARRIER =
  /^\s*(?:bar|barrier)(?:\.cta)?\.(?:sync(?:\.aligned)?\s+\w+|red\.[\w.]+\s+[^,]+,\s*\w+,[^,]+)\s*;/;
const LOCATION = /^\s*\.loc\s+(\d+ \d+ \d+)(?:.*inlined_at (\d+ \d+ \d+))?/;

/** Sets `%gf_block` to the block's flat id. */
function flatBlock([, y, z]: Dim3): string {
  const fold = (axis: string): string =>
    `mov.u32 %gf_a, %nctaid.${axis}; mov.u32 %gf_b, %ctaid.${axis}; mad.lo.u32 %gf_block, %gf_block, %gf_a, %gf_b;`;
  if (z > 1) return `mov.u32 %gf_block, %ctaid.z; ${fold('y')} ${fold('x')}`;
  return y > 1 ? `mov.u32 %gf_block, %ctaid.y; ${fold('x')}` : 'mov.u32 %gf_block, %ctaid.x;';
}

/** Sets `%gf_first` in thread 0. */
function firstThread([, y, z]: Dim3): string {
  const other = (axis: string): string => `mov.u32 %gf_b, %tid.${axis}; or.b32 %gf_a, %gf_a, %gf_b;`;
  return `mov.u32 %gf_a, %tid.x; ${y > 1 ? other('y') : ''} ${z > 1 ? other('z') : ''} setp.eq.u32 %gf_first, %gf_a, 0;`;
}

function recordAt(bytes: number): string {
  return `ld.const.u64 %gf_record, [gridfold_stamps]; mad.wide.u32 %gf_record, %gf_block, ${bytes}, %gf_record;`;
}

interface Form {
  start: string;
  afterBarrier?(index: number): string;
  end: string;
}

function barsForm({ blocks, threads }: KernelToStamp): Form {
  const record = `${flatBlock(blocks)} ${recordAt(BAR_BYTES)}`;
  return {
    start: `${firstThread(threads)}
      @!%gf_first bra $gf_started;
      mov.u64 %gf_time, %globaltimer; mov.b64 {%gf_now, %gf_count}, %gf_time;
      mov.u32 %gf_a, %smid; prmt.b32 %gf_count, %gf_count, %gf_a, 0x5410;
      ${record} st.global.v2.u32 [%gf_record], {%gf_now, %gf_count};
      $gf_started:`,
    end: `mov.u64 %gf_time, %globaltimer; ${record} st.global.u64 [%gf_record+8], %gf_time;`,
  };
}

/** The blocks that are not sampled run a second copy of the body, which shares the first one's memory. */
function stagesForm({ blocks, threads }: KernelToStamp, body: string[]): Form {
  const stride = splitStride(volume(blocks));
  const others = body.filter((line) => !/^\t\.(?:shared|local) /.test(line)).join('\n');
  const sampling = `rem.u32 %gf_a, %gf_block, ${stride}; setp.ne.u32 %gf_first, %gf_a, 0;
    @%gf_first bra.uni $gf_others; div.u32 %gf_block, %gf_block, ${stride};`;
  return {
    start: `${flatBlock(blocks)} ${stride > 1 ? sampling : ''}
      mov.u32 %gf_now, %clock; mov.u32 %gf_count, 0; ${recordAt(STAGE_SLOTS * 8)} ${firstThread(threads)}
      @%gf_first st.global.u32 [%gf_record], %gf_now;`,
    // A warp runs on past a barrier until it touches memory, so the counter is read only after a store.
    afterBarrier: (
      index,
    ) => `add.u32 %gf_count, %gf_count, 1; mad.lo.u32 %gf_b, %gf_count, ${MOST_BARRIERS}, ${index};
      min.u32 %gf_a, %gf_count, ${STAGE_SLOTS - 1}; mad.wide.u32 %gf_time, %gf_a, 8, %gf_record;
      @%gf_first st.volatile.global.u32 [%gf_time+4], %gf_b;
      mov.u32 %gf_now, %clock; @%gf_first st.volatile.global.u32 [%gf_time], %gf_now;`,
    end: `mov.u32 %gf_now, %clock; st.global.u32 [%gf_record+4], %gf_now;
      ${stride > 1 ? `ret; $gf_others: {\n${others}\n}` : ''}`,
  };
}

/** `head` is an entry up to its opening brace, and `body` the lines within. */
function copyOf(kernel: KernelToStamp, name: string, form: Form, head: string, body: string[]): string {
  let barriers = 0;
  const lines = body.map((line) =>
    form.afterBarrier && BARRIER.test(line)
      ? line.replace(BARRIER, (barrier) => `${barrier}\n${form.afterBarrier!(barriers++)}`)
      : line.replace(LEAVING, '$1bra $$gf_end;'),
  );
  // Registers are given out in eights, and 32 never limit a block. More than the kernel's own could lower its occupancy.
  const registers = Math.min(255, Math.max(32, Math.ceil(kernel.registers / 8) * 8));
  return `${head.replace(kernel.symbol, () => `${kernel.symbol}_gridfold_${name}`).replace(/^\.maxnreg.*/m, '')}
    .maxnreg ${registers}
    {
      .reg .pred %gf_first;
      .reg .b32 %gf_a, %gf_b, %gf_block, %gf_now, %gf_count;
      .reg .b64 %gf_record, %gf_time;
      ${form.start}
${lines.join('\n')}
      $gf_end: ${form.end}
      ret;
    }\n`;
}

/** A barrier that was inlined from a library, as cooperative groups' is, lies at the user's line that called it. */
function barrierPlaces(body: string[], files: Map<string, string | undefined>): BarrierPlaces {
  const known = new Map<string, SourcePlace | undefined>();
  const placeOf = (location: string): SourcePlace | undefined => {
    const [file, line] = location.split(' ') as [string, string];
    const source = files.get(file);
    return source !== undefined && line !== '0' ? { source, line: Number(line) } : undefined;
  };
  let place: SourcePlace | undefined;
  return body.flatMap((line) => {
    const [, own, caller] = LOCATION.exec(line) ?? [];
    if (own)
      known.set(own, (place = placeOf(own) ?? (caller ? (known.get(caller) ?? placeOf(caller)) : undefined)));
    return BARRIER.test(line) ? [place] : [];
  });
}

export interface StampedPtx {
  ptx: string;
  /** By symbol, for the kernels that this PTX defines. */
  barriers: Map<string, BarrierPlaces>;
}

/** `usersName` gives the name of the user's file at a path, and nothing for a library's. */
export function stampPtx(
  ptx: string,
  kernels: KernelToStamp[],
  usersName: (path: string) => string | undefined,
): StampedPtx {
  const files = new Map(
    [...ptx.matchAll(/^\s*\.file\s+(\d+)\s+"(.*)"/gm)].map(([, id, path]) => [id!, usersName(path!)]),
  );
  const barriers = new Map<string, BarrierPlaces>();
  const lines = ptx.split('\n');
  const output: string[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at]!;
    output.push(line);
    if (line.startsWith('.address_size')) output.push('.weak .const .align 8 .u64 gridfold_stamps;');
    const symbol = /^(?:\.\w+ )*\.entry ([\w$]+)/.exec(line)?.[1];
    const kernel = symbol && kernels.find((each) => each.symbol === symbol);
    if (!kernel) continue;
    let open = at;
    while (!/^[{;]/.test(lines[open]!)) open++;
    // It is only declared here.
    if (lines[open] !== '{') continue;
    const close = closingLine(lines, open);
    const [head, body] = [lines.slice(at, open).join('\n'), lines.slice(open + 1, close)];
    const places = barrierPlaces(body, files);
    barriers.set(kernel.symbol, places);
    output.push(
      lines.slice(at + 1, close + 1).join('\n'),
      copyOf(kernel, 'bars', barsForm(kernel), head, body),
    );
    if (places.length > 0 && places.length <= MOST_BARRIERS)
      output.push(copyOf(kernel, 'stages', stagesForm(kernel, body), head, body));
    at = close;
  }
  return { ptx: output.join('\n'), barriers };
}

/** Inline assembly and calls have braces of their own. */
function closingLine(lines: string[], open: number): number {
  for (let [at, depth] = [open, 0]; ; at++) {
    for (const character of lines[at]!.split('//')[0]!)
      depth += Number(character === '{') - Number(character === '}');
    if (depth === 0) return at;
  }
}
