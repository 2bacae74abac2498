/**
 * Gives `long`, `size_t` and their kin the 64 bits that they have on x64 Linux. Clang's libraries are built for
 * wasm32, where they have 32, so the two meanings take turns: each library header is read between `LIBRARY_BEGIN` and
 * `LIBRARY_END`. Macros do most of the work, and `wideningEdits` what no macro can. Where a library's narrow value
 * still overflows, a sanitizer stops the host.
 */
import { codeOnly } from '../headers';
import { applyEdits, type Edit } from './edits';

const words = (text: string): string[] => text.split(/\s+/);

/** A library knows each of these as `__narrow_NAME`. */
const WIDE_TYPES = [
  ...words('size_t uintptr_t uint_fast16_t uint_fast32_t ulong u_long').map((name) => [name, 'uint64_t']),
  ...words('ssize_t ptrdiff_t intptr_t int_fast16_t int_fast32_t').map((name) => [name, 'int64_t']),
  ['ldiv_t', 'lldiv_t'],
];

/** Each has a twin with `ll` for its `l`. */
const LONG_FUNCTIONS = words(`atol strtol strtoul stol stoul labs ldiv lrint lrintf lround lroundf ffsl
  __builtin_clzl __builtin_ctzl __builtin_ffsl __builtin_popcountl __builtin_parityl`);

const USER_MACROS = [
  // This keyword means `long long`, and may stand twice.
  ['long', '__int64'],
  ...words('sizeof alignof').map((name) => [name, `(unsigned __int64)${name}`]),
  ...LONG_FUNCTIONS.map((name) => [name, name.replace(/l(?!.*l)/, 'll')]),
  ['srand48(seed)', 'srand48(int(seed))'],
  ['to_ulong', 'to_ullong'],
  ...words('scanf vscanf vprintf').map((name) => [
    `${name}(format, ...)`,
    `${name}(__gridfold_widen(format), ##__VA_ARGS__)`,
  ]),
  ...words('sscanf fscanf vsscanf vfscanf vsprintf vfprintf vasprintf vdprintf').map((name) => [
    `${name}(first, format, ...)`,
    `${name}(first, __gridfold_widen(format), ##__VA_ARGS__)`,
  ]),
  ['vsnprintf(text, size, format, list)', 'vsnprintf(text, size, __gridfold_widen(format), list)'],
];

/** No library header depends on these, so they are never changed back. */
const CONSTANTS = [
  ...words('LONG SSIZE PTRDIFF INTPTR INT_FAST16 INT_FAST32').map((name) => [`${name}_MAX`, 'LLONG_MAX']),
  ...words('LONG PTRDIFF INTPTR INT_FAST16 INT_FAST32').map((name) => [`${name}_MIN`, 'LLONG_MIN']),
  ...words('ULONG SIZE UINTPTR UINT_FAST16 UINT_FAST32').map((name) => [`${name}_MAX`, 'ULLONG_MAX']),
  ...words('PTR FAST16 FAST32').flatMap((type) =>
    [...'diouxX'].flatMap((kind) => words('PRI SCN').map((use) => [use + kind + type, `"l${kind}"`])),
  ),
  ['offsetof(type, member)', '((unsigned __int64)__builtin_offsetof(type, member))'],
];

const undefine = (macros: string[][]): string =>
  macros.map(([head]) => `#undef ${/\w+/.exec(head!)![0]}\n`).join('');
const define = (macros: string[][]): string =>
  undefine(macros) + macros.map(([head, body]) => `#define ${head} ${body}\n`).join('');

export const LIBRARY_BEGIN =
  undefine(USER_MACROS) + define(WIDE_TYPES.map(([name]) => [name!, `__narrow_${name}`]));

export const LIBRARY_END = `#ifdef __cplusplus
#include <gridfold_wide.h>
#endif
${undefine(WIDE_TYPES)}
#ifndef __GRIDFOLD_WIDE_TYPES
#define __GRIDFOLD_WIDE_TYPES
${WIDE_TYPES.map(([name, type]) => `typedef ${type} ${name};`).join('\n')}
#ifdef __cplusplus
namespace std { using ${WIDE_TYPES.map(([name]) => `::${name}`).join(', ')}; }
#endif
#endif
${define([...USER_MACROS, ...CONSTANTS])}`;

/** See gridfold_wide.h. */
const WIDEN = '->*__wide';

const LONG_LITERAL = /(?<![\w.']|[\d.]e[-+])(?:0x[\da-f']+|0b[01']+|\d[\d']*)u?l(?=u?\b)/gi;
const LONG_DOUBLE = /\blong[ \t]+double\b|\bdouble[ \t]+long\b/g;

/** Calls that give a library's `size_t` or `long`, up to their opening bracket. */
const NARROW_CALL = new RegExp(
  [
    /(?:\.|->)\s*(?:size|length|capacity|count|r?find|find_(?:first|last)(?:_not)?_of)/,
    /\bstd::(?:size|count|count_if|distance|strlen)/,
    // After a type's name, such a function is being declared.
    /\b(?=[a-z])(?<!::|(?<!\breturn)\b(?<=\w)\s+)(?:strlen|ftell|[lm]rand48|random(?=\s*\(\s*\)))/,
  ]
    .map(({ source }) => `${source}\\s*\\(`)
    .join('|'),
  'g',
);
const STATEMENT_START = /(?:[;{}]|\b(?:if|for|while)\s*\(.*\)|\(void\)|\belse\b)\s*(?:\w[\w.>[\]-]*)?$/;
/** A cast or a sign would take the narrow value, were the call not in brackets. */
const AFTER_PREFIX = /(?<=[)~-]\s*)\b[\w.]+$/;
/** But not where a class of the user's declares its own. */
const NO_POSITION = /(?:\.|::)npos\b(?<!\b(?:using|size_t|size_type|int|long)\s+[\w:<>]+)/g;
const CONTAINER_SIZE =
  /(?:\btypename\s+)?(?:(?:::)?\bstd::\w+|(?<!::)\b(?:string|vector))\s*(?:<(?:[^<>;]|<[^<>;]*>){1,200}>)?::(?:size|difference)_type\b/g;

/** Where C++ or its library allows no other type: in `operator new`, and for a length that is to be deduced. */
const NARROW_SIZE =
  /\bsize_t\b(?:(?<=\boperator\s*(?:new|delete|_\w+)[\s[\]]*\([^()]{0,100})|(?=\s*(?:\.\.\.)?\s*(\w+)\s*[,>][^{;]{0,400}\b(?:array|bitset|index_sequence)\s*<[^;{]{0,100}\b\1\b))/g;

/** For each opening bracket, the offsets of the commas directly in it, and then of its closing one. */
function bracketStops(bare: string): Map<number, number[]> {
  const stops = new Map<number, number[]>();
  const open: number[][] = [];
  for (const { 0: sign, index } of bare.matchAll(/[(,)]/g)) {
    open.at(-1)?.push(...(sign === '(' ? [] : [index]));
    if (sign === '(') open.push([index]);
    if (sign === ')' && open.length > 0) stops.set(open.at(-1)![0]!, open.pop()!.slice(1));
  }
  return stops;
}

export function wideningEdits(code: string, isC = false): Edit[] {
  const bare = codeOnly(code);
  const spans = (pattern: RegExp): [start: number, end: number][] =>
    Array.from(bare.matchAll(pattern), ({ 0: text, index }) => [index, index + text.length]);
  const spellings = [
    ...spans(LONG_LITERAL).map(([, end]) => ({ at: end, text: bare[end - 1]! })),
    ...spans(LONG_DOUBLE).map(([at, end]) => ({ at, removed: end - at, text: '__long_double' })),
  ];
  if (isC) return spellings;
  const stops = bracketStops(bare);
  const results = spans(NARROW_CALL).flatMap(([start, end]): Edit[] => {
    const at = (stops.get(end - 1)?.at(-1) ?? NaN) + 1;
    const [before, next] = [bare.slice(Math.max(0, start - 80), start), bare.slice(at, at + 40).trimStart()];
    // A whole statement may be a call of the user's own function, which gives nothing.
    if (!at || /^(?:[.[({]|->|\+\+|--)/.test(next) || (next[0] === ';' && STATEMENT_START.test(before)))
      return [];
    const object = AFTER_PREFIX.exec(before)?.[0];
    return object
      ? [
          { at: start - object.length, text: '(' },
          { at, text: `${WIDEN})` },
        ]
      : [{ at, text: WIDEN }];
  });
  return [
    ...spellings,
    ...results,
    ...spans(NO_POSITION).map(([, at]) => ({ at, text: WIDEN })),
    ...spans(CONTAINER_SIZE).flatMap(([start, end]) => [
      { at: start, text: '__wide_type<' },
      { at: end, text: '> ' },
    ]),
    ...spans(NARROW_SIZE).map(([at]) => ({ at, text: '__narrow_' })),
  ];
}

const ASSERT = '#define assert(...) __gridfold_assert(#__VA_ARGS__, __VA_ARGS__)';
const MACRO = /^[ \t]*#[ \t]*define[ \t]+(\w+)\(([^)]*)\)(?:\\\n|.)*/gm;
/** Macros that each call the next twice would double the copies without end. */
const MOST_NESTED = 3;
const QUOTED = /(?<!#)#\s*(\w+)/g;

/** Words that are macros here alone, and so are expanded on their way from one macro to another. */
const OUR_MACRO = new RegExp(`\\b(?:${USER_MACROS.map(([head]) => /\w+/.exec(head!)![0]).join('|')})\\b`);

interface MacroCall {
  name: string;
  at: number;
  /** As they are written. */
  args: string[];
}

/**
 * A macro that quotes its argument, as `assert` does, must show what the user wrote. So where an argument is edited,
 * the call goes to a copy of the macro that has the quotation in it already. So does a macro that hands it on to one.
 */
export class QuotingMacros {
  /** The copies' definitions. */
  copies = '';
  /** One with two definitions has no entry that can be trusted. */
  private readonly macros = new Map<string, { parameters: string; body: string } | undefined>();
  /** Of every macro of the user's. */
  private readonly names = new Set<string>();

  constructor(
    files: string[],
    private readonly isC: boolean,
  ) {
    for (const code of [ASSERT, ...files]) {
      const bare = codeOnly(code);
      for (const [, name] of bare.matchAll(/^[ \t]*#[ \t]*define[ \t]+(\w+)/gm)) this.names.add(name!);
      for (const { 0: whole, 1: name, 2: parameters, index } of bare.matchAll(MACRO)) {
        const body = code.slice(index + whole.indexOf(')') + 1, index + whole.length);
        this.macros.set(name!, this.macros.has(name!) ? undefined : { parameters: parameters!, body });
      }
    }
  }

  private callsIn(code: string, bare = codeOnly(code)): MacroCall[] {
    const stops = bracketStops(bare);
    return [...bare.matchAll(/\b(\w+)\s*\(/g)].flatMap(({ 0: head, 1: name, index: at }) => {
      const open = at + head.length - 1;
      const ends = this.macros.get(name!) && stops.get(open);
      return ends
        ? { name: name!, at, args: ends.map((end, nth) => code.slice((ends[nth - 1] ?? open) + 1, end)) }
        : [];
    });
  }

  /** Points a call at a copy, unless its macro quotes nothing. `callers` are the macros through which it is reached. */
  private redirect({ name, at, args }: MacroCall, callers: string[] = []): Edit[] {
    const { parameters, body } = this.macros.get(name)!;
    const names = parameters.replace('...', '__VA_ARGS__').match(/\w+/g) ?? ([] as string[]);
    const writtenFor = (word: string): string => {
      const nth = names.indexOf(word);
      return nth < 0
        ? word
        : args
            .slice(nth, nth === names.length - 1 ? undefined : nth + 1)
            .join()
            .trim();
    };
    const quotations = [...codeOnly(body).matchAll(QUOTED)].map(({ 0: whole, 1: word, index }) => ({
      at: index,
      removed: whole.length,
      text: JSON.stringify(writtenFor(word!).replace(/\s+/g, ' ')),
    }));
    // The user's own macros in an argument are expanded as it is handed on, which only Clang can do.
    const staysAsWritten = !codeOnly(args.join())
      .match(/\w+/g)
      ?.some((word) => this.names.has(word));
    const handedOn = (staysAsWritten && callers.length < MOST_NESTED ? this.callsIn(body) : [])
      .filter((inner) => ![name, ...callers].includes(inner.name))
      .flatMap((inner) => {
        const filled = inner.args.map((arg) => arg.replace(/"(?:\\.|[^"\\])*"|\w+/g, writtenFor));
        return this.redirect({ ...inner, args: filled }, [name, ...callers]);
      });
    const isChanged = callers.length > 0 || wideningEdits(args.join(), this.isC).length > 0;
    if (handedOn.length === 0 && !(isChanged && quotations.length > 0)) return [];
    const copy = `__${name}_${this.copies.length}`;
    this.copies += `#define ${copy}(${parameters}) ${applyEdits(body, [...quotations, ...handedOn, ...wideningEdits(body, this.isC)])}\n`;
    return [{ at, removed: name.length, text: copy }];
  }

  edits(code: string): Edit[] {
    const bare = codeOnly(code).replace(MACRO, (text) => ' '.repeat(text.length));
    return this.callsIn(code, bare)
      .filter(({ args }) => OUR_MACRO.test(args.join()) || wideningEdits(args.join(), this.isC).length > 0)
      .flatMap((call) => this.redirect(call));
  }
}
