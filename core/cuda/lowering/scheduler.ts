/**
 * The entry point, which calls `run_thread` for each of a block's threads. An invocation carries several, in turns,
 * where the block has more than a workgroup may.
 *
 * In the resumable form `run_thread` returns wherever a thread must wait, and goes on from there when it is called
 * again. The entry point runs rounds: every thread that is ready runs, and then the block either passes its barrier, if
 * no thread can do anything else, or each warp carries out one warp operation. All real barriers are in that loop, so
 * they are uniform whatever the kernel does.
 */
import { WARP_SIZE } from '../abi';
import { filled, type KernelMemory } from './memory';

/**
 * What a thread waits for. Above `ended` it is a warp operation, and the highest in a warp goes first: an unmasked one
 * counts down from `unmasked` in the order of the source, and a masked one from `masked` by the lanes of its mask. So
 * lanes that are behind catch up, and a part of a warp goes before the whole, which is waiting for it.
 */
export const WAITS = { ready: 0, barrier: 1, ended: 2, masked: 64, unmasked: 1 << 24 } as const;

export const STATE = 'threads[turn]';
export const FLAT_BLOCK = 'block.x + blocks.x * (block.y + blocks.y * block.z)';

export interface BlockPlan {
  threads: number;
  invocations: number;
  threadsPerInvocation: number;
  probed: boolean;
  /** A statement that ends the entry point. */
  last?: string;
}

export interface RoundPlan {
  /** The kernel has warp operations, and among them shuffles. */
  warps: boolean;
  shuffles: boolean;
  passesThroughHeap: boolean;
  /** Shared memory is full, so the rounds borrow two of its words while no thread runs. */
  reusesShared: boolean;
  /** The members that hold a thread's values while it waits. */
  saved: string[];
}

/** WebGPU counts each workgroup variable in whole multiples of 16 bytes. */
export function roundBytes(
  { threads }: BlockPlan,
  { warps, shuffles }: Pick<RoundPlan, 'warps' | 'shuffles'>,
): number {
  const count = Math.ceil(threads / WARP_SIZE);
  return 16 + (warps ? 32 * count : 0) + (shuffles ? 4 * WARP_SIZE * count : 0);
}

/** The opening of `run_thread`. It spells out the id's range, so that compilers drop the bounds checks that cannot fail. */
export function threadHeader({ threads }: BlockPlan): string {
  const mask = 2 ** Math.ceil(Math.log2(threads)) - 1;
  return `fn run_thread(block: vec3u, blocks: vec3u, id: u32) {\n  let thread = min(id & ${mask}u, ${threads - 1}u);`;
}

function indented(lines: (string | false)[]): string {
  return lines
    .filter((line) => line !== false)
    .join('\n')
    .replace(/^/gm, '  ');
}

function block(header: string, ...lines: (string | false)[]): string {
  return `${header} {\n${indented(lines)}\n}`;
}

function eachThread(
  { threads, invocations, threadsPerInvocation }: BlockPlan,
  ...lines: (string | false)[]
): string {
  if (threadsPerInvocation === 1) return lines.filter(Boolean).join('\n');
  return block(
    `for (var next = 0u; next < ${threadsPerInvocation}u; next++)`,
    'turn = next;',
    `let thread = turn * ${invocations}u + invocation;`,
    threads === invocations * threadsPerInvocation
      ? lines.filter(Boolean).join('\n')
      : block(`if thread < ${threads}u`, ...lines),
  );
}

function entryPoint(plan: BlockPlan, body: string): string {
  const { invocations, threadsPerInvocation, probed } = plan;
  const parameters = [
    '@builtin(workgroup_id) block: vec3u,',
    '@builtin(num_workgroups) blocks: vec3u,',
    '@builtin(local_invocation_index) invocation: u32,',
  ];
  const entry = block(
    `@compute @workgroup_size(${invocations})\nfn main(\n${indented(parameters)}\n)`,
    '// A binding counts as the kernel’s only where it is used.\n_ = &heap;\n_ = &args;',
    threadsPerInvocation === 1 && 'let thread = invocation;',
    probed && `probe_start(${FLAT_BLOCK}, invocation);`,
    body,
    probed && 'probe_end();',
    plan.last ?? false,
  );
  return `${threadsPerInvocation === 1 ? 'const turn = 0u;' : 'var<private> turn: u32;'}\n\n${entry}`;
}

const RUN = 'run_thread(block, blocks, thread);';

export function directEntry(plan: BlockPlan): string {
  const { probed } = plan;
  return entryPoint(
    plan,
    eachThread(plan, probed && 'probe_thread(thread, turn);', RUN, probed && 'probe_exit();'),
  );
}

/** Two sets of words serve alternate operations, so that one can be cleared while the other is in use. */
function warpDeclarations({ threads }: BlockPlan, { shuffles }: RoundPlan): string {
  const count = Math.ceil(threads / WARP_SIZE);
  const warp = 'warps[side][thread / 32u]';
  return [
    'struct Warp { first: atomic<u32>, spinning: atomic<u32>, lanes: atomic<u32>, votes: atomic<u32> }',
    `var<workgroup> warps: array<array<Warp, ${count}>, 2>;`,
    shuffles && `var<workgroup> offered: array<u32, ${count * WARP_SIZE}>;`,
    'var<private> side: u32;',
    `fn warp_lanes(thread: u32) -> u32 { return atomicLoad(&${warp}.lanes); }`,
    `fn warp_votes(thread: u32) -> u32 { return atomicLoad(&${warp}.votes); }`,
    shuffles &&
      `fn shuffled(thread: u32) -> u32 { return ${STATE}.value * ((warp_lanes(thread) >> ${STATE}.lane) & 1u); }`,
  ]
    .filter(Boolean)
    .join('\n');
}

function offer({ shuffles }: RoundPlan): string {
  const warp = 'warps[side ^ 1u][thread / 32u]';
  return [
    block(
      `if wait > ${WAITS.ended}u`,
      `atomicMax(&${warp}.first, wait);`,
      shuffles && `offered[thread] = ${STATE}.value;`,
    ),
    block(`if wait == ${WAITS.ready}u`, `atomicOr(&${warp}.spinning, 1u << thread);`),
  ].join('\n');
}

function exchange(plan: BlockPlan, { shuffles }: RoundPlan): string {
  const warp = 'warps[side][thread / 32u]';
  const isFirst = `${STATE}.wait > ${WAITS.ended}u && ${STATE}.wait == atomicLoad(&${warp}.first)`;
  const cleared = ['first', 'spinning', 'lanes', 'votes'].map(
    (name) => `atomicStore(&warps[side ^ 1u][thread / 32u].${name}, 0u);`,
  );
  const release = block(
    `if ${isFirst} && (${STATE}.mask & atomicLoad(&${warp}.spinning)) == 0u`,
    `${STATE}.wait = ${WAITS.ready}u;`,
    `atomicOr(&${warp}.lanes, 1u << thread);`,
    `atomicOr(&${warp}.votes, (${STATE}.value & 1u) << thread);`,
    shuffles && `${STATE}.value = offered[(thread & ~31u) | (${STATE}.lane & 31u)];`,
  );
  return [
    'side ^= 1u;',
    eachThread(plan, release, block('if thread % 32u == 0u', ...cleared)),
    'workgroupBarrier();',
  ].join('\n');
}

/** Gives every invocation `seen`: the last rounds in which any thread was alive, and in which any was busy. */
function agree(memory: KernelMemory, { reusesShared }: RoundPlan): string {
  if (!reusesShared)
    return 'if alive { rounds.alive = round; }\nif busy { rounds.busy = round; }\nlet seen = workgroupUniformLoad(&rounds);';
  const both = (each: (index: string, i: number) => string): string[] => ['0', '1'].map(each);
  const store = (index: string, value: string): string => `${filled(memory.store('shared'), index, value)};`;
  return [
    'workgroupBarrier();',
    'var kept: vec2u;',
    block(
      'if invocation == 0u',
      ...both((i) => `kept[${i}] = ${filled(memory.load('shared'), i)};\n${store(i, '0u')}`),
    ),
    'workgroupBarrier();',
    ...both((index, i) => `if ${i ? 'busy' : 'alive'} { ${store(index, 'round')} }`),
    `let seen = Rounds(${both((i) => `workgroupUniformLoad(&${memory.cell('shared', i)})`).join(', ')});`,
    block('if invocation == 0u', ...both((i) => store(i, `kept[${i}]`))),
    'workgroupBarrier();',
  ].join('\n');
}

export function resumableEntry(plan: BlockPlan, rounds: RoundPlan, memory: KernelMemory): string {
  const { probed } = plan;
  const { warps, saved } = rounds;
  const members = [
    'next: u32',
    'wait: u32',
    ...(warps ? ['mask: u32', 'value: u32', 'lane: u32'] : []),
    ...saved,
  ];
  const run = block(
    `if ${STATE}.wait == ${WAITS.ready}u`,
    `${STATE}.wait = ${WAITS.ended}u;`,
    probed && 'probe_thread(thread, turn);',
    RUN,
    probed && `if ${STATE}.wait == ${WAITS.ended}u { probe_exit(); }`,
  );
  const pass = block(
    'if seen.busy != round',
    probed && 'probe_barrier(true, true);',
    eachThread(plan, `if ${STATE}.wait == ${WAITS.barrier}u { ${STATE}.wait = ${WAITS.ready}u; }`),
  );
  const loop = block(
    'for (var round = 1u; ; round++)',
    'var alive = false;\nvar busy = false;',
    eachThread(
      plan,
      run,
      `let wait = ${STATE}.wait;`,
      `alive |= wait != ${WAITS.ended}u;`,
      `busy |= wait != ${WAITS.ended}u && wait != ${WAITS.barrier}u;`,
      warps && offer(rounds),
    ),
    (rounds.passesThroughHeap || probed) && 'storageBarrier();',
    agree(memory, rounds),
    'if seen.alive != round { break; }',
    warps ? `${pass} ${block('else', exchange(plan, rounds))}` : pass,
  );
  return [
    block('struct Thread', ...members.map((member) => `${member},`)),
    `var<private> threads: array<Thread, ${plan.threadsPerInvocation}>;`,
    'struct Rounds { alive: u32, busy: u32 }',
    !rounds.reusesShared && 'var<workgroup> rounds: Rounds;',
    warps && warpDeclarations(plan, rounds),
    entryPoint(plan, loop),
  ]
    .filter(Boolean)
    .join('\n');
}
