/** The -D options, and what the preprocessor tells of their fate. */
import type { Diagnostic } from '../../profile/errors';

/** Where Clang's messages put the options. Each is on the line of its own number. */
export const OPTIONS_FILE = '-D';

export function macroName(define: string): string {
  return /^\w*/.exec(define)![0];
}

/** The pragmas make Clang warn where the program defines such a macro again, even alike, or never uses it. */
export function macroOptions(defines: string[]): string {
  const lines = defines.map((define) => {
    const [, name, value = '1'] = /^([^=]*)(?:=([^]*))?$/.exec(define)!;
    return `#define ${name} ${value}`.replace(/[\r\n]/g, ' ');
  });
  return [
    '#pragma clang diagnostic push',
    '#pragma clang diagnostic warning "-Wunused-macros"',
    `#line 1 "${OPTIONS_FILE}"`,
    ...lines,
    '#pragma clang diagnostic pop',
    ...defines.map((define) => `#pragma clang final(${macroName(define)})`),
    '',
  ].join('\n');
}

/** With `macro`, it is about a line that overrides that option. */
export type Warning = Diagnostic & { macro?: string };

/** What Clang said of code that it compiled. */
export interface Remarks {
  warnings: Warning[];
  unusedMacros: string[];
}

/** A header's warning comes once, however many files include it. A macro is unused only if it is so in all. */
export function joinRemarks(parts: Remarks[]): Remarks {
  const warnings = new Map(
    parts.flatMap((part) => part.warnings.map((each) => [JSON.stringify(each), each] as const)),
  );
  const unused = parts[0]?.unusedMacros.filter((name) =>
    parts.every(({ unusedMacros }) => unusedMacros.includes(name)),
  );
  return { warnings: [...warnings.values()], unusedMacros: unused ?? [] };
}
