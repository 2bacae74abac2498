/** Plans a user's kernel from its reflection and a request that has been completed from its comments. */
import { evaluateCount, optionsInComments } from '../../options';
import { badInput, choices } from '../../profile/errors';
import type { Note } from '../../profile/profile';
import type { KernelOptions, RunRequest, WgslTarget } from '../../profile/request';
import { findEntry, reflect, type Binding, type Shader } from '../../wgsl/reflect';
import { nodesReachedFrom } from '../../wgsl/syntax';
import type { Capabilities, PassPlan, ShaderPlan } from '../plan';
import { planBuffer, unsetFieldsNote, type SizedBuffer } from './buffers';
import { expectationOf, inspectBuffers } from './inspect';
import { refuseMissingOptions } from './missing';
import { requestedPasses, planPass, threadsOverride, type RequestedPass } from './passes';
import { resolveSettings, type Setting } from './settings';
import { planTextures, texturesOf } from './textures';

/** `--threads` becomes a setting. It wins over a `--set` of the same override, unless only it is from a comment. */
function settingsOf({ source, kernel, threads }: WgslTarget, requested: RequestedPass[]): Setting[] {
  const settings = kernel?.set ?? [];
  if (threads === undefined) return settings;
  const name = threadsOverride(requested);
  const comments = optionsInComments(source.code);
  const valueIn = (list: Setting[] = []): string | undefined =>
    list.find((each) => each.name === name)?.value;
  if (comments.threads === threads && valueIn(settings) !== valueIn(comments.kernel?.set)) return settings;
  return [...settings.filter((each) => each.name !== name), { name, value: String(threads) }];
}

/** The bindings that the passes use, and any others that are to be printed or checked. */
function neededBindings(shader: Shader, requested: RequestedPass[], kernel: KernelOptions): Binding[] {
  const { bindings } = shader;
  const declared = bindings.map(({ name }) => name);
  const textures = texturesOf(shader).map(({ name }) => name);
  const printed = (kernel.print ?? []).filter((name) => !textures.includes(name));
  const inspected = [...printed, ...(kernel.expect ?? []).map(({ name }) => name)];
  for (const name of [...inspected, ...(kernel.buffers ?? []).map((option) => option.name)]) {
    if (textures.includes(name)) {
      throw badInput(
        `${name} is a texture, and not a buffer. Give it with --texture, and see it with --print ${name} -o FILE.png.`,
      );
    }
    if (!declared.includes(name))
      throw badInput(`The kernel has no buffer named ${name}. ${choices(declared)}`);
  }
  const needed = new Set([...inspected, ...requested.flatMap(({ entry }) => entry.bindings)]);
  return bindings.filter(({ name }) => needed.has(name));
}

function inspector(
  buffers: SizedBuffer[],
  bindings: Binding[],
  { target: { kernel = {} }, measure: { timingOnly } }: RunRequest<WgslTarget>,
  notes: Note[],
): ShaderPlan['inspect'] {
  const { print = [], expect = [] } = kernel;
  const expectations = expect.map(({ name, file }) =>
    expectationOf(
      buffers.find(({ declared }) => declared.name === name)!,
      file,
      notes,
    ),
  );
  const asked = [...print, ...expect.map(({ name }) => name)];
  // The buffers are the program's first resources, in this order.
  const shown = buffers
    .map((buffer, resource) => ({ ...buffer, at: { resource, offset: 0 } }))
    .filter(({ declared }, at) => asked.includes(declared.name) || bindings[at]!.space === 'storage');
  return (read) => inspectBuffers(shown, expectations, { ...kernel, timingOnly }, read);
}

/** A kernel that never asks for the size of its subgroups may have been written for one size. */
function subgroupNote(
  { module }: Shader,
  passes: PassPlan[],
  { minSubgroupSize: min, maxSubgroupSize: max }: Capabilities,
): Note[] {
  const entries = passes.map(({ entry }) => findEntry(module, entry));
  const nodes = nodesReachedFrom(module, ...entries);
  const uses = nodes.some((node) => node.kind === 'call' && /^subgroup[A-Z]/.test(node.callee.name));
  if (!uses || /@\s*(subgroup_size|builtin\s*\(\s*(subgroup_size|num_subgroups))/.test(module.code))
    return [];
  const message = `Subgroups had ${min === max ? min : `from ${min} to ${max}`} lanes here. The number varies between devices, from 4 to 128, and this kernel does not read @builtin(subgroup_size): if it assumes one size, its result is wrong on others.`;
  return [{ id: 'subgroup-size', level: 'info', message }];
}

export function planCustom(request: RunRequest<WgslTarget>, device: Capabilities): ShaderPlan {
  const { source, n, kernel = {} } = request.target;
  const shader = reflect(source.code);
  const requested = requestedPasses(shader, kernel);
  const bindings = neededBindings(shader, requested, kernel);
  const asked = settingsOf(request.target, requested);
  const set = [...asked.map(({ name }) => name), ...(n === undefined ? [] : ['n'])];
  refuseMissingOptions(shader, requested, bindings, kernel, set);
  const settings = resolveSettings(shader, asked, n);
  const passes = requested.map((pass) => planPass(shader, pass, settings, device));
  const notes: Note[] = [];
  const options = kernel.buffers ?? [];
  const buffers = bindings.map((binding) =>
    planBuffer(
      binding,
      options.find(({ name }) => name === binding.name),
      settings,
      device,
      notes,
    ),
  );
  const inspect = inspector(buffers, bindings, request, notes);
  const { textures, notes: textureNotes } = planTextures(
    shader,
    passes,
    kernel.textures ?? [],
    settings.scope,
    device,
  );
  // What a kernel moves through textures is not known.
  const bufferBytes = textures.length > 0 ? 0 : buffers.reduce((sum, { plan }) => sum + plan.byteLength, 0);
  return {
    title: source.name,
    n,
    source,
    buffers: buffers.map(({ plan }) => plan),
    textures,
    passes,
    outputs: bindings.filter(({ writable }) => writable).map(({ name }) => name),
    bytesGiven: kernel.bytes !== undefined,
    bytes:
      kernel.bytes === undefined ? bufferBytes || undefined : evaluateCount(kernel.bytes, settings.scope),
    notes: [
      ...notes,
      ...textureNotes,
      ...unsetFieldsNote(bindings, options, set),
      ...subgroupNote(shader, passes, device),
    ],
    printed: kernel.print,
    inspect,
  };
}
