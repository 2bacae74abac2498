/** What a kernel's IR names: the built-in variables, the module's own, and its functions. */
import type { Dim3 } from '../../profile/launch';
import { SHARED_SPACE } from '../ir/syntax';
import type { Expansion } from './expansion';
import type { ModuleGlobals } from './globals';
import { builtin, BUILTIN_VARIABLES, newValue, word, type Region, type SsaValue } from './graph';
import { unmangled } from './primitives';

export class NamedMemory {
  private readonly addresses = new Map<string, SsaValue>();

  constructor(
    private readonly code: Expansion,
    private readonly globals: ModuleGlobals,
    threads: Dim3 | undefined,
  ) {
    this.defineBuiltins(threads);
  }

  /** The module's variables that the kernel names. */
  get regions(): Region[] {
    return [...this.addresses.values()].flatMap(({ region }) => (region?.global ? region : []));
  }

  /** A block's shape is unknown until a launch. */
  private defineBuiltins(threads: Dim3 | undefined): void {
    const { code } = this;
    const ids = threads?.map((length, axis) => {
      const stride = threads.slice(0, axis).reduce((a, b) => a * b, 1);
      const id = length === 1 ? word(0) : code.binary('udiv', builtin('thread'), stride);
      return threads.slice(axis + 1).some((above) => above > 1) ? code.binary('urem', id, length) : id;
    });
    for (const name of BUILTIN_VARIABLES) {
      const slot = code.slot(name, 12);
      const known = name === 'threadIdx' ? ids : name === 'blockDim' ? threads?.map(word) : undefined;
      const values = known ?? (['x', 'y', 'z'] as const).map((axis) => builtin(`${name}.${axis}`));
      values.forEach((value, axis) =>
        code.store(code.at(slot, 4 * axis), value, {
          number: 'u32',
          term: { kind: 'given', name: `${name}.${'xyz'[axis]}` },
        }),
      );
      this.addresses.set(name, slot);
    }
  }

  addressOf(name: string): SsaValue {
    const global = this.globals.module.globals.get(name);
    if (!global) return word(this.globals.functionPointer(name));
    if (!this.addresses.has(name)) {
      const space = global.addressSpace === SHARED_SPACE ? 'shared' : 'heap';
      if (space === 'heap' && !global.initial && !name.startsWith('_ZT'))
        this.code.refuse(
          `${unmangled(name)} is used in a kernel, but is not defined in this file or its headers.`,
        );
      const region = { space, name, byteLength: global.type.size, align: global.align, global } as const;
      this.addresses.set(name, newValue('address', 'i32', [], { region }));
    }
    return this.addresses.get(name)!;
  }
}
