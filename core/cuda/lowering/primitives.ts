/** Calls of functions that have no body: LLVM's intrinsics, and the labels of core/cuda/include/device. */
import type { HalfType } from '../../profile/sites';
import type { NumberType } from '../../program/probes';
import { DEVICE_FAULTS } from '../abi';
import { inLibrary } from '../library';
import { inClasses } from './arithmetic';
import { indicesOf } from './terms';
import type { DraftTerm } from './draft-sites';
import type { Expansion } from './expansion';
import {
  BITS,
  builtin,
  constant,
  sizeOf,
  word,
  type AtomicOperation,
  type SsaType,
  type SsaValue,
} from './graph';

interface PrimitiveCall {
  type: SsaType;
  args: SsaValue[];
  /** Only for the probed form. */
  terms?: (DraftTerm | undefined)[];
  /** The least that its pointers are known to have. */
  align: number;
  /** What one of them points to. A half is a struct, and so is assigned by a copy of its bytes. */
  half?: HalfType;
}

/** Gives the result, or nothing where there is none. */
type Primitive = (code: Expansion, call: PrimitiveCall) => SsaValue | undefined;

const NO_HEAP =
  'Kernels cannot allocate memory with malloc, free, new or delete. Allocate it with cudaMalloc on the host.';

const REFUSED: [name: RegExp, message: string][] = [
  [/^(?:malloc|free|_Z(?:n[wa]|d[la]).*)$/, NO_HEAP],
  [
    /^gridfold\.grid-barrier$/,
    'A barrier across the grid (grid_group::sync) is not supported. End the kernel there, and launch another.',
  ],
  [/^llvm\.stack/, 'An array whose length is not a constant is not supported in kernels.'],
  [/^llvm\.va_/, 'A function with a variable number of arguments is not supported in kernels.'],
];

const IGNORED = /^llvm\.(?:lifetime|assume|invariant|prefetch|experimental\.noalias)/;

export function print(code: Expansion, format: SsaValue, values: SsaValue[]): void {
  code.add('print', 'void', [format, code.load(code.barriers, 'i32'), ...values]);
}

/** Gives the value, whose term is the first number of what follows its site. */
function withOutcome(code: Expansion, value: SsaValue): SsaValue {
  if (value.site?.outcome) code.results.set(value, { kind: 'result', of: value.site.outcome });
  return value;
}

function warpOp(op: 'shuffle' | 'ballot' | 'sync'): Primitive {
  return (code, { type, args, terms: [, offered] = [] }) => {
    const gathers = ({ shuffle: 'one', ballot: 'all', sync: undefined } as const)[op];
    const numbers = gathers ? [{ type: 'u32', offset: 0 } as const] : [];
    const facts = { operation: code.operation ?? op, gathers, numbers };
    const outcome = code.site({ kind: 'outcome', ...facts, masked: true });
    return withOutcome(
      code,
      code.add(op, type, args, {
        site: code.site({ kind: 'warp', ...facts, terms: offered && [offered], outcome }),
      }),
    );
  };
}

function fence(scope: 'block' | 'device'): Primitive {
  return (code) => code.add('fence', 'void', [], { scope, site: code.site({ kind: 'fence' }) });
}

/** One of WGSL's counts of bits, on any width. A count of zeros starts `from` one end. */
function countBits(name: string, from?: 'high' | 'low'): Primitive {
  return (code, { type, args }) => {
    const words = code.split(args[0]!, 4).map((part) => code.convert(part, 'i32'));
    const [first, second] = (from === 'high' ? words.reverse() : words).map((each) =>
      code.call(name, 'i32', each),
    );
    if (!second)
      return code.convert(from === 'high' ? code.binary('sub', first!, 32 - BITS[type]) : first!, type);
    const goesOn = from ? code.pure('eq', 'i1', [first!, word(32)]) : constant('i1', 1);
    return code.convert(
      code.binary('add', first!, code.pure('select', 'i32', [goesOn, second, word(0)])),
      type,
    );
  };
}

function choose(comparison: 'slt' | 'ult', least: boolean): Primitive {
  return (code, { type, args }) =>
    code.pure('select', type, [code.pure(comparison, 'i1', args), ...(least ? args : args.toReversed())]);
}

const copy: Primitive = (code, { args: [to, from, length, volatile], terms = [], align, half }) =>
  void code.copy(to!, from!, code.convert(length!, 'i32'), {
    align,
    number: half,
    volatile: volatile!.bits === 1n,
    indices: terms.flatMap(indicesOf),
  });

const trap: Primitive = (code) => void code.stop(DEVICE_FAULTS.trap);

/** An intrinsic is named without the types at its end. */
const PRIMITIVES: Record<string, Primitive> = {
  'gridfold.thread': () => builtin('thread'),
  'gridfold.clock': (code) => code.convert(code.add('clock', 'i32', []), 'i64'),
  'gridfold.barrier': (code) => {
    code.store(code.barriers, code.binary('add', code.load(code.barriers, 'i32'), 1));
    return code.add('barrier', 'void', [], {
      site: code.site({ kind: 'barrier', operation: code.operation ?? '__syncthreads' }),
    });
  },
  'gridfold.fence.block': fence('block'),
  'gridfold.fence.device': fence('device'),
  'gridfold.warp.shuffle': warpOp('shuffle'),
  'gridfold.warp.ballot': warpOp('ballot'),
  'gridfold.warp.sync': warpOp('sync'),
  'gridfold.assert': (code, { args }) => {
    print(code, word(0), args);
    return void code.stop(DEVICE_FAULTS.assert);
  },
  'gridfold.trap': trap,
  'llvm.trap': trap,
  __cxa_pure_virtual: trap,
  'llvm.memcpy': copy,
  'llvm.memset': (code, { args: [to, byte, length, volatile], align }) =>
    void code.fill(to!, byte!, code.convert(length!, 'i32'), { align, volatile: volatile!.bits === 1n }),
  'llvm.expect': (_, { args }) => args[0],
  'llvm.is.constant': () => constant('i1', 0),
  'llvm.is.fpclass': (code, { args }) => inClasses(code, args[0]!, Number(args[1]!.bits)),
  'llvm.fmuladd': (code, { args: [a, b, c] }) => code.binary('fadd', code.binary('fmul', a!, b!), c!),
  'llvm.ctpop': countBits('countOneBits'),
  'llvm.ctlz': countBits('countLeadingZeros', 'high'),
  'llvm.cttz': countBits('countTrailingZeros', 'low'),
  'llvm.bswap': (code, { type, args }) => code.join(code.split(args[0]!, 1).reverse(), type),
  'llvm.smin': choose('slt', true),
  'llvm.smax': choose('slt', false),
  'llvm.umin': choose('ult', true),
  'llvm.umax': choose('ult', false),
  'llvm.abs': (code, { type, args: [value], align }) =>
    choose('slt', false)(code, {
      type,
      align,
      args: [value!, code.binary('sub', constant(type, 0), value!)],
    }),
};

const C_NAMES: Record<string, string> = { minnum: 'fmin', maxnum: 'fmax', roundeven: 'rint' };

function callAtomic(
  code: Expansion,
  name: string,
  { type, args, terms: [pointer, ...operands] = [] }: PrimitiveCall,
): SsaValue {
  const [atomic, number] = name.split('.').slice(2) as [AtomicOperation, NumberType];
  const [byteLength, own] = [sizeOf(type), { type: number, offset: 0 }];
  const site = code.site({
    kind: 'update',
    byteLength,
    align: byteLength,
    atomic: true,
    operation: atomic === 'subtract' ? 'sub' : atomic,
    numbers: [own],
    terms: operands.includes(undefined) ? undefined : (operands.toReversed() as DraftTerm[]),
    indices: indicesOf(pointer),
    outcome: code.site({ kind: 'outcome', atomic: true, numbers: [own, own] }),
  });
  return withOutcome(code, code.add('atomic', type, args, { atomic, number, site }));
}

/** Refuses a function that it does not know. */
export function callPrimitive(code: Expansion, name: string, call: PrimitiveCall): SsaValue | undefined {
  const { type, args } = call;
  const [family, rest = ''] = name.split('.') as [string, string?];
  const primitive = PRIMITIVES[family === 'llvm' ? name.replace(/(?:\.[pif]\d+)+$/, '') : name];
  if (primitive) return primitive(code, call);
  if (IGNORED.test(name)) return undefined;
  if (name.startsWith('gridfold.atomic.')) return callAtomic(code, name, call);
  if (family === 'wgsl' || family === 'library') return code.call(rest, type, ...args);
  const inC = family === 'llvm' ? (C_NAMES[rest] ?? rest) + (type === 'f32' ? 'f' : '') : rest || name;
  if (inLibrary(`libm_${inC}`)) return code.call(`libm_${inC}`, type, ...args);
  const refusal = REFUSED.find(([pattern]) => pattern.test(name))?.[1];
  const missing = name.startsWith('_Z')
    ? `${unmangled(name)} is called in a kernel, but is not defined in this file or its headers.`
    : `${code.operation ?? (rest || name)} is not supported in kernels.`;
  return void code.refuse(refusal ?? missing);
}

/** The last part of a mangled name, without its arguments. */
export function unmangled(symbol: string): string {
  const [, nested, parts = ''] = /^_Z(NK?)?L?(?:St)?(.*)/.exec(symbol) ?? [];
  let rest = parts;
  let name = symbol;
  for (let length = parseInt(rest); length > 0; length = nested ? parseInt(rest) : 0) {
    const start = String(length).length;
    [name, rest] = [rest.slice(start, start + length), rest.slice(start + length)];
  }
  return name;
}
