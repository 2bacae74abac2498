/** WGSL's types, laid out by https://www.w3.org/TR/WGSL/#memory-layouts */
import type { Scalar } from '../profile/block-trace';
import { countOf, formatCount } from '../profile/format';
import type { SlotType } from '../profile/sites';
import { evaluateConstant, type Specialised } from './constants';
import { attributeOf, declarationOf, type Expression, type Name, type Variable } from './syntax';
import { failureAt } from './text';

/** In bytes. An array whose length is set at run time counts as empty. */
interface Layout {
  size: number;
  align: number;
}

export interface ScalarType<Of = Scalar> extends Layout {
  kind: 'scalar';
  scalar: Of;
  atomic: boolean;
}

/** A matrix is a sequence of column vectors. */
export interface SequenceType<Of = Scalar> extends Layout {
  kind: 'vector' | 'matrix' | 'array';
  element: DataType<Of>;
  /** 0 for an array whose length is set at run time. */
  count: number;
  stride: number;
}

export interface StructType<Of = Scalar> extends Layout {
  kind: 'struct';
  name: string;
  members: { name: string; type: DataType<Of>; offset: number }[];
}

export type DataType<Of = Scalar> = ScalarType<Of> | SequenceType<Of> | StructType<Of>;

/** The type of a buffer in either language. CUDA has more kinds of number. */
export type BufferType = DataType<SlotType>;

/** `opaque` is a texture, a sampler or anything else that is not plain data. */
export type Type =
  DataType | { kind: 'pointer'; to: DataType } | { kind: 'opaque'; name: string; parameter?: string };

const SUFFIXES: Record<string, Scalar> = { i: 'i32', u: 'u32', f: 'f32', h: 'f16' };

function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function isScalarName(name: string): name is Scalar {
  return /^(?:[iuf]32|f16|bool)$/.test(name);
}

export function isData(type: Type | undefined): type is DataType {
  return type !== undefined && 'size' in type;
}

export function scalarType(scalar: Scalar, atomic = false): ScalarType {
  const size = scalar === 'f16' ? 2 : 4;
  return { kind: 'scalar', scalar, atomic, size, align: size };
}

export function vectorType(element: DataType, count: number): SequenceType {
  const align = element.size * (count === 2 ? 2 : 4);
  return { kind: 'vector', element, count, stride: element.size, size: element.size * count, align };
}

export function sequenceType<Of>(
  kind: 'matrix' | 'array',
  element: DataType<Of>,
  count: number,
): SequenceType<Of> {
  const stride = roundUp(element.size, element.align);
  return { kind, element, count, stride, size: stride * count, align: element.align };
}

/** The type of a value's first scalar. */
export function firstScalar<Of>(type: DataType<Of>): ScalarType<Of> {
  if (type.kind === 'scalar') return type;
  return firstScalar(type.kind === 'struct' ? type.members[0]!.type : type.element);
}

/** How many scalars a value holds, padding aside. */
export function scalarCount(type: BufferType): number {
  if (type.kind === 'scalar') return 1;
  if (type.kind !== 'struct') return type.count * scalarCount(type.element);
  return type.members.reduce((sum, member) => sum + scalarCount(member.type), 0);
}

/** The array whose length is set at run time, which can only end a buffer, and the offset where it starts. */
export function runtimeArrayOf<Of>(
  type: DataType<Of>,
): { offset: number; array: SequenceType<Of> } | undefined {
  const last = type.kind === 'struct' ? type.members.at(-1)! : { type, offset: 0 };
  return last.type.kind === 'array' && last.type.count === 0
    ? { offset: last.offset, array: last.type }
    : undefined;
}

/** A type as WGSL writes it. */
export function typeName(type: BufferType): string {
  if (type.kind === 'scalar') return type.atomic ? `atomic<${type.scalar}>` : type.scalar;
  if (type.kind === 'struct') return type.name;
  const { kind, element, count } = type;
  if (kind === 'array') return `array<${typeName(element)}${count > 0 ? `, ${count}` : ''}>`;
  const { scalar } = firstScalar(type);
  const suffix = Object.keys(SUFFIXES).find((letter) => SUFFIXES[letter] === scalar) ?? `<${scalar}>`;
  return kind === 'vector' ? `vec${count}${suffix}` : `mat${count}x${scalarCount(element)}${suffix}`;
}

/** A buffer's bytes in words, such as `96 bytes = 6 × vec3f, stride 16`. Its array must have been given a length. */
export function describeLayout(type: BufferType): string {
  const last = type.kind === 'struct' ? type.members.at(-1)! : { type, offset: 0 };
  const total = countOf(type.size, 'byte');
  if (last.type.kind !== 'array' || last.offset + last.type.size !== type.size)
    return `${total} = ${typeName(type)}`;
  const { count, element, stride } = last.type;
  const head = last.offset > 0 ? `${countOf(last.offset, 'byte')} + ` : '';
  return `${total} = ${head}${formatCount(count)} × ${typeName(element)}, stride ${formatCount(stride)}`;
}

class Resolver {
  #depth = 0;

  constructor(readonly shader: Specialised) {}

  resolve(expression: Expression): Type {
    if (expression.kind !== 'name') throw this.#notData(expression);
    if (++this.#depth > 255)
      throw failureAt(this.shader.module.code, expression, 'this type contains itself.');
    const declaration = declarationOf(this.shader.module, expression);
    const type =
      declaration?.kind === 'alias'
        ? this.resolve(declaration.type)
        : declaration?.kind === 'struct' && declaration.members.length > 0
          ? this.#struct(declaration.name, declaration.members)
          : this.#predeclared(expression);
    this.#depth--;
    return type;
  }

  #data(expression: Expression): DataType {
    const type = this.resolve(expression);
    if (!isData(type)) throw this.#notData(expression);
    return type;
  }

  #predeclared({ name, template: [first, second] }: Name): Type {
    if (isScalarName(name)) return scalarType(name);
    const [, columns, rows, suffix] = /^(?:vec|mat([234])x)([234])([iufh]?)$/.exec(name) ?? [];
    if (rows && (suffix || first)) {
      const vector = vectorType(suffix ? scalarType(SUFFIXES[suffix]!) : this.#data(first!), Number(rows));
      return columns ? sequenceType('matrix', vector, Number(columns)) : vector;
    }
    if (name === 'atomic' && first) return scalarType(firstScalar(this.#data(first)).scalar, true);
    if (name === 'array' && first) {
      return sequenceType('array', this.#data(first), second ? evaluateConstant(this.shader, second) : 0);
    }
    // Untyped bytes, which `bufferView` gives a type, are shown as words.
    if (name === 'buffer')
      return sequenceType(
        'array',
        scalarType('u32'),
        first ? Math.ceil(evaluateConstant(this.shader, first) / 4) : 0,
      );
    if (name === 'ptr' && second) return { kind: 'pointer', to: this.#data(second) };
    return { kind: 'opaque', name, ...(first?.kind === 'name' && { parameter: first.name }) };
  }

  #struct(name: string, declared: Variable[]): StructType {
    let [end, align] = [0, 1];
    const members = declared.map((member) => {
      const type = this.#data(member.type!);
      const memberAlign = this.#attribute(member, 'align') ?? type.align;
      const offset = roundUp(end, memberAlign);
      end = offset + (this.#attribute(member, 'size') ?? type.size);
      align = Math.max(align, memberAlign);
      return { name: member.name, type, offset };
    });
    return { kind: 'struct', name, members, size: roundUp(end, align), align };
  }

  #attribute(member: Variable, name: string): number | undefined {
    const argument = attributeOf(member, name)?.args[0];
    return argument && evaluateConstant(this.shader, argument);
  }

  #notData(expression: Expression): Error {
    const { code } = this.shader.module;
    const text = code.slice(expression.start, expression.end);
    return failureAt(code, expression, `${text} is not a type of data that Gridfold knows.`);
  }
}

export function resolveType(shader: Specialised, expression: Expression): Type {
  return new Resolver(shader).resolve(expression);
}
