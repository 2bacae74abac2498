/** The part of LLVM IR that Clang writes for CUDA kernels: https://llvm.org/docs/LangRef.html */

/** Sizes and alignments are in bytes, for the `nvptx` target with 32-bit pointers. */
export type IrType = { size: number; align: number } & (
  | { kind: 'scalar'; name: string }
  | { kind: 'array'; element: IrType; length: number }
  | { kind: 'struct'; name?: string; fields: { type: IrType; offset: number }[] }
);

export type IrOperand = { type: IrType; align?: number; byValue?: IrType } & (
  | { kind: 'local' | 'global'; name: string }
  | { kind: 'number'; bits: bigint }
  /** Also `null`, `undef` and `poison`. */
  | { kind: 'zero' }
  | { kind: 'aggregate'; items: IrOperand[] }
  | { kind: 'expression'; instruction: IrInstruction }
);

export interface IrInstruction {
  result?: string;
  opcode: string;
  /** The result's type. For `alloca` and `getelementptr`, the type that is pointed to. */
  type: IrType;
  /** A call's first is its callee. */
  operands: IrOperand[];
  /** A branch's targets, a switch's with its default first, or the blocks of a phi's operands. */
  labels: string[];
  /** The indexes of `extractvalue` and `insertvalue`. */
  path: number[];
  /** Keywords such as `volatile`, or a comparison's predicate. */
  flags: string[];
  align?: number;
  /** Its `DILocation`. */
  location?: string;
}

export interface IrFunction {
  name: string;
  kernel: boolean;
  result: IrType;
  parameters: (IrOperand & { name: string })[];
  /** The text of its attribute group. */
  attributes: string;
  /** Its `DISubprogram`. */
  debug?: string;
  blocks: { label: string; instructions: IrInstruction[] }[];
  /** The `DILocalVariable` of each variable that it declares, by the pointer to that variable. */
  variables: Map<string, string>;
}

export interface IrGlobal {
  name: string;
  addressSpace: number;
  type: IrType;
  align: number;
  /** Absent where it is only declared. */
  initial?: IrOperand;
  /** Its `DIGlobalVariableExpression`. */
  debug?: string;
}

export interface IrModule {
  /** Those that are defined. */
  functions: Map<string, IrFunction>;
  globals: Map<string, IrGlobal>;
  /** The text of each node, by its name such as `!12`. */
  metadata: Map<string, string>;
}

export const SHARED_SPACE = 3;
export const CONSTANT_SPACE = 4;

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function scalarType(name: string): IrType {
  const bits = { void: 0, ptr: 32, float: 32, double: 64 }[name] ?? Number(/\d+$/.exec(name)?.[0] ?? 16);
  const size = bits && 2 ** Math.ceil(Math.log2(Math.ceil(bits / 8)));
  return { kind: 'scalar', name, size, align: Math.max(size, 1) };
}

export function structType(members: IrType[], packed: boolean, name?: string): IrType {
  let size = 0;
  const fields = members.map((type) => {
    const offset = packed ? size : roundUp(size, type.align);
    size = offset + type.size;
    return { type, offset };
  });
  const align = packed ? 1 : Math.max(1, ...members.map((type) => type.align));
  return { kind: 'struct', name, fields, size: roundUp(size, align), align };
}

/** The member or element at an index, which for an array may be out of range. */
export function memberOf(type: IrType, index: number): { type: IrType; offset: number } {
  if (type.kind === 'struct') return type.fields[index]!;
  const element = type.kind === 'array' ? type.element : type;
  return { type: element, offset: index * element.size };
}

/** The scalars that a type is made of, in order. */
export function scalarsOf(type: IrType, offset = 0): { name: string; size: number; offset: number }[] {
  if (type.kind === 'scalar') return type.size ? [{ name: type.name, size: type.size, offset }] : [];
  const length = type.kind === 'array' ? type.length : type.fields.length;
  return Array.from({ length }, (_, index) => memberOf(type, index)).flatMap((member) =>
    scalarsOf(member.type, offset + member.offset),
  );
}
