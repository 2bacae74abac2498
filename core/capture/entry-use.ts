/** Which of its bindings an entry point uses, and which of those it can change. */
import { findEntry, reflect } from '../wgsl/reflect';
import { nodesReachedFrom, rootOf, type Module, type Node } from '../wgsl/syntax';

export interface UsedBinding {
  name: string;
  group: number;
  binding: number;
  written: boolean;
}

export interface EntryUse {
  entry: string;
  bindings: UsedBinding[];
  /** By their WGSL names. */
  overrides: Record<string, number>;
}

/** These take a pointer, and change nothing through it. */
const READERS = ['arrayLength', 'atomicLoad'];

/**
 * The module's variables that are assigned to, or whose address is taken. Some libraries declare every buffer
 * `read_write`, and their weights would otherwise be read back after every launch.
 */
function changedNames(module: Module, entry: string): Set<string> {
  const names = new Set<string>();
  const harmless = new Set<Node | undefined>();
  for (const node of nodesReachedFrom(module, findEntry(module, entry))) {
    if (
      node.kind === 'call' &&
      READERS.includes(node.callee.name) &&
      !module.declarations.has(node.callee.name)
    )
      harmless.add(node.args[0]);
    const pointed = node.kind === 'unary' && node.operator === '&' && !harmless.has(node) ? node : undefined;
    const place = node.kind === 'assignment' ? node.target : pointed;
    const root = place && rootOf(place);
    if (root?.kind === 'name' && !root.local) names.add(root.name);
  }
  return names;
}

/** `constants` are a pipeline's, by name or by id. Throws where the entry point cannot be replayed, saying why. */
export function entryUse(
  code: string,
  entryName: string | undefined,
  constants: Record<string, number>,
): EntryUse {
  const shader = reflect(code);
  const entry = shader.entries.find(({ name }) => name === (entryName ?? name));
  if (!entry) throw new Error('its shader has no such entry point');
  const [unsupported] = entry.unsupported;
  if (unsupported) throw new Error(`it uses ${unsupported.name}, a ${unsupported.typeText}`);

  const changed = changedNames(shader.module, entry.name);
  const buffers = shader.bindings
    .filter(({ name }) => entry.bindings.includes(name))
    .map(({ name, group, binding, writable }) => ({
      name,
      group,
      binding,
      written: writable && changed.has(name),
    }));
  const textures = entry.textures.map(({ name, group, binding, texture }) => {
    return { name, group, binding, written: texture.kind === 'storage' && texture.access !== 'read-only' };
  });
  const overrides = shader.overrides.flatMap(({ name, id }) => {
    const value = constants[id ?? name];
    return value === undefined ? [] : [[name, Number(value)] as const];
  });
  return { entry: entry.name, bindings: [...buffers, ...textures], overrides: Object.fromEntries(overrides) };
}
