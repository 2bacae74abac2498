/** Writes the WGSL module around a thread's statements: its bindings, its entry point, and the library that it uses. */
import { badInput } from '../../profile/errors';
import { NOT_HEAP, NOT_SHARED } from '../../program/probes';
import { ARGUMENTS_BINDING, RESERVED, SHARED_BASE, type DeviceKernel } from '../abi';
import { roundUp } from '../ir/syntax';
import { libraryFor } from '../library';
import { FunctionWriter, type EmittedLine } from './emit';
import { filled, hex, POINTS_INTO, type KernelMemory } from './memory';
import {
  directEntry,
  resumableEntry,
  roundBytes,
  threadHeader,
  type BlockPlan,
  type RoundPlan,
} from './scheduler';
import type { StructuredStatement } from './structure';

export interface ModuleParts {
  kernel: DeviceKernel;
  plan: BlockPlan;
  memory: KernelMemory;
  /** Only the resumable form has them. */
  rounds?: Omit<RoundPlan, 'reusesShared' | 'saved'>;
  epilogue?: string;
  /** Its floats are watched for subnormals. */
  watched: boolean;
  /** The bytes of shared memory that the device gives a block. */
  sharedLimit: number;
}

export interface WrittenModule {
  code: string;
  lines: EmittedLine[];
  /** The user's name for each generated one. */
  names: Record<string, string>;
}

/** What the probed form defines for the probes. */
function probeHelpers(memory: KernelMemory): string {
  const { shared, local } = POINTS_INTO;
  return `fn shared_offset(pointer: u32) -> u32 { return select(${hex(NOT_SHARED)}, pointer - ${hex(SHARED_BASE)}, ${shared}); }
fn heap_address(pointer: u32) -> u32 { return select(pointer, ${hex(NOT_HEAP)}, (${shared}) || (${local})); }
fn probe_sharedWord(index: u32) -> u32 { return ${memory.words.shared ? filled(memory.load('shared'), 'index') : '0u'}; }`;
}

function plainLines(text: string): EmittedLine[] {
  return text.split('\n').map((line) => ({ text: line }));
}

/** Refuses a kernel whose shared memory does not fit. Tells whether its rounds must borrow from that memory. */
function fitShared({ kernel, plan, memory, rounds, sharedLimit }: ModuleParts): boolean {
  const own = roundUp(memory.sharedBytes, 16);
  const reusesShared = !rounds?.warps && own + memory.scratchBytes === sharedLimit;
  const extra = memory.scratchBytes + (rounds && !reusesShared ? roundBytes(plan, rounds) : 0);
  if (own + extra <= sharedLimit) return reusesShared;
  throw badInput(
    `${kernel.name} needs ${memory.sharedBytes} bytes of shared memory${extra ? `, and Gridfold ${extra} more to run it here` : ''}. ` +
      `This device gives a block ${sharedLimit}. Use less, or choose another device.`,
  );
}

export function writeModule(statements: StructuredStatement[], parts: ModuleParts): WrittenModule {
  const { kernel, memory, rounds, epilogue, watched } = parts;
  const report = `if flushed { ${filled(memory.store('heap'), `${RESERVED.flushed / 4}u`, '1u')}; }`;
  const plan = { ...parts.plan, last: watched ? report : undefined };
  const reusesShared = fitShared(parts);
  const writer = new FunctionWriter(statements);
  const body = [...plainLines(threadHeader(plan)), ...writer.lines];
  const entry = [
    rounds
      ? resumableEntry(plan, { ...rounds, reusesShared, saved: [...writer.saved] }, memory)
      : directEntry(plan),
    ...(plan.probed ? [probeHelpers(memory)] : []),
    ...(epilogue ? [`\n${epilogue}`] : []),
  ].join('\n');
  const code = `${textOf(body)}\n${entry}`;
  const declarations = memory.declarations(code);
  const words = new Set(`${code}\n${declarations}`.match(/\w+/g));
  const subgroups = [...words].some((word) => /^subgroup[A-Z][A-Za-z]+$/.test(word));
  const before = [
    `// ${kernel.name}, lowered from CUDA. A pointer is a u32, and 64 bits are a vec2u.`,
    ...(subgroups ? ['enable subgroups;', 'diagnostic(off, subgroup_uniformity);'] : []),
    `\n@group(0) @binding(${ARGUMENTS_BINDING}) var<uniform> args: array<vec4u, ${kernel.argumentBytes / 16}>;`,
    `${declarations}\n`,
  ];
  const after = ['}\n', `${entry}\n`, libraryFor(words)];
  const lines = [...plainLines(before.join('\n')), ...body, ...plainLines(after.join('\n'))];
  return { code: textOf(lines), lines, names: writer.userNames };
}

function textOf(lines: EmittedLine[]): string {
  return lines.map(({ text }) => text).join('\n');
}
