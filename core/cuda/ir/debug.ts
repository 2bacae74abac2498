/** The user's lines, names and types, from a module's debug information. */
import type { SourcePlace } from '../../profile/source';
import type { NumberType, ValueType } from '../../program/probes';
import { unescapeBytes } from './line-reader';
import { scalarsOf, type IrFunction, type IrGlobal, type IrModule, type IrType } from './syntax';

/** A node's fields as written, with strings unquoted. */
export type DebugNode = Partial<Record<string, string>>;

export type CodePlace = Required<SourcePlace> & { column: number };

/** A value's type, and the lengths of the arrays around it, outermost first. */
export interface ArrayOfValues {
  element: ValueType;
  shape: number[];
}

/** A type of more numbers is described by its first. */
const MAX_NUMBERS = 256;

const WRAPPERS = /^DW_TAG_(?:typedef|(?:const|volatile|restrict|atomic|enumeration)_type)$/;
const POINTERS = /^DW_TAG_(?:pointer|reference|rvalue_reference)_type$/;

const IR_NUMBERS: Record<string, [NumberType, name: string]> = {
  i1: ['bool', 'bool'],
  i8: ['i8', 'char'],
  i16: ['i16', 'short'],
  i32: ['i32', 'int'],
  i64: ['i64', 'long long'],
  ptr: ['u32', 'pointer'],
  half: ['f16', 'half'],
  bfloat: ['bf16', '__nv_bfloat16'],
  float: ['f32', 'float'],
  double: ['f64', 'double'],
};

/** The IR's integers have no sign, so they are taken as signed. */
export function numberTypeOf(scalar: string): NumberType | undefined {
  return IR_NUMBERS[scalar]?.[0];
}

/** For what has no debug information, such as an `extern __shared__` array. */
function arrayOfIrType(type: IrType): ArrayOfValues {
  const shape: number[] = [];
  for (; type.kind === 'array'; type = type.element) shape.push(type.length);
  const name = type.kind === 'scalar' ? IR_NUMBERS[type.name]?.[1] : type.name?.replace(/^\w+\.|\.\d+$/g, '');
  const numbers = scalarsOf(type)
    .slice(0, MAX_NUMBERS)
    .map(({ name: scalar, offset }) => ({ type: numberTypeOf(scalar) ?? 'u8', offset }));
  return { element: { name: name ?? 'struct', byteLength: type.size, numbers }, shape };
}

export class DebugInfo {
  private readonly nodes = new Map<string, DebugNode>();

  constructor(protected readonly module: IrModule) {}

  protected node(id: string | undefined): DebugNode {
    if (id === undefined) return {};
    let node = this.nodes.get(id);
    if (!node) {
      const fields = (this.module.metadata.get(id) ?? '').matchAll(/(\w+): (?:"([^"]*)"|([^,)]+))/g);
      const text = (quoted: string): string => new TextDecoder().decode(unescapeBytes(quoted));
      node = Object.fromEntries(
        Array.from(fields, ([, key, quoted, plain]) => [key, plain ?? text(quoted!)]),
      );
      this.nodes.set(id, node!);
    }
    return node!;
  }

  protected items(id: string | undefined): DebugNode[] {
    return (this.module.metadata.get(id ?? '')?.match(/!\d+/g) ?? []).map((item) => this.node(item));
  }

  /** The line of a location or a function. In one of our own headers, it is the user's line that was inlined there. */
  place(id: string | undefined): CodePlace | undefined {
    if (id === undefined) return undefined;
    const { line, column, scope, file, inlinedAt } = this.node(id);
    const source = this.node(file ?? this.node(scope).file).filename ?? '';
    if (/^\/(?:usr|gridfold|src)\//.test(source) || !Number(line)) return this.place(inlinedAt);
    return { source, line: Number(line), column: Number(column ?? 1) };
  }

  nameOf({ debug, name }: IrFunction): string {
    return this.node(debug).name ?? name;
  }

  /** A function's parameter by its position from 0, with the pointers in it. */
  parameter(of: IrFunction, index: number): { name?: string; pointers: PointerMember[] } {
    const { name, type } =
      [...of.variables.values()]
        .map((id) => this.node(id))
        .find(({ arg, scope }) => scope === of.debug && Number(arg) === index + 1) ?? {};
    return { name, pointers: this.pointers(this.node(type), name ?? '', 0) };
  }

  /** Whether a function's parameters hold or point to a type of this name. */
  takesType(of: IrFunction, name: string): boolean {
    const types = new Set(this.items(this.node(this.node(of.debug).type).types));
    for (const type of types) {
      if (type.name === name) return true;
      if (type.baseType) types.add(this.node(type.baseType));
      for (const { member } of this.members(type)) types.add(member);
    }
    return false;
  }

  variable(global: IrGlobal): { name?: string } & ArrayOfValues {
    const { name, type } = this.node(this.node(global.debug).var);
    return { name, ...(type ? this.arrayOf(this.node(type)) : arrayOfIrType(global.type)) };
  }

  /** A `DILocalVariable`. */
  local(id: string): { name?: string } & ArrayOfValues {
    const { name, type } = this.node(id);
    return { name, ...this.arrayOf(this.node(type)) };
  }

  returnsUnsigned(of: IrFunction): boolean {
    const [result] = this.items(this.node(this.node(of.debug).type).types);
    return result !== undefined && this.unwrapped(result).encoding === 'DW_ATE_unsigned';
  }

  protected unwrapped(type: DebugNode): DebugNode {
    return WRAPPERS.test(type.tag ?? '') && type.baseType ? this.unwrapped(this.node(type.baseType)) : type;
  }

  protected members(type: DebugNode): { member: DebugNode; offset: number }[] {
    return this.items(type.elements)
      .filter(
        ({ tag, flags }) =>
          /^DW_TAG_(?:member|inheritance)$/.test(tag ?? '') && !/Static|BitField/.test(flags ?? ''),
      )
      .map((member) => ({ member, offset: Number(member.offset ?? 0) / 8 }));
  }

  protected arrayOf(written: DebugNode): ArrayOfValues {
    const type = this.unwrapped(written);
    if (type.tag === 'DW_TAG_array_type') {
      const inner = this.arrayOf(this.node(type.baseType));
      const lengths = this.items(type.elements).map(({ count }) => Math.max(0, Number(count) || 0));
      return { element: inner.element, shape: [...lengths, ...inner.shape] };
    }
    const byteLength = Number(type.size ?? 0) / 8;
    return { element: { name: this.typeName(written), byteLength, numbers: this.numbers(type) }, shape: [] };
  }

  private typeName(type: DebugNode): string {
    if (type.name || !type.baseType) return type.name ?? (type.tag ? 'struct' : 'void');
    return this.typeName(this.node(type.baseType)) + (POINTERS.test(type.tag!) ? ' *' : '');
  }

  private numbers(type: DebugNode): ValueType['numbers'] {
    const { tag = '', encoding, size } = type;
    if (POINTERS.test(tag)) return [{ type: 'u32', offset: 0 }];
    if (encoding === 'DW_ATE_boolean') return [{ type: 'bool', offset: 0 }];
    if (type.name === '__bf16') return [{ type: 'bf16', offset: 0 }];
    if (encoding) {
      const letter = encoding === 'DW_ATE_float' ? 'f' : encoding.startsWith('DW_ATE_signed') ? 'i' : 'u';
      return [{ type: `${letter}${size}` as NumberType, offset: 0 }];
    }
    const members = this.members(type).slice(0, tag === 'DW_TAG_union_type' ? 1 : undefined);
    return members
      .flatMap(({ member, offset }) => {
        const { element, shape } = this.arrayOf(this.node(member.baseType));
        const length = Math.min(
          MAX_NUMBERS,
          shape.reduce((a, b) => a * b, 1),
        );
        // A half's one member is the number itself.
        const name = member.name && member.name !== '__x' ? `.${member.name}` : '';
        return Array.from({ length }, (_, i) =>
          element.numbers.map(({ type, offset: within, part = '' }) => ({
            type,
            offset: offset + i * element.byteLength + within,
            part: `${name}${shape.length > 0 ? `[${i}]` : ''}${part}`,
          })),
        ).flat();
      })
      .slice(0, MAX_NUMBERS);
  }

  private pointers(written: DebugNode, name: string, offset: number): PointerMember[] {
    const type = this.unwrapped(written);
    if (POINTERS.test(type.tag ?? '')) {
      const target = this.unwrapped(this.node(type.baseType));
      // A pointer to a function, such as to a table of virtual ones, is no address in the heap.
      if (target.types || target.name === '__vtbl_ptr_type') return [];
      const { element } = this.arrayOf(this.node(type.baseType));
      return [{ name, offset, element: element.byteLength ? element : undefined }];
    }
    if (type.tag === 'DW_TAG_array_type') {
      const inner = this.node(type.baseType);
      const { element, shape } = this.arrayOf(type);
      if (shape.length > 1 || this.pointers(inner, name, 0).length === 0) return [];
      return Array.from({ length: shape[0]! }, (_, i) =>
        this.pointers(inner, `${name}[${i}]`, offset + i * element.byteLength),
      ).flat();
    }
    if (type.tag === 'DW_TAG_union_type') return [];
    return this.members(type).flatMap(({ member, offset: at }) =>
      this.pointers(this.node(member.baseType), member.name ? `${name}.${member.name}` : name, offset + at),
    );
  }
}

export interface PointerMember {
  name: string;
  offset: number;
  element?: ValueType;
}
