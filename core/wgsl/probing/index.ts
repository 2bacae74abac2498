/** The probed form (program/probes.ts) of WGSL that a person wrote. */
import { withinModule, type ProbedKernel, type Region } from '../../observe/kernel';
import type { TracedVariable } from '../../profile/block-trace';
import { volume } from '../../profile/launch';
import type { SourcePlace } from '../../profile/source';
import type { SharedVariable } from '../../program/probes';
import type { Kernel, ShaderModule } from '../../program/program';
import { placeOf, userName } from '../../program/source-map';
import { detachEntry, flatWorkgroup, wrap } from '../detach';
import { withoutHiddenNames } from '../hidden-names';
import { entryNamed, findEntry, refuseBufferViews, workgroupSize, type Shader } from '../reflect';
import { usedBy, type Variable } from '../syntax';
import { edited, lineFinder } from '../text';
import { typeName } from '../types';
import { EXCHANGE_RESULTS } from './accesses';
import { boundMemory, floatsIn } from './elements';
import { Idioms } from './idioms';
import { describeMemory, memoriesOf, sharedWords, sizeOf } from './memory';
import { SUBSCRIPT } from './places';
import { Rewriter } from './rewrite';
import { tileShapeOf } from './rows';
import { SiteWriter } from './sites';

/** The shader must be one that compiles. Throws a `Failure` that names what cannot be probed. */
export function probeWgsl(
  source: ShaderModule,
  reflected: Shader,
  { entry, overrides }: Pick<Kernel, 'entry' | 'overrides'>,
): ProbedKernel {
  const { module, asWritten } = withoutHiddenNames(reflected.module);
  refuseBufferViews(module, entry);
  const shader = { module, overrides };
  const detached = detachEntry(module, entry);
  const declaration = findEntry(module, entry);
  const used = usedBy(module, [declaration]).add(declaration);
  const memories = memoriesOf(shader, used);
  const lineOf = lineFinder(module.code);
  const placeAt = (offset: number): SourcePlace => withinModule(placeOf(source, lineOf(offset)), source);
  const nameOf = (name: string): string => userName(source, asWritten(name));

  const writer = new SiteWriter(placeAt);
  const idioms = new Idioms(
    shader,
    [...used].filter(({ kind }) => kind === 'function'),
  );
  const privates = [...used].filter(
    (each): each is Variable => each.kind === 'variable' && each.qualifiers[0] === 'private',
  );
  new Rewriter({ shader, code: detached.code, writer, memories, idioms, nameOf }).entry(
    declaration,
    privates,
  );

  const inWorkgroup = memories.filter(({ space }) => space === 'workgroup');
  let end = 0;
  const shared = inWorkgroup.map(({ declaration: { name }, type, unit }): SharedVariable => {
    const [offset, byteLength] = [end, sizeOf(unit, type)];
    end += 4 * Math.ceil(byteLength / 4);
    return {
      name: nameOf(name),
      offset,
      byteLength,
      shape: [],
      element: { name: typeName(type), byteLength, numbers: [] },
    };
  });
  const functions = [...module.declarations.values()].filter(({ kind }) => kind === 'function');
  const rest = edited(
    detached.code,
    functions.map((each) => ({ ...each, text: '' })),
  );
  const { ids } = detached;
  const added = [
    'var<private> probe_self: u32;',
    SUBSCRIPT,
    EXCHANGE_RESULTS,
    sharedWords(inWorkgroup),
    ...writer.declarations,
  ];
  const body = `
  probe_self = ${ids.localIndex};
  probe_start(${flatWorkgroup(detached)}, probe_self);
  probe_thread(probe_self, 0u);
  ${detached.call(ids.workgroup, ids.workgroups)}
  probe_exit();
  probe_end();`;

  const threads = volume(workgroupSize(shader, entry, overrides));
  const { bindings: names, textures } = entryNamed(reflected, entry);
  return {
    ...wrap({ ...detached, code: rest }, added.join('\n'), body),
    language: 'wgsl',
    onHeap: false,
    shared,
    locals: writer.locals,
    sites: writer.sites,
    threads,
    invocations: threads,
    threadsPerInvocation: 1,
    end: placeAt(declaration.end - 1),
    storedTextures: textures
      .filter(({ texture }) => texture.kind === 'storage' && texture.access !== 'read-only')
      .map(({ name }) => name),
    memoryOf({ bindings }) {
      const bound = reflected.bindings.flatMap(({ name, group, binding, writable, type }): Region[] => {
        const range = bindings.find((each) => each.group === group && each.binding === binding);
        return range?.kind === 'buffer' && names.includes(name)
          ? [{ name, range, writable, floats: floatsIn(type, range.byteLength) }]
          : [];
      });
      const buffers = memories
        .slice(shared.length)
        .map((each) => bound.find(({ name }) => name === asWritten(each.declaration.name))!);
      const variables = memories.map((memory, index): TracedVariable => {
        const range = buffers[index - shared.length]?.range;
        const variable = describeMemory(memory, nameOf(memory.declaration.name), range?.byteLength);
        return range
          ? { ...variable, storage: { resource: range.resource, offset: range.offset } }
          : {
              ...variable,
              address: shared[index]?.offset,
              shape: tileShapeOf(shader, used, memory) ?? variable.shape,
            };
      });
      return boundMemory(memories, writer.places, variables, [...new Set([...buffers, ...bound])]);
    },
  };
}
