import { badInput } from '../profile/errors';
import type { Dim3 } from '../profile/launch';
import type { Scalar } from '../profile/block-trace';
import { constantValues, evaluateConstant, type Specialised } from './constants';
import { typeOfVariable } from './infer';
import { parse } from './parser/module';
import {
  attributeOf,
  declarationOf,
  nodesReachedFrom,
  unaliased,
  usedBy,
  type FunctionDeclaration,
  type Module,
  type Variable,
} from './syntax';
import { failureAt, lineFinder } from './text';
import { textureTypeOf, type TextureType } from './textures';
import { firstScalar, isData, resolveType, runtimeArrayOf, type DataType } from './types';

/** A compute entry point. */
export interface EntryPoint {
  name: string;
  /** The line of its `fn`'s first attribute. */
  line: number;
  /** The names of the buffers and overrides that it uses, directly or through other functions. */
  bindings: string[];
  overrides: string[];
  textures: Texture[];
  /** Whatever else it needs bound, which Gridfold cannot supply. */
  unsupported: Resource[];
  /** True where no override can change the workgroup size. */
  literalSize: boolean;
  /** The override that is its thread count, as in `@workgroup_size(WG)` or `@workgroup_size(WG, 1, 1)`. */
  sizeOverride?: string;
}

export interface Resource {
  name: string;
  line: number;
  group: number;
  binding: number;
  /** The type as it is written. */
  typeText: string;
}

/** A storage or uniform buffer. */
export interface Binding extends Resource {
  space: 'storage' | 'uniform';
  writable: boolean;
  type: DataType;
  /** The least that can be bound: with one element, where its length is set at run time. */
  minBytes: number;
}

/** A texture or a sampler. */
export interface Texture extends Resource {
  texture: TextureType;
}

export interface Override {
  name: string;
  line: number;
  /** Where it has an `@id`, a pipeline knows it by that alone. */
  id?: number;
  scalar: Scalar;
  /** True where it has no initializer. */
  required: boolean;
  /** Its value when no override is set. */
  default?: number;
}

export interface Shader {
  module: Module;
  entries: EntryPoint[];
  bindings: Binding[];
  overrides: Override[];
}

type Overrides = Specialised['overrides'];

export function variablesOf(module: Module): Variable[] {
  return [...module.declarations.values()].filter((declaration) => declaration.kind === 'variable');
}

export function numberAttribute(module: Module, variable: Variable, name: string): number | undefined {
  const argument = attributeOf(variable, name)?.args[0];
  return argument && evaluateConstant({ module, overrides: {} }, argument);
}

function reflectResource(module: Module, variable: Variable, line: number): Resource | Binding | Texture {
  const { name, qualifiers, type: written = variable } = variable;
  const resource = {
    name,
    line,
    group: numberAttribute(module, variable, 'group') ?? 0,
    binding: numberAttribute(module, variable, 'binding') ?? 0,
    typeText: module.code.slice(written.start, written.end),
  };
  const texture = variable.type?.kind === 'name' && textureTypeOf(unaliased(module, variable.type));
  if (texture) return { ...resource, texture };
  const [space, access] = qualifiers;
  if (space !== 'storage' && space !== 'uniform') return resource;
  const type = variable.type && resolveType({ module, overrides: {} }, variable.type);
  if (!isData(type))
    throw failureAt(module.code, written, `${name} does not have a type that a buffer can hold.`);
  const tail = runtimeArrayOf(type);
  const minBytes = tail ? Math.ceil((tail.offset + tail.array.stride) / type.align) * type.align : type.size;
  return { ...resource, space, writable: access === 'read_write', type, minBytes };
}

function reflectOverride(shader: Specialised, variable: Variable, line: number, value?: number): Override {
  const { module } = shader;
  const type = typeOfVariable(shader, variable);
  return {
    name: variable.name,
    line,
    id: numberAttribute(module, variable, 'id'),
    scalar: isData(type) ? firstScalar(type).scalar : 'f32',
    required: !variable.value,
    default: value,
  };
}

function isBinding(resource: Resource): resource is Binding {
  return 'space' in resource;
}

function isTexture(resource: Resource): resource is Texture {
  return 'texture' in resource;
}

function reflectEntry(
  module: Module,
  entry: FunctionDeclaration,
  line: number,
  resources: Resource[],
): EntryPoint {
  const size = attributeOf(entry, 'workgroup_size')?.args ?? [];
  const used = usedBy(module, [entry, ...entry.attributes.flatMap(({ args }) => args)]);
  const isUsed = ({ name }: { name: string }): boolean => used.has(module.declarations.get(name)!);
  const overrides = variablesOf(module).filter(({ keyword }) => keyword === 'override');
  const usedBySize = usedBy(module, size);
  const [only, ...others] = size.filter((each) => each.kind !== 'literal' || parseInt(each.text) !== 1);
  const sizeName = only?.kind === 'name' && others.length === 0 ? only.name : undefined;
  return {
    name: entry.name,
    line,
    bindings: resources.filter((each) => isUsed(each) && isBinding(each)).map(({ name }) => name),
    overrides: overrides.filter(isUsed).map(({ name }) => name),
    textures: resources.filter(isUsed).filter(isTexture),
    unsupported: resources.filter((each) => isUsed(each) && !isBinding(each) && !isTexture(each)),
    literalSize: !overrides.some((override) => usedBySize.has(override)),
    sizeOverride: overrides.find(({ name }) => name === sizeName)?.name,
  };
}

/** What a shader needs in order to run. Throws a `Failure` with a diagnostic where it cannot be read. */
export function reflect(code: string): Shader {
  const module = parse(code);
  const lineOf = lineFinder(code);
  const variables = variablesOf(module);
  const unset = { module, overrides: {} };
  const defaultOf = constantValues(unset);
  const resources = variables
    .filter((variable) => attributeOf(variable, 'binding') || variable.qualifiers[0] === 'immediate')
    .map((variable) => reflectResource(module, variable, lineOf(variable.start)));
  return {
    module,
    entries: computeEntries(module).map((entry) =>
      reflectEntry(module, entry, lineOf(entry.start), resources),
    ),
    bindings: resources.filter(isBinding),
    overrides: variables
      .filter(({ keyword }) => keyword === 'override')
      .map((variable) => reflectOverride(unset, variable, lineOf(variable.start), defaultOf(variable.name))),
  };
}

function computeEntries(module: Module): FunctionDeclaration[] {
  return [...module.declarations.values()]
    .filter((declaration) => declaration.kind === 'function')
    .filter((declaration) => attributeOf(declaration, 'compute'));
}

export function findEntry(module: Module, name: string): FunctionDeclaration {
  const entries = computeEntries(module);
  const entry = entries.find((each) => each.name === name);
  if (entry) return entry;
  const others =
    entries.length > 0 ? `It has: ${entries.map((each) => each.name).join(', ')}.` : 'Mark one @compute.';
  throw badInput(`The shader has no compute entry point named ${name}. ${others}`);
}

export function refuseUnsupported({ name, unsupported: [resource] }: EntryPoint): void {
  if (!resource) return;
  throw badInput(
    `Line ${resource.line}: ${name} uses ${resource.name}, a ${resource.typeText}, which Gridfold cannot supply. ` +
      'Put the data in a storage or uniform buffer.',
  );
}

/** An entry point that Gridfold can run. */
export function entryNamed(shader: Shader, name: string): EntryPoint {
  findEntry(shader.module, name);
  const entry = shader.entries.find((each) => each.name === name)!;
  refuseUnsupported(entry);
  return entry;
}

/** Accesses through a view of untyped memory cannot be followed, and leaving them out would hide errors. */
export function refuseBufferViews(module: Module, entry: string): void {
  for (const node of nodesReachedFrom(module, findEntry(module, entry))) {
    if (
      node.kind !== 'call' ||
      !/^buffer(Array)?View$/.test(node.callee.name) ||
      declarationOf(module, node.callee)
    )
      continue;
    throw failureAt(
      module.code,
      node,
      `Gridfold cannot follow accesses through ${node.callee.name}. Declare the memory with its own type.`,
    );
  }
}

export function workgroupSize({ module }: Pick<Shader, 'module'>, entry: string, overrides: Overrides): Dim3 {
  const declaration = findEntry(module, entry);
  const size = attributeOf(declaration, 'workgroup_size');
  if (!size) throw failureAt(module.code, declaration.attributes[0]!, `${entry} needs a @workgroup_size.`);
  const [x = 1, y = 1, z = 1] = size.args.map((argument) =>
    evaluateConstant({ module, overrides }, argument),
  );
  return [x, y, z];
}
