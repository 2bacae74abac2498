/** What Clang's checks in the host call. Each is given a record of a place, of 12 bytes, and then of the types. */
import { HostStop, type HostImports, type HostProcess } from './process';

export const OVERFLOWS = ['add', 'sub', 'mul', 'negate', 'divrem'].map((name) => `${name}_overflow`);

export function sanitizerImports(host: HostProcess): HostImports {
  /** Such as `'size_type' (aka 'unsigned long')`. The user's own `long` is `long long` to Clang. */
  const typeName = (record: number, nth: number): string => host.string(host.word(record + 12 + 4 * nth) + 4);
  const isNarrow = (name: string): boolean => /'(?:unsigned )?long'\)?$/.test(name);
  const refuse = (what: string, advice: string): never => {
    const cause = `The C and C++ libraries' long and size_t have 32 bits here and 64 on Linux, and ${what}`;
    throw host.refusal(`${cause}${host.where()} does not fit. ${advice}`);
  };
  const overflowed = (record: number): void => {
    if (isNarrow(typeName(record, 0)))
      refuse('a result', "Put the library's value in a long or size_t of your own first.");
  };
  return {
    __ubsan_handle_type_mismatch_v1() {
      throw new HostStop(`The host crashed${host.where()}: it followed a null pointer.`);
    },
    __ubsan_handle_implicit_conversion(record, valueAt) {
      if (!isNarrow(typeName(record, 1))) return;
      const value = host.view.getBigInt64(valueAt, true);
      // A small negative number, such as npos, means the same at either width.
      if (BigInt.asIntN(32, value) !== value) refuse(`the value ${value}`, 'Work in smaller parts.');
    },
    ...Object.fromEntries(OVERFLOWS.map((name) => [`__ubsan_handle_${name}`, overflowed])),
  };
}
