/** What the engine takes for granted of a program: every index names a part of the right kind, and every range lies within it. */
import type {
  BufferRange,
  Command,
  Contents,
  LaunchCommand,
  Program,
  Resource,
  TextureRegion,
} from '../../program/program';
import { insist } from '../validation';

/** The bytes of an indirect launch's three counts. */
const INDIRECT_BYTES = 12;
const RECIPE_VALUE_BYTES = 4;

function resourceOf<Kind extends Resource['kind']>(
  { resources }: Program,
  index: number,
  kind: Kind,
): Extract<Resource, { kind: Kind }> {
  insist(resources[index]?.kind === kind, `a command names no ${kind}`);
  return resources[index] as Extract<Resource, { kind: Kind }>;
}

function checkRange(program: Program, { resource, offset, byteLength }: BufferRange): void {
  insist(
    offset + byteLength <= resourceOf(program, resource, 'buffer').byteLength,
    'a range passes its buffer',
  );
}

function checkRegion(program: Program, { resource, mipLevel, origin, size }: TextureRegion): void {
  const texture = resourceOf(program, resource, 'texture');
  const within = texture.size.every((side, axis) => {
    const layers = axis === 2 && texture.dimension !== '3d';
    return origin[axis]! + size[axis]! <= (layers ? side : Math.max(1, Math.floor(side / 2 ** mipLevel)));
  });
  insist(within && mipLevel < (texture.mipLevels ?? 1), 'a region passes its texture');
}

function checkContents({ blobs }: Program, contents: Contents | undefined, room: number): void {
  if (!contents) return;
  const length =
    contents.kind === 'recipe'
      ? contents.count * RECIPE_VALUE_BYTES
      : contents.kind === 'blob'
        ? blobs[contents.hash]!.size
        : contents.bytes.length;
  insist(length <= room, 'data is longer than its place in a buffer');
}

/** The device checks the length of a texture's data, which depends on its format. */
function checkPlacedData(program: Program, at: BufferRange | TextureRegion, contents?: Contents): void {
  if ('mipLevel' in at) return checkRegion(program, at);
  checkRange(program, at);
  checkContents(program, contents, at.byteLength);
}

function checkLaunch(program: Program, launch: LaunchCommand): void {
  const { kernel, blocks, bindings, allocations = [], expected = [] } = launch;
  insist(kernel < program.kernels.length, 'a launch names no kernel');
  if ('resource' in blocks) checkRange(program, { ...blocks, byteLength: INDIRECT_BYTES });
  for (const bound of bindings) {
    if (bound.kind === 'buffer') checkRange(program, bound);
    else if (bound.kind !== 'uniform') resourceOf(program, bound.resource, bound.kind);
  }
  const slots = new Set(bindings.map(({ group, binding }) => `${group}:${binding}`));
  insist(slots.size === bindings.length, 'a launch has one binding twice');
  for (const { range } of allocations) checkRange(program, range);
  for (const { at, contents } of expected) checkPlacedData(program, at, contents);
}

function checkCommand(program: Program, command: Command): void {
  switch (command.kind) {
    case 'write':
      return checkPlacedData(program, command.to, command.contents);
    case 'read':
      return checkRange(program, command.from);
    case 'allocate':
      return checkRange(program, command.range);
    case 'copy':
      insist(command.from.byteLength === command.to.byteLength, "a copy's ends differ in length");
      checkRange(program, command.from);
      return checkRange(program, command.to);
    case 'launch':
      return checkLaunch(program, command);
  }
}

/** Its blobs must have been attached. */
export function checkStoredProgram(program: Program): void {
  const { modules, kernels, resources, commands, operations = [], cutAt = 0 } = program;
  insist(
    kernels.every(({ module }) => module < modules.length),
    'a kernel names no module',
  );
  for (const resource of resources) {
    if (resource.kind === 'buffer') checkContents(program, resource.contents, resource.byteLength);
  }
  for (const command of commands) checkCommand(program, command);
  for (const [index, { kind, position, after = [] }] of operations.entries()) {
    insist(
      after.every((earlier) => earlier < index),
      'an operation waits for a later one',
    );
    insist(kind !== 'launch' || commands[position]?.kind === kind, 'an operation names no launch');
  }
  insist(cutAt <= commands.length, 'a program is cut after its end');
}
