/** A file's host functions and kernels, with their parameters' names and types, from the host's debug information. */
import type { SlotType } from '../../profile/sites';
import type { Argument, Callable, Memory, Passed } from '../../program/callable';
import { isUsersFile } from '../compiler/own-headers';
import { DebugInfo, type DebugNode } from '../ir/debug';
import { HostCode, type HostFunction } from './host-code';

/** A struct with more members than this is no list of arguments. */
const MOST_MEMBERS = 64;

const BYTE = { name: 'void', byteLength: 1, numbers: [{ type: 'u8' as const, offset: 0 }] };

/** WebAssembly has no 16-bit floats, so on the host these names stand for `unsigned short`. */
const HALVES: Record<string, DebugNode> = {
  __gridfold_f16: { name: '_Float16', encoding: 'DW_ATE_float', size: '16' },
  __gridfold_bf16: { name: '__bf16', encoding: 'DW_ATE_float', size: '16' },
};

type Member = Passed & Pick<Argument, 'member' | 'typeText'>;

export class Signatures extends DebugInfo {
  private readonly code: HostCode;

  constructor(
    private readonly ir: string,
    private readonly file: string,
  ) {
    const metadata = new Map(Array.from(ir.matchAll(/^(!\d+) = (.*)$/gm), (found) => [found[1]!, found[2]!]));
    super({ functions: new Map(), globals: new Map(), metadata });
    this.code = new HostCode(ir);
  }

  get hasMain(): boolean {
    return this.own().some(({ debug }) => this.qualified(this.node(debug)) === 'main');
  }

  /** Those that the compiler kept: not a template that nothing uses, nor a static function that it inlined. */
  callables(): Callable[] {
    const own = this.own().filter(({ debug }) => this.qualified(this.node(debug)) !== 'main');
    const called = new Set(own.flatMap((each) => this.code.callees(each).filter((to) => to !== each.symbol)));
    const inlined = new Set(own.flatMap((each) => this.inlinedIn(each)));
    return own.flatMap((each) => {
      const name = this.qualified(this.node(each.debug));
      const isInner = called.has(each.symbol) || inlined.has(each.debug!);
      return name && /^[\w:<>, -]+$/.test(name) ? this.describe(each, name, isInner) : [];
    });
  }

  /** The function whose address a variable holds. */
  heldBy(variable: string, name: string): Callable | undefined {
    const symbol = new RegExp(`^@${variable} = .* ptr @([\\w.$]+)`, 'm').exec(this.ir)?.[1];
    const held = this.code.functions.get(symbol ?? '');
    return held?.debug ? this.describe(held, name, false) : undefined;
  }

  protected override unwrapped(type: DebugNode): DebugNode {
    return Object.hasOwn(HALVES, type.name ?? '') ? HALVES[type.name!]! : super.unwrapped(type);
  }

  private own(): HostFunction[] {
    return [...this.code.functions.values()].filter(({ debug }) => {
      const { file, flags = '' } = this.node(debug);
      return file && !flags.includes('Artificial') && isUsersFile(this.node(file).filename ?? '');
    });
  }

  private inlinedIn({ lines }: HostFunction): string[] {
    const functionOf = (id: string): string =>
      this.node(id).spFlags ? id : functionOf(this.node(id).scope!);
    const outwards = (id: string | undefined): string[] => {
      const { scope, inlinedAt } = this.node(id);
      return inlinedAt ? [functionOf(scope!), ...outwards(inlinedAt)] : [];
    };
    return lines.flatMap((line) => outwards(/!dbg (!\d+)/.exec(line)?.[1]));
  }

  /** With its namespaces. Nothing for a member of a class. */
  private qualified({ name, scope }: DebugNode): string | undefined {
    const outer = this.node(scope);
    if (outer.tag || outer.spFlags) return undefined;
    const prefix = outer.filename === undefined && outer.scope ? this.qualified(outer) : '';
    return [prefix, name].filter(Boolean).join('::');
  }

  private describe(of: HostFunction, name: string, isInner: boolean): Callable {
    const { type, retainedNodes } = this.node(of.debug);
    const isKernel = of.symbol.includes('__device_stub__');
    const role = isKernel ? 'kernel' : !isInner && this.code.launches(of) ? 'launcher' : 'function';
    const [returned, ...types] = this.module.metadata.get(this.node(type).types!)!.match(/!\d+|null/g)!;
    const variables = this.items(retainedNodes);
    const callable: Callable = { name, file: this.file, role, parameters: types.length, arguments: [] };
    for (const [parameter, id] of types.entries()) {
      const own = variables.find(({ arg }) => Number(arg) === parameter + 1)?.name;
      // The function cannot use a parameter that has no name.
      if (!own) continue;
      const members = this.membersOf(this.node(id), '', isKernel ? 'device' : this.code.memoryOf(of, own));
      if (!members || members.length > MOST_MEMBERS)
        callable.refusal ??= `Gridfold cannot make its parameter ${own}, which is ${this.spelt(this.node(id))}.`;
      else
        callable.arguments.push(...members.map((each) => ({ ...each, name: own + each.member, parameter })));
    }
    return { ...callable, result: returned === 'null' ? undefined : this.resultOf(this.node(returned)) };
  }

  private spelt(type: DebugNode): string {
    const base = (): string => this.spelt(this.node(type.baseType));
    if (type.name) return type.name.replace(/std::__\w+::/g, 'std::');
    if (type.tag === 'DW_TAG_pointer_type') return `${base()} *`;
    if (type.tag?.endsWith('reference_type')) return `${base()} &`;
    if (type.tag === 'DW_TAG_array_type') return `${base()}[${this.arrayOf(type).shape.join('][')}]`;
    if (type.tag === 'DW_TAG_const_type' && !base().endsWith('*')) return `const ${base()}`;
    return type.baseType ? base() : type.types ? 'a function' : type.tag ? 'struct' : 'void';
  }

  private isConstant({ tag, baseType }: DebugNode): boolean {
    if (tag === 'DW_TAG_const_type') return true;
    return /typedef|volatile|array/.test(tag ?? '') && this.isConstant(this.node(baseType));
  }

  /** The type of something that is one number, as a `half` is too. */
  private numberOf(type: DebugNode): SlotType | undefined {
    const { element, shape } = this.arrayOf(type);
    const [number, other] = element.numbers;
    const isPointer = this.unwrapped(type).tag === 'DW_TAG_pointer_type';
    return number && !other && !number.part && !isPointer && shape.length === 0 && element.byteLength <= 8
      ? number.type
      : undefined;
  }

  /** What must be given for a value of a type. Nothing where Gridfold cannot make one. */
  private membersOf(written: DebugNode, member: string, memory: Memory): Member[] | undefined {
    const type = this.unwrapped(written);
    const about = { member, typeText: this.spelt(written) };
    const base = this.node(type.baseType);
    const all = (parts: (Member[] | undefined)[]): Member[] | undefined =>
      parts.includes(undefined) ? undefined : (parts.flat() as Member[]);
    if (type.tag?.endsWith('reference_type')) return member ? undefined : this.membersOf(base, '', 'device');
    if (type.name === 'Tensor' || /^optional<at::Tensor>$/.test(type.name ?? ''))
      return [{ ...about, kind: 'tensor' }];
    if (type.tag === 'DW_TAG_pointer_type') {
      const target = this.unwrapped(base);
      if (/^cublas/.test(target.name ?? '')) return [{ ...about, kind: 'cublas' }];
      if (target.name === 'CUstream_st') return [];
      const element = this.spelt(target).endsWith('void') ? BYTE : this.arrayOf(base).element;
      if (element !== BYTE && !this.isPlain(base)) return undefined;
      return [{ ...about, kind: 'buffer', element, writable: !this.isConstant(base), memory }];
    }
    const number = this.numberOf(written);
    if (number) return [{ ...about, kind: 'value', type: number }];
    if (type.tag === 'DW_TAG_array_type') {
      const [length = 0, ...inner] = this.arrayOf(type).shape;
      if (inner.length > 0 || length > MOST_MEMBERS) return undefined;
      return all(Array.from({ length }, (_, at) => this.membersOf(base, `${member}[${at}]`, 'device')));
    }
    const members = this.members(type).map((each) => each.member);
    const isHidden = ({ flags = '' }: DebugNode): boolean =>
      /Private|Protected/.test(flags) || (type.tag === 'DW_TAG_class_type' && !/Public/.test(flags));
    if (!/structure|class/.test(type.tag ?? '') || !type.elements || members.some(isHidden)) return undefined;
    return all(
      members.map(({ name, baseType }) =>
        this.membersOf(this.node(baseType), name ? `${member}.${name}` : member, 'device'),
      ),
    );
  }

  /** Whether a type is all numbers, and so has one layout here and under nvcc. */
  private isPlain(written: DebugNode): boolean {
    const type = this.unwrapped(written);
    if (type.tag === 'DW_TAG_array_type') return this.isPlain(this.node(type.baseType));
    const members = this.members(type);
    if (members.length === 0) return this.numberOf(type) !== undefined;
    return members.every(({ member }) => this.isPlain(this.node(member.baseType)));
  }

  private resultOf(written: DebugNode): Callable['result'] {
    const { name = '', tag = '', baseType } = this.unwrapped(written);
    if (tag.endsWith('reference_type')) return this.resultOf(this.node(baseType));
    if (name === 'Tensor') return { kind: 'tensor' };
    if (name.startsWith('vector<at::Tensor,')) return { kind: 'tensor vector' };
    if (/^(?:tuple|pair)<at::Tensor(?:, at::Tensor)*>$/.test(name)) return { kind: 'tensor tuple' };
    const type = this.numberOf(written);
    return type && { kind: 'value', type };
  }
}
