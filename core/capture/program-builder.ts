/** Makes a program of the events of a page and its workers. Each reference, range and length in them is checked. */
import type {
  BlobHash,
  BufferRange,
  Contents,
  Kernel,
  LaunchBinding,
  Program,
  Resource,
  TextureRegion,
} from '../program/program';
import { levelsOf, rowsOf, textureBytes } from '../program/texels';
import type { CapturedBinding, CapturedPart, CaptureEvent, CaptureEventOf } from './events';

/** What stands for a run of `data` events once their bytes have been stored. */
export interface StoredData {
  type: 'stored';
  id: number;
  hash: BlobHash;
  byteLength: number;
}

export type ProgramEvent = Exclude<CaptureEvent, { type: 'data' | 'omitted' | 'ended' }> | StoredData;

/** The ids of one take. */
class TakeIds {
  readonly modules = new Map<number, CaptureEventOf<'module'>>();
  readonly kernels = new Map<number, number>();
  readonly resources = new Map<number, number>();
  readonly data = new Map<number, StoredData>();
}

function known<Value>(values: Map<number, Value>, id: number, what: string): Value {
  const value = values.get(id);
  if (value === undefined) throw new Error(`it names ${what} that it never made`);
  return value;
}

/** TypeGPU labels with a placeholder whatever the page did not name. */
function nameIn(label: string): string {
  return label.includes('<unnamed>') ? '' : label;
}

/** Gives each thing a name of its own: `main`, `main-2`, `main-3`. */
class Names {
  /** The last suffix that was tried for each name in use. */
  readonly #used = new Map<string, number>();

  claim(wanted: string): string {
    let name = wanted;
    while (this.#used.has(name)) {
      const suffix = this.#used.get(wanted)! + 1;
      this.#used.set(wanted, suffix);
      name = `${wanted}-${suffix}`;
    }
    this.#used.set(name, 1);
    return name;
  }
}

export class ProgramBuilder {
  readonly #program: Omit<Program, 'id' | 'blobs'> & Required<Pick<Program, 'requires'>> = {
    language: 'wgsl',
    sources: [],
    modules: [],
    kernels: [],
    resources: [],
    commands: [],
    requires: { features: [], limits: {} },
  };
  readonly #takes = new Map<string, TakeIds>();
  readonly #moduleByCode = new Map<string, number>();
  readonly #kernelByKey = new Map<string, number>();
  readonly #kernelNames = new Names();
  readonly #sourceNames = new Names();
  /** The resources that a command has used, whose starting contents are therefore settled. */
  readonly #inUse = new Set<number>();
  readonly #hashes = new Set<BlobHash>();

  /** Throws, saying what is wrong, where the event does not fit those before it. */
  add(take: string, event: ProgramEvent): void {
    const ids = this.#takes.get(take) ?? new TakeIds();
    this.#takes.set(take, ids);
    const { commands } = this.#program;
    switch (event.type) {
      case 'device':
        return this.#require(event);
      case 'module':
        return void ids.modules.set(event.id, event);
      case 'stored':
        return void ids.data.set(event.id, event);
      case 'kernel':
        return void ids.kernels.set(
          event.id,
          this.#kernel(known(ids.modules, event.module, 'a shader'), event),
        );
      case 'buffer':
      case 'texture':
      case 'sampler':
        return void ids.resources.set(event.id, this.#program.resources.push(resourceOf(event)) - 1);
      case 'write':
        return this.#write(ids, event);
      case 'read':
        return void commands.push({ kind: 'read', from: this.#range(ids, event.from) });
      case 'copy': {
        const [from, to] = [this.#range(ids, event.from), this.#range(ids, event.to)];
        if (from.byteLength !== to.byteLength) throw new Error('a copy has two lengths');
        return void commands.push({ kind: 'copy', from, to });
      }
      case 'launch':
        return this.#launch(ids, event);
    }
  }

  /** The program, and the hashes of the blobs that it needs. */
  finish(): { program: Omit<Program, 'id' | 'blobs'>; hashes: BlobHash[] } {
    const names = new Names();
    const resources = this.#program.resources.map((each) => ({
      ...each,
      name: names.claim(each.name || each.kind),
    }));
    return { program: { ...this.#program, resources }, hashes: [...this.#hashes] };
  }

  #require({ features, limits }: CaptureEventOf<'device'>): void {
    const { requires } = this.#program;
    requires.features = [...new Set([...requires.features, ...features])];
    for (const [name, value] of Object.entries(limits)) {
      const stricter = name.startsWith('min') ? Math.min : Math.max;
      requires.limits[name] = Object.hasOwn(requires.limits, name)
        ? stricter(requires.limits[name]!, value)
        : value;
    }
  }

  #kernel({ code, label: moduleLabel }: CaptureEventOf<'module'>, event: CaptureEventOf<'kernel'>): number {
    const { entry, overrides } = event;
    const { modules, sources, kernels } = this.#program;
    // three.js begins every label alike, and in a narrow column nothing else would show.
    const label = nameIn(event.label).replace(/^computePipeline_(compute_)?/, '');
    const shader = nameIn(moduleLabel);
    const wanted = label || (shader && entry === 'main' ? shader : entry);
    let module = this.#moduleByCode.get(code);
    if (module === undefined) {
      const stem = (shader || wanted).replace(/\.wgsl$/i, '').replace(/[^\p{L}\p{N}_]+/gu, '-');
      const name = `${this.#sourceNames.claim(stem.replace(/^-|-$/g, '') || 'shader')}.wgsl`;
      sources.push({ name, code });
      module = modules.push({ source: name, code }) - 1;
      this.#moduleByCode.set(code, module);
    }
    // A page may make the same pipeline anew for each launch.
    const key = JSON.stringify([wanted, module, entry, overrides]);
    if (!this.#kernelByKey.has(key)) {
      const kernel: Kernel = { name: this.#kernelNames.claim(wanted), module, entry, overrides };
      this.#kernelByKey.set(key, kernels.push(kernel) - 1);
    }
    return this.#kernelByKey.get(key)!;
  }

  #resource<Kind extends Resource['kind']>(
    ids: TakeIds,
    id: number,
    kind: Kind,
  ): [index: number, resource: Extract<Resource, { kind: Kind }>] {
    const index = known(ids.resources, id, `a ${kind}`);
    const resource = this.#program.resources[index]!;
    if (resource.kind !== kind) throw new Error(`it uses a ${resource.kind} as a ${kind}`);
    this.#inUse.add(index);
    return [index, resource as Extract<Resource, { kind: Kind }>];
  }

  #range(ids: TakeIds, { resource: id, offset, byteLength }: BufferRange): BufferRange {
    const [resource, buffer] = this.#resource(ids, id, 'buffer');
    if (offset + byteLength > buffer.byteLength) throw new Error('a range passes the end of its buffer');
    return { resource, offset, byteLength };
  }

  /** A part of a resource, with the data that fills it. */
  #filled(
    ids: TakeIds,
    part: CapturedPart,
    data: number,
  ): { at: BufferRange | TextureRegion; contents: Contents; byteLength: number } {
    const { hash, byteLength } = known(ids.data, data, 'data');
    const [at, room] =
      'mipLevel' in part ? this.#level(ids, part) : [this.#range(ids, part), part.byteLength];
    if (byteLength !== room) throw new Error('some data is not as long as its place');
    this.#hashes.add(hash);
    return { at, contents: { kind: 'blob', hash }, byteLength };
  }

  #level(
    ids: TakeIds,
    part: { resource: number; mipLevel: number },
  ): [level: TextureRegion, byteLength: number] {
    const [index, texture] = this.#resource(ids, part.resource, 'texture');
    const level = levelsOf(texture, index)[part.mipLevel];
    if (!level) throw new Error('it names a mip level that its texture lacks');
    return [level, rowsOf(texture.format, level.size).byteLength];
  }

  #write(ids: TakeIds, { to, data, initial }: CaptureEventOf<'write'>): void {
    const isFirst = !this.#inUse.has(known(ids.resources, to.resource, 'a resource'));
    const { at, contents, byteLength } = this.#filled(ids, to, data);
    const resource = this.#program.resources[at.resource]!;
    if (initial && isFirst && resource.kind !== 'sampler') {
      const whole = resource.kind === 'buffer' ? resource.byteLength : textureBytes(resource);
      if (byteLength === whole) return void (resource.contents = contents);
    }
    this.#program.commands.push({ kind: 'write', to: at, contents });
  }

  #binding(ids: TakeIds, { name, ...bound }: CapturedBinding): LaunchBinding {
    const [index, resource] = this.#resource(ids, bound.resource, bound.kind);
    resource.name ||= name;
    return bound.kind === 'buffer' ? { ...bound, ...this.#range(ids, bound) } : { ...bound, resource: index };
  }

  #launch(ids: TakeIds, { kernel, blocks, bindings, expected }: CaptureEventOf<'launch'>): void {
    if ('resource' in blocks && blocks.byteLength !== 12)
      throw new Error('an indirect launch does not read 12 bytes');
    this.#program.commands.push({
      kind: 'launch',
      kernel: known(ids.kernels, kernel, 'a pipeline'),
      blocks: 'resource' in blocks ? this.#range(ids, blocks) : blocks,
      bindings: bindings.map((binding) => this.#binding(ids, binding)),
      expected: expected?.map((output) => {
        const { at, contents } = this.#filled(ids, output.at, output.data);
        return { at, contents };
      }),
    });
  }
}

function resourceOf(event: CaptureEventOf<'buffer' | 'texture' | 'sampler'>): Resource {
  const name = nameIn(event.label);
  if (event.type === 'buffer') return { kind: 'buffer', name, byteLength: event.byteLength };
  if (event.type === 'sampler') return { kind: 'sampler', name, descriptor: event.descriptor };
  const { size, dimension, format, mipLevels } = event;
  // This refuses a format that has no known layout.
  rowsOf(format, size);
  return { kind: 'texture', name, size, dimension, format, mipLevels };
}
