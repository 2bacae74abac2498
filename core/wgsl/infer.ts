/** The types of expressions in a valid shader. Where a type cannot be told, the answer is `undefined`. */
import type { Scalar } from '../profile/block-trace';
import { entryOf } from '../profile/collections';
import { isFloatLiteral, type Specialised } from './constants';
import { declarationOf, dependenciesFirst, type Call, type Expression, type Variable } from './syntax';
import {
  firstScalar,
  isData,
  resolveType,
  scalarCount,
  scalarType,
  sequenceType,
  vectorType,
  type DataType,
  type Type,
} from './types';

/** `abstract` marks a literal without a suffix, which takes its type from what it is combined with. */
type Inferred = (Type & { abstract?: boolean }) | undefined;

const [BOOL, I32, U32, F32] = [scalarType('bool'), scalarType('i32'), scalarType('u32'), scalarType('f32')];

/** A struct that only a built-in function can make. It has no layout, since it cannot lie in memory. */
function resultStruct(name: string, members: Record<string, DataType>): DataType {
  const listed = Object.entries(members).map(([member, type]) => ({ name: member, type, offset: 0 }));
  return { kind: 'struct', name, members: listed, size: 0, align: 1 };
}

function matrixType(scalar: DataType, columns: number, rows: number): DataType {
  return sequenceType('matrix', vectorType(scalar, rows), columns);
}

function rowsOf(matrix: DataType): number {
  return 'element' in matrix ? scalarCount(matrix.element) : 1;
}

/** The built-in functions whose result does not have the type of their arguments. */
const RESULTS: [name: RegExp, result: (first: DataType) => Inferred][] = [
  [/^(all|any|subgroup(All|Any))$/, () => BOOL],
  [/^(arrayLength|pack.*|dot4U8Packed)$/, () => U32],
  [/^dot4I8Packed$/, () => I32],
  [/^(dot|length|distance|determinant)$/, firstScalar],
  [/^atomic(?!Compare)/, (first) => scalarType(firstScalar(first).scalar)],
  [/^(subgroupBallot|unpack4xU8)$/, () => vectorType(U32, 4)],
  [/^unpack4xI8$/, () => vectorType(I32, 4)],
  [/^unpack4x8/, () => vectorType(F32, 4)],
  [/^unpack2x16/, () => vectorType(F32, 2)],
  [/^(subgroup|quad|workgroupUniformLoad|extractBits|insertBits|ldexp)/, (first) => first],
  [
    /^atomicCompare/,
    (first) =>
      resultStruct('exchange', { old_value: scalarType(firstScalar(first).scalar), exchanged: BOOL }),
  ],
  [/^modf$/, (first) => resultStruct('modf', { fract: first, whole: first })],
  [
    /^frexp$/,
    (first) =>
      resultStruct('frexp', { fract: first, exp: 'count' in first ? vectorType(I32, first.count) : I32 }),
  ],
  [
    /^transpose$/,
    (first) => matrixType(firstScalar(first), rowsOf(first), scalarCount(first) / rowsOf(first)),
  ],
];

function textureResult(call: string, operands: Inferred[]): Inferred {
  const texture = operands.find((type) => type?.kind === 'opaque');
  if (texture?.kind !== 'opaque' || call === 'textureStore') return undefined;
  const { name, parameter = '' } = texture;
  if (call.startsWith('textureNum')) return U32;
  if (call === 'textureDimensions') return /_1d/.test(name) ? U32 : vectorType(U32, /_3d/.test(name) ? 3 : 2);
  if (name.includes('depth') && !call.startsWith('textureGather')) return F32;
  return vectorType(/^u32$|uint$/.test(parameter) ? U32 : /^i32$|sint$/.test(parameter) ? I32 : F32, 4);
}

function literalType(text: string): Inferred {
  if (text === 'true' || text === 'false') return BOOL;
  const float = isFloatLiteral(text);
  const suffixes: Record<string, Scalar> = float ? { f: 'f32', h: 'f16' } : { i: 'i32', u: 'u32' };
  const scalar = suffixes[text.at(-1)!];
  return scalar ? scalarType(scalar) : { ...(float ? F32 : I32), abstract: true };
}

function pointee(type: Inferred): Inferred {
  return type?.kind === 'pointer' ? type.to : type;
}

/** The scalar or vector that results from combining these component by component. */
function combine(operands: Inferred[]): Inferred {
  if (operands.length === 0 || !operands.every(isData)) return undefined;
  const typed = operands as (DataType & { abstract?: boolean })[];
  const concrete = typed.find((type) => !type.abstract);
  const scalar = firstScalar(
    concrete ?? typed.find((type) => firstScalar(type).scalar === 'f32') ?? typed[0]!,
  );
  const vector = typed.find((type) => type.kind === 'vector');
  return { ...(vector?.kind === 'vector' ? vectorType(scalar, vector.count) : scalar), abstract: !concrete };
}

function binaryType(operator: string, left: Inferred, right: Inferred): Inferred {
  if (operator === '<<' || operator === '>>') return left;
  if (left?.kind === 'matrix') {
    if (right?.kind === 'vector') return left.element;
    return right?.kind === 'matrix' ? matrixType(firstScalar(left), right.count, rowsOf(left)) : left;
  }
  if (right?.kind === 'matrix')
    return left?.kind === 'vector' ? vectorType(firstScalar(right), right.count) : right;
  const combined = combine([left, right]);
  if (!/^(?:[<>]=?|[=!]=)$/.test(operator)) return combined;
  return combined?.kind === 'vector' ? vectorType(BOOL, combined.count) : combined && BOOL;
}

function memberType(base: Inferred, member: string): Inferred {
  if (base?.kind === 'struct') return base.members.find(({ name }) => name === member)?.type;
  if (base?.kind !== 'vector') return undefined;
  const type = member.length === 1 ? base.element : vectorType(base.element, member.length);
  return { ...type, abstract: base.abstract };
}

/** Literals that a value known only at run time chooses among have their default type. */
function concretely(type: Inferred, chooser: Inferred): Inferred {
  return type && { ...type, abstract: type.abstract && chooser?.abstract };
}

function callType(shader: Specialised, { callee, args }: Call): Inferred {
  const declaration = declarationOf(shader.module, callee);
  if (declaration?.kind === 'function')
    return declaration.returns && resolveType(shader, declaration.returns);
  const named = resolveType(shader, callee.name === 'bitcast' ? (callee.template[0] ?? callee) : callee);
  if (named.kind !== 'opaque') return named;
  const operands = args.map((argument) => pointee(typeOf(shader, argument)));
  const [first] = operands;
  if (callee.name.startsWith('texture')) return textureResult(callee.name, operands);
  if (callee.name === 'subgroupElect') return BOOL;
  if (!isData(first)) return undefined;
  if (callee.name === 'array') {
    const element = first.kind === 'scalar' || first.kind === 'vector' ? combine(operands) : first;
    return isData(element)
      ? { ...sequenceType('array', element, args.length), abstract: element.abstract }
      : undefined;
  }
  if (/^vec[234]$/.test(callee.name)) {
    const combined = combine(operands);
    const count = Number(callee.name[3]);
    return isData(combined) ? { ...combined, ...vectorType(firstScalar(combined), count) } : undefined;
  }
  if (callee.name.startsWith('mat')) {
    const scalar = firstScalar((combine(operands) as DataType | undefined) ?? first);
    return matrixType(scalar.scalar === 'f16' ? scalar : F32, Number(callee.name[3]), Number(callee.name[5]));
  }
  const special = RESULTS.find(([name]) => name.test(callee.name));
  const concrete = { ...first, abstract: false };
  if (special) return special[1](concrete);
  if (callee.name === 'select') return concretely(combine(operands.slice(0, 2)), operands[2]);
  return combine(operands);
}

const types = new WeakMap<Specialised, Map<Expression, Inferred>>();
const inferred = new WeakMap<Specialised, Map<Variable, Inferred>>();

export function typeOfVariable(shader: Specialised, variable: Variable): Inferred {
  if (variable.type) return resolveType(shader, variable.type);
  const known = inferred.get(shader) ?? new Map<Variable, Inferred>();
  inferred.set(shader, known);
  for (const each of dependenciesFirst(
    shader.module,
    [variable],
    (other) => known.has(other) || !!other.type,
  )) {
    known.set(each, undefined);
    const type = each.value && typeOf(shader, each.value);
    known.set(each, type && { ...type, abstract: type.abstract && each.keyword === 'const' });
  }
  return known.get(variable);
}

/** A pointer made by `&` is given the type that it points at. */
export function typeOf(shader: Specialised, expression: Expression): Inferred {
  const known = entryOf(types, shader, () => new Map<Expression, Inferred>());
  if (!known.has(expression)) known.set(expression, infer(shader, expression));
  return known.get(expression);
}

function infer(shader: Specialised, expression: Expression): Inferred {
  switch (expression.kind) {
    case 'literal':
      return literalType(expression.text);
    case 'group':
      return typeOf(shader, expression.inner);
    case 'name': {
      const declaration = declarationOf(shader.module, expression);
      return declaration?.kind === 'variable' ? typeOfVariable(shader, declaration) : undefined;
    }
    case 'call':
      return callType(shader, expression);
    case 'unary':
      return pointee(typeOf(shader, expression.operand));
    case 'binary':
      return binaryType(
        expression.operator,
        typeOf(shader, expression.left),
        typeOf(shader, expression.right),
      );
    case 'member':
      return memberType(pointee(typeOf(shader, expression.base)), expression.member);
    case 'index': {
      const base = pointee(typeOf(shader, expression.base));
      return base && 'element' in base ? base.element : undefined;
    }
  }
}
