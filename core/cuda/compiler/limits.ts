/** Bounds on compiling, since a few lines of C++ can ask for any amount of it. */
import { formatCount } from '../../profile/format';
import { codeOnly } from '../headers';
import type { Edit } from './edits';

/** For the user's own files. The standard headers are parsed beforehand. */
export const COMPILE_DEADLINE_MS = 60_000;
export const COMPILER_MEMORY_BYTES = 2 ** 30;
const MAX_MACRO_TOKENS = 2_000_000;

const MEMORY_SECTION = 5;

/** Lowers, in place, the most memory that Clang's WebAssembly module may have. */
export function limitMemory(wasm: Uint8Array): void {
  let at = 8;
  const number = (): number => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7, at++) {
      value += (wasm[at]! & 127) * 2 ** shift;
      more = wasm[at]! > 127;
    }
    return value;
  };
  while (at < wasm.length) {
    const [section, length] = [number(), number()];
    at += length;
    // The maximum ends the section, and both the old one and the new take three bytes.
    const pages = COMPILER_MEMORY_BYTES / 2 ** 16;
    if (section === MEMORY_SECTION) return wasm.set([pages | 128, (pages >> 7) | 128, pages >> 14], at - 3);
  }
}

const DEFINITION = /^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\([^)]*\))?((?:\\\n|.)*)/gm;

/** Macros that double each other would run to the deadline. These edits make one that is too long an error where it is used. */
export function longMacroEdits(code: string): Edit[] {
  const tokens = new Map<string, number>();
  return [...codeOnly(code).matchAll(DEFINITION)].flatMap(({ 0: whole, 1: name, 2: body, index }) => {
    const count = (body!.match(/\w+|[^\s\\]/g) ?? []).reduce(
      (sum, token) => sum + (tokens.get(token) ?? 1),
      0,
    );
    tokens.set(name!, Math.min(count, tokens.get(name!) ?? Infinity));
    if (count <= MAX_MACRO_TOKENS) return [];
    const message = `${name} expands to more than ${formatCount(MAX_MACRO_TOKENS)} tokens, which is the limit.`;
    // The rest of the definition becomes a comment.
    return { at: index + whole.length - body!.length, text: ` _Pragma("GCC error \\"${message}\\"") //` };
  });
}
