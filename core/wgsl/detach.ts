/**
 * Demotes an entry point to a plain function, so that a generated entry point can run code before and after it.
 * The wrapper passes the builtins as arguments: unlike private variables they stay uniform, and an early return
 * in the original ends only the call.
 */
import type { Dim3 } from '../profile/launch';
import { freePrefix, withoutHiddenNames } from './hidden-names';
import { parse } from './parser/module';
import { findEntry, numberAttribute, variablesOf } from './reflect';
import { attributeOf, declarationOf, unaliased, type Module, type Variable } from './syntax';
import { blank, edited, failureAt, type Span } from './text';

export interface Slot {
  group: number;
  binding: number;
}

export interface DetachedEntry {
  /** The module's text with the entry point's attributes blanked: every offset is where it was. */
  code: string;
  /** No identifier of the source starts with it. */
  prefix: string;
  /** The attributes that the wrapper needs to be launched as the original was, from `@compute` on. */
  attributes: string;
  /** A binding that the source leaves free, in group 0. */
  slot: Slot;
  /** The wrapper's parameter list. */
  parameters: string;
  /** Expressions for use in the wrapper: two `vec3u`, then two `u32`. */
  ids: { workgroup: string; workgroups: string; localIndex: string; threads: string };
  /** The statement that runs the original, with these `vec3u` expressions as workgroup_id and num_workgroups. */
  call(block: string, blocks: string): string;
}

/** The builtins that the wrapper always takes, with their types. */
const WRAPPER_BUILTINS = {
  workgroup_id: 'vec3<u32>',
  num_workgroups: 'vec3<u32>',
  local_invocation_id: 'vec3<u32>',
  local_invocation_index: 'u32',
};
const SUBGROUP_BUILTINS = ['subgroup_invocation_id', 'subgroup_size', 'subgroup_id', 'num_subgroups'];

function freeSlot(module: Module): Slot {
  const taken = new Set(
    variablesOf(module)
      .filter((variable) => numberAttribute(module, variable, 'group') === 0)
      .map((variable) => numberAttribute(module, variable, 'binding')),
  );
  let binding = 0;
  while (taken.has(binding)) binding++;
  return { group: 0, binding };
}

/** An argument for `parameter`, which is a builtin or a struct of builtins. */
function argumentFor(
  module: Module,
  parameter: Variable,
  builtin: (name: string) => string | undefined,
): string {
  const named = attributeOf(parameter, 'builtin')?.args[0];
  if (named?.kind === 'name') {
    const value = builtin(named.name);
    if (value) return value;
    throw failureAt(
      module.code,
      named,
      `Gridfold cannot instrument a kernel that takes @builtin(${named.name}).`,
    );
  }
  const written = parameter.type;
  const type = written?.kind === 'name' ? declarationOf(module, unaliased(module, written)) : undefined;
  if (type?.kind !== 'struct') throw failureAt(module.code, parameter, `${parameter.name} is not a builtin.`);
  return `${type.name}(${type.members.map((member) => argumentFor(module, member, builtin)).join(', ')})`;
}

function flatten(id: string, size: string): string {
  return `((${id}).x + (${size}).x * ((${id}).y + (${size}).y * (${id}).z))`;
}

/** The shader must be one that compiles. A module must have been through `withoutHiddenNames`. */
export function detachEntry(source: string | Module, entry: string): DetachedEntry {
  const module = typeof source === 'string' ? withoutHiddenNames(parse(source)).module : source;
  const { code } = module;
  const declaration = findEntry(module, entry);
  const prefix = freePrefix(code);
  const textOf = ({ start, end }: Span): string => code.slice(start, end);
  const sizes = attributeOf(declaration, 'workgroup_size')?.args.map(textOf) ?? [];
  const dimensions = [0, 1, 2].map((axis) => `u32(${sizes[axis] ?? 1})`);

  const taken = new Map(Object.entries(WRAPPER_BUILTINS));
  const call = (block: string, blocks: string): string => {
    const size = `vec3<u32>(${dimensions.join(', ')})`;
    const globalId = `(${block}) * ${size} + ${prefix}local_invocation_id`;
    const rebuilt: Record<string, string> = {
      workgroup_id: block,
      num_workgroups: blocks,
      global_invocation_id: globalId,
      workgroup_index: flatten(block, blocks),
      global_invocation_index: flatten(globalId, `(${blocks}) * ${size}`),
    };
    const builtin = (name: string): string | undefined => {
      if (SUBGROUP_BUILTINS.includes(name)) taken.set(name, 'u32');
      return rebuilt[name] ?? (taken.has(name) ? prefix + name : undefined);
    };
    return `${entry}(${declaration.parameters.map((each) => argumentFor(module, each, builtin)).join(', ')});`;
  };
  // A first call finds the builtins that the original needs, and fails now if one is unknown.
  call('block', 'blocks');

  const attributes = [
    ...declaration.attributes.filter(({ name }) => name !== 'diagnostic'),
    ...declaration.parameters.flatMap((parameter) => parameter.attributes),
  ];
  return {
    // The last line may be a comment, which would swallow what is appended.
    code: `${edited(
      code,
      attributes.map((attribute) => blank(code, attribute)),
    )}\n`,
    prefix,
    attributes: attributes
      .filter(({ name }) => ['compute', 'workgroup_size', 'subgroup_size'].includes(name))
      .map(textOf)
      .join(' '),
    slot: freeSlot(module),
    parameters: [...taken].map(([name, type]) => `@builtin(${name}) ${prefix}${name}: ${type}`).join(', '),
    ids: {
      workgroup: `${prefix}workgroup_id`,
      workgroups: `${prefix}num_workgroups`,
      localIndex: `${prefix}local_invocation_index`,
      threads: `(${dimensions.join(' * ')})`,
    },
    call,
  };
}

export interface WrappedKernel {
  code: string;
  entry: string;
  slot: Slot;
}

/** Runs the original as the block with this flat id. */
export function callAs(kernel: DetachedEntry, block: string, [x, y, z]: Dim3): string {
  const id =
    y * z === 1 ? `${block}, 0u, 0u` : `${block} % ${x}u, ${block} / ${x}u % ${y}u, ${block} / ${x * y}u`;
  return kernel.call(`vec3<u32>(${id})`, `vec3<u32>(${x}u, ${y}u, ${z}u)`);
}

export function flatWorkgroup({ ids: { workgroup: id, workgroups: count } }: DetachedEntry): string {
  return `${id}.x + ${count}.x * (${id}.y + ${count}.y * ${id}.z)`;
}

/** The source with a new entry point, whose statements are `body`. */
export function wrap(kernel: DetachedEntry, declarations: string, body: string): WrappedKernel {
  const entry = `${kernel.prefix}main`;
  const wrapper = `${kernel.attributes}\nfn ${entry}(${kernel.parameters}) {${body}\n}`;
  return { code: `${kernel.code}${declarations}\n${wrapper}\n`, entry, slot: kernel.slot };
}
