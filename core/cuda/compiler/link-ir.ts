/**
 * Joins the device code of a program's files into one module of LLVM IR. As with nvcc, each file keeps its own
 * variables and kernels, so what it defines is renamed. What it only declares leads to another file's, as with -rdc.
 */

/** Ends the names that a file defines. The host's half has it too, to tell the runtime whose kernel it registers. */
export function suffixOf(index: number): string {
  return index === 0 ? '' : `.u${index}`;
}

/** A symbol or a type, which may be quoted; any other string; or the number of some metadata or attributes. */
const TOKEN = /([@%])("[^"]*"|[-\w.$]+)|"[^"]*"|([!#])(\d+)/g;
const DEFINITION = /^(?:define [^@]*@("[^"]*"|[-\w.$]+)|@(\S+) = (?!external))/gm;

function renamed(name: string, suffix: string): string {
  return name.replace(/"?$/, (quote) => suffix + quote);
}

export function linkIr(modules: { ir: string; suffix: string }[]): string {
  if (modules.length === 1 && !modules[0]!.suffix) return modules[0]!.ir;
  const defined = modules.map(
    ({ ir }) => new Set(Array.from(ir.matchAll(DEFINITION), (found) => found[1] ?? found[2]!)),
  );
  let nextNumber = 0;
  return modules
    .map(({ ir, suffix }, index) => {
      const types = new Set(Array.from(ir.matchAll(/^%(.*) = type /gm), (found) => found[1]!));
      const ownerOf = (name: string): number =>
        defined[index]!.has(name) ? index : defined.findIndex((names) => names.has(name));
      const firstNumber = nextNumber;
      return ir
        .replace(/^@(\S+) = external .*\n/gm, (line, name: string) => (ownerOf(name) < 0 ? line : ''))
        .replace(TOKEN, (token, sigil?: string, name = '', kind?: string, number?: string) => {
          if (sigil === '@') return sigil + renamed(name, modules[ownerOf(name)]?.suffix ?? '');
          // Two files may each have a struct of one name. LLVM too tells them apart by a number.
          if (sigil && suffix && types.has(name)) return sigil + renamed(name, `.${1e6 + index}`);
          if (!kind) return token;
          nextNumber = Math.max(nextNumber, firstNumber + Number(number) + 1);
          return kind + (firstNumber + Number(number));
        });
    })
    .join('\n');
}
