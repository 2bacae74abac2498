/** What a profile keeps of the buffers and textures that a chain has left. */
import { badInput, choices } from '../../core/profile/errors';
import type { BufferContents, Profile, TexturePicture } from '../../core/profile/profile';
import { isDrawable, pictureOf } from '../../core/program/pictures';
import type { Plan } from '../../core/program/plan';
import type { Allocation, BufferRange, TextureResource } from '../../core/program/program';
import { userName } from '../../core/program/source-map';
import { levelsOf } from '../../core/program/texels';
import { contentsOf, KEPT_SLOTS } from '../../core/wgsl/buffer-contents';
import { withLength } from '../../core/wgsl/slots';
import { isScalarName, runtimeArrayOf, scalarType, sequenceType, type DataType } from '../../core/wgsl/types';
import type { PreparedChain } from './chain';
import { isWritable } from './program/kernels';

/** Of a texture that was not asked for by name. */
const KEPT_PIXELS = 2 ** 18;

/** Of the textures, and of a heap's allocations, besides those that are asked for by name. */
const MOST_KEPT = 16;

/** An allocation as an array of its numbers, where they are all of one type that WGSL has too. */
function arrayOf({ element, range }: Allocation): DataType | undefined {
  const [type, ...others] = new Set(element?.numbers.map((number) => number.type));
  if (!type || others.length > 0 || type === 'bool' || !isScalarName(type) || range.byteLength < 4)
    return undefined;
  return sequenceType('array', scalarType(type), Math.floor(range.byteLength / 4));
}

/** The storage buffers that a chain binds, or on a heap the allocations that it reaches. */
async function readBuffers(
  chain: PreparedChain,
  printed: string[],
  onlyPrinted: boolean,
): Promise<BufferContents[]> {
  const typed = chain.kernels.flatMap(
    ({ command: { allocations }, bindings, shaderModule }): [string, DataType | undefined, BufferRange][] => {
      if (allocations)
        return allocations
          .filter(({ freed }) => !freed)
          .filter(({ name }, at) => at < MOST_KEPT || printed.includes(name))
          .map((each) => [each.name, arrayOf(each), each.range]);
      return bindings.flatMap(({ declared, given }) => {
        if (given.kind !== 'buffer' || !('space' in declared) || declared.space !== 'storage') return [];
        const { offset = 0, array } = runtimeArrayOf(declared.type) ?? {};
        const type = array
          ? withLength(declared.type, Math.floor((given.byteLength - offset) / array.stride))
          : declared.type;
        return [[userName(shaderModule, declared.name), type, given]];
      });
    },
  );
  const buffers = new Map<string, BufferContents>();
  for (const [name, type, range] of typed) {
    const read = (length: number): Promise<ArrayBuffer> =>
      chain.read({ ...range, byteLength: Math.min(length, range.byteLength) });
    const asked = printed.includes(name);
    if (type && (asked || !onlyPrinted))
      buffers.set(name, { ...(await contentsOf(name, type, KEPT_SLOTS.full, read)), printed: asked });
  }
  return [...buffers.values()];
}

/** The textures that a chain binds, those that it writes first; or only the `printed` ones. */
async function readTextures(
  chain: PreparedChain,
  printed: string[],
  onlyPrinted: boolean,
): Promise<TexturePicture[]> {
  const { program, resources } = chain.loaded;
  const bound = chain.kernels
    .flatMap(({ bindings }) => bindings)
    .flatMap((binding) =>
      binding.given.kind === 'texture'
        ? [{ ...binding.given, name: binding.declared.name, written: isWritable(binding) }]
        : [],
    )
    .filter(({ name }) => !onlyPrinted || printed.includes(name))
    .sort((a, b) => Number(b.written) - Number(a.written));
  const pictures: TexturePicture[] = [];
  for (const { name, resource, view, written } of bound) {
    const texture = program.resources[resource] as TextureResource;
    const { format } = texture;
    const asked = printed.includes(name);
    if (
      !isDrawable(format) ||
      pictures.some((other) => other.name === name) ||
      (!asked && pictures.length >= MOST_KEPT)
    )
      continue;
    const level = levelsOf(texture, resource)[view?.baseMipLevel ?? 0]!;
    const picture = pictureOf(
      format,
      level.size,
      await resources.read(level),
      asked ? Infinity : KEPT_PIXELS,
    );
    pictures.push({ name, format, size: level.size, ...picture, written, printed: asked });
  }
  return pictures;
}

/** Call it after a plain run. The buffers are left to a front end that inspects them itself. */
export async function readContents(
  chain: PreparedChain,
  { printed = [], inspect }: Plan,
  onlyPrinted = false,
): Promise<Pick<Profile, 'buffers' | 'textures'>> {
  const pictures = await readTextures(chain, printed, onlyPrinted);
  const textures = pictures.length > 0 ? pictures : undefined;
  if (inspect) return { textures };
  const buffers = await readBuffers(chain, printed, onlyPrinted);
  const stray = printed.find((name) => ![...buffers, ...pictures].some((each) => each.name === name));
  if (stray === undefined) return { buffers, textures };
  const names = [...(await readBuffers(chain, [], false)), ...(await readTextures(chain, [], false))].map(
    ({ name }) => name,
  );
  throw badInput(
    `Launch ${chain.first} has no storage buffer or texture named ${stray} that can be shown. ${choices(names)}`,
  );
}
