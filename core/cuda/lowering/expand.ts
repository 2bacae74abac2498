/**
 * Turns a kernel's unoptimised LLVM IR into one graph, by inlining every call. All that passes between blocks goes
 * through local variables, as it mostly does in such IR, and `promote` then makes SSA values of them.
 */
import type { Dim3 } from '../../profile/launch';
import { DEVICE_FAULTS } from '../abi';
import { numberTypeOf, type CodePlace } from '../ir/debug';
import {
  memberOf,
  roundUp,
  scalarsOf,
  SHARED_SPACE,
  type IrFunction,
  type IrInstruction,
  type IrOperand,
  type IrType,
} from '../ir/syntax';
import { arithmetic, ssaTypeOf, UNSUPPORTED_TYPES } from './arithmetic';
import { Expansion, type AccessOptions } from './expansion';
import { addressSteps, type ModuleGlobals } from './globals';
import {
  argument,
  builtin,
  BUILTIN_VARIABLES,
  constant,
  newValue,
  word,
  type Region,
  type SsaBlock,
  type SsaType,
  type SsaValue,
} from './graph';
import { callPrimitive, print, unmangled } from './primitives';

/** CUDA's own limit. */
const MAX_PRINTED_VALUES = 32;

/** Inlining can double a kernel at each level of calls. */
const MAX_BLOCKS = 200_000;

const UNSUPPORTED: Record<string, string> = {
  asm: 'Inline PTX (asm) is not supported.',
  atomicrmw: "The compiler's own atomics are not supported in kernels. Use atomicAdd and its like.",
  cmpxchg: "The compiler's own atomics are not supported in kernels. Use atomicCAS.",
};

/** One inlined call. A value is its scalars, in order. */
interface Frame {
  of: IrFunction;
  values: Map<string, SsaValue[]>;
  blocks: Map<string, SsaBlock>;
  /** The variable that stands for each phi, and for the result under the empty name. */
  slots: Map<string, SsaValue>;
  allocated: Map<string, IrType>;
  exit: SsaBlock;
}

/** Where each of a kernel's arguments lies in their uniform. */
export function argumentLayout(kernel: IrFunction): { offset: number; type: IrType }[] {
  let end = 0;
  return kernel.parameters.map(({ type: passed, byValue: type = passed }) => {
    const offset = roundUp(end, Math.max(4, type.align));
    end = offset + type.size;
    return { offset, type };
  });
}

export class KernelExpander {
  readonly code: Expansion;
  private readonly addresses = new Map<string, SsaValue>();
  private readonly frames: Frame[] = [];

  constructor(
    private readonly globals: ModuleGlobals,
    kernel: IrFunction,
    threads: Dim3 | undefined,
    probed: boolean,
  ) {
    const start = globals.debug.place(kernel.debug) ?? { source: '', line: 1, column: 1 };
    this.code = new Expansion(probed, start);
    this.defineBuiltins(threads);
    const args = argumentLayout(kernel).map(({ offset, type }, index) => {
      const slot = this.code.slot(
        kernel.parameters[index]!.name,
        roundUp(type.size, 4),
        Math.max(4, type.align),
      );
      for (let at = 0; at < type.size; at += 4)
        this.code.store(this.code.at(slot, at), argument((offset + at) / 4));
      return kernel.parameters[index]!.byValue ? [slot] : this.load(slot, type);
    });
    this.inline(kernel, args);
  }

  /** The module's variables that the kernel names. */
  get regions(): Region[] {
    return [...this.addresses.values()].flatMap(({ region }) => (region?.global ? region : []));
  }

  private get frame(): Frame {
    return this.frames.at(-1)!;
  }

  /** A block's shape is unknown until a launch. */
  private defineBuiltins(threads: Dim3 | undefined): void {
    const { code } = this;
    const ids = threads?.map((length, axis) => {
      const stride = threads.slice(0, axis).reduce((a, b) => a * b, 1);
      const id = length === 1 ? word(0) : code.binary('udiv', builtin('thread'), stride);
      return threads.slice(axis + 1).some((above) => above > 1) ? code.binary('urem', id, length) : id;
    });
    for (const name of BUILTIN_VARIABLES) {
      const slot = code.slot(name, 12);
      const known = name === 'threadIdx' ? ids : name === 'blockDim' ? threads?.map(word) : undefined;
      const values = known ?? (['x', 'y', 'z'] as const).map((axis) => builtin(`${name}.${axis}`));
      values.forEach((value, axis) => code.store(code.at(slot, 4 * axis), value));
      this.addresses.set(name, slot);
    }
  }

  private addressOf(name: string): SsaValue {
    const global = this.globals.module.globals.get(name);
    if (!global) return word(this.globals.functionPointer(name));
    if (!this.addresses.has(name)) {
      const space = global.addressSpace === SHARED_SPACE ? 'shared' : 'heap';
      if (space === 'heap' && !global.initial && !name.startsWith('_ZT'))
        this.code.refuse(
          `${unmangled(name)} is used in a kernel, but is not defined in this file or its headers.`,
        );
      const region = { space, name, byteLength: global.type.size, align: global.align, global } as const;
      this.addresses.set(name, newValue('address', 'i32', [], { region }));
    }
    return this.addresses.get(name)!;
  }

  private typeOf(scalar: string): SsaType {
    const type = ssaTypeOf(scalar);
    if (!type)
      this.code.refuse(
        `${UNSUPPORTED_TYPES[scalar] ?? `An integer of ${scalar.slice(1)} bits`} is not supported in kernels.`,
      );
    return type ?? 'i32';
  }

  private zeros(type: IrType): SsaValue[] {
    return scalarsOf(type).map(({ name }) => constant(ssaTypeOf(name) ?? 'i32', 0));
  }

  private scalars(operand: IrOperand): SsaValue[] {
    // prettier-ignore
    switch (operand.kind) {
      case 'local': return this.frame.values.get(operand.name) ?? this.zeros(operand.type);
      case 'global': return [this.addressOf(operand.name)];
      case 'number': return [constant(this.typeOf(scalarsOf(operand.type)[0]!.name), operand.bits)];
      case 'zero': return this.zeros(operand.type);
      case 'aggregate': return operand.items.flatMap((item) => this.scalars(item));
      case 'expression': return this.evaluate(operand.instruction) ?? this.zeros(operand.type);
    }
  }

  private scalar(operand: IrOperand | undefined): SsaValue {
    return (operand && this.scalars(operand)[0]) ?? word(0);
  }

  private load(pointer: SsaValue, type: IrType, options?: AccessOptions): SsaValue[] {
    return scalarsOf(type).map(({ name, offset }) =>
      this.code.load(this.code.at(pointer, offset), this.typeOf(name), {
        ...options,
        number: numberTypeOf(name),
      }),
    );
  }

  private store(pointer: SsaValue, type: IrType, values: SsaValue[], options?: AccessOptions): void {
    scalarsOf(type).forEach(({ name, offset }, i) =>
      this.code.store(this.code.at(pointer, offset), values[i]!, { ...options, number: numberTypeOf(name) }),
    );
  }

  private slotFor(name: string, type: IrType): SsaValue {
    const { slots } = this.frame;
    if (!slots.has(name)) slots.set(name, this.code.slot('', type.size));
    return slots.get(name)!;
  }

  private inline(callee: IrFunction, args: SsaValue[][]): SsaValue[] | undefined {
    const { code } = this;
    const { debug } = this.globals;
    if (this.frames.some(({ of }) => of === callee))
      return void code.refuse(
        `Recursion is not supported in kernels: ${debug.nameOf(callee)} calls itself. Write it as a loop.`,
      );
    if (code.graph.length > MAX_BLOCKS)
      return void code.refuse('This kernel is too large once its calls are inlined.');
    const { place: caller, operation } = code;
    const isUsers = debug.place(callee.debug) !== undefined;
    code.operation = isUsers ? undefined : (operation ?? debug.nameOf(callee).replace(/<.*/, ''));
    const values = new Map(callee.parameters.map(({ name }, i) => [name, args[i]!]));
    const blocks = new Map(callee.blocks.map(({ label }) => [label, code.newBlock()]));
    this.frames.push({
      of: callee,
      values,
      blocks,
      slots: new Map(),
      allocated: new Map(),
      exit: code.newBlock(),
    });
    code.jump(blocks.get(callee.blocks[0]!.label)!);
    for (const block of callee.blocks) this.expandBlock(block, isUsers);
    code.enter(this.frame.exit);
    const result = this.load(this.slotFor('', callee.result), callee.result);
    this.frames.pop();
    Object.assign(code, { place: caller, operation });
    return result;
  }

  private expandBlock({ label, instructions }: IrFunction['blocks'][number], isUsers: boolean): void {
    const { code, frame } = this;
    const begun = new Set<number>();
    code.enter(frame.blocks.get(label)!);
    for (const instruction of instructions) {
      const place = this.globals.debug.place(instruction.location);
      code.place = place ?? code.place;
      const isLast = instruction === instructions.at(-1);
      if (
        code.probed &&
        isUsers &&
        place &&
        !isLast &&
        instruction.opcode !== 'phi' &&
        !begun.has(place.line)
      ) {
        begun.add(place.line);
        code.add('line', 'void', [], { site: code.site({ kind: 'line' } as const) });
      }
      const result = isLast ? this.terminate(instruction, label) : this.evaluate(instruction);
      if (instruction.result && result) frame.values.set(instruction.result, result);
    }
  }

  private terminate({ opcode, operands, labels }: IrInstruction, from: string): undefined {
    const { code, frame } = this;
    for (const { label, instructions } of labels.length ? frame.of.blocks : []) {
      for (const phi of labels.includes(label) ? instructions : []) {
        const operand = phi.opcode === 'phi' && phi.operands[phi.labels.indexOf(from)];
        if (operand) this.store(this.slotFor(phi.result!, phi.type), phi.type, this.scalars(operand));
      }
    }
    const targets = labels.map((label) => frame.blocks.get(label)!);
    const [first, ...others] = operands;
    if (opcode === 'ret') {
      if (first) this.store(this.slotFor('', first.type), first.type, this.scalars(first));
      code.jump(frame.exit);
    } else if (opcode === 'switch') {
      const cases = others.map((each, i) => ({ value: this.scalar(each), target: targets[i + 1]! }));
      code.choose(this.scalar(first), cases, targets[0]!);
    } else if (opcode === 'br' && first) code.branch(this.scalar(first), targets[0]!, targets[1]!);
    else if (opcode === 'br') code.jump(targets[0]!);
    else if (opcode !== 'unreachable')
      code.refuse(`This statement is not supported in kernels (LLVM's ${opcode}).`);
    return undefined;
  }

  private evaluate(instruction: IrInstruction): SsaValue[] | undefined {
    const { code } = this;
    const { opcode, type, operands, result = '', flags, align } = instruction;
    const [first, second, third] = operands as [IrOperand, IrOperand, IrOperand];
    const access = { align, volatile: flags.includes('volatile') || flags.includes('atomic') };
    switch (opcode) {
      case 'alloca':
        this.frame.allocated.set(result, type);
        return [code.slot(result.replace(/\.addr$/, ''), type.size, align)];
      case 'load':
        return this.load(this.scalar(first), type, access);
      case 'store':
        return void this.store(this.scalar(second), type, this.scalars(first), access);
      case 'phi':
        return this.load(this.slotFor(result, type), type);
      case 'getelementptr':
        return [
          addressSteps(instruction).reduce((pointer, { index, bytes }) => {
            const count = index ? code.convert(this.scalar(index), 'i32', true) : word(1);
            return code.at(pointer, code.binary('mul', count, bytes));
          }, this.scalar(first)),
        ];
      case 'select':
        return this.scalars(second).map((yes, i) =>
          code.pure('select', yes.type, [this.scalar(first), yes, this.scalars(third)[i]!]),
        );
      case 'extractvalue':
      case 'insertvalue':
        return this.member(instruction);
      case 'call':
        return this.call(instruction);
    }
    if (operands.length === 0)
      return void code.refuse(
        UNSUPPORTED[opcode] ?? `This operation is not supported in kernels (LLVM's ${opcode}).`,
      );
    const name = type.kind === 'scalar' ? type.name : 'vector';
    const args = [this.scalar(first), this.scalar(second)] as [SsaValue, SsaValue];
    return [arithmetic(code, opcode, flags.at(-1) ?? '', this.typeOf(name), args)];
  }

  private member({ type, path, operands: [whole, part] }: IrInstruction): SsaValue[] {
    let member = { type, offset: 0 };
    for (const index of path) {
      const inner = memberOf(member.type, index);
      member = { type: inner.type, offset: member.offset + inner.offset };
    }
    const start = scalarsOf(type).filter(({ offset }) => offset < member.offset).length;
    const count = scalarsOf(member.type).length;
    const values = this.scalars(whole!);
    return part ? values.toSpliced(start, count, ...this.scalars(part)) : values.slice(start, start + count);
  }

  private call({ type, operands: [callee, ...operands] }: IrInstruction): SsaValue[] | undefined {
    const { code } = this;
    const args = operands.map((operand) => {
      const { byValue, align } = operand;
      if (!byValue) return this.scalars(operand);
      const copy = code.slot('', byValue.size, align);
      code.copy(copy, this.scalar(operand), word(byValue.size), { align });
      return [copy];
    });
    if (callee!.kind !== 'global') return this.callThrough(this.scalar(callee), type, operands, args);
    const defined = this.globals.module.functions.get(callee!.name);
    if (defined) return this.inline(defined, args);
    if (callee!.name === 'vprintf') return this.printf(args[0]![0]!, operands[1]!);
    const align = Math.min(
      16,
      ...operands.flatMap((each) => (scalarsOf(each.type)[0]?.name === 'ptr' ? (each.align ?? 1) : [])),
    );
    const result = type.kind === 'scalar' ? this.typeOf(type.name) : 'void';
    const value = callPrimitive(code, callee!.name, { type: result, args: args.flat(), align });
    return value && [value];
  }

  /** Clang packs the values into a struct. */
  private printf(format: SsaValue, buffer: IrOperand): SsaValue[] {
    const packed = buffer.kind === 'local' && this.frame.allocated.get(buffer.name);
    const values = packed ? this.load(this.scalar(buffer), packed) : [];
    if (values.length > MAX_PRINTED_VALUES)
      this.code.refuse(`A kernel's printf takes at most ${MAX_PRINTED_VALUES} values.`);
    print(
      this.code,
      format,
      values.map((value) => (value.type === 'i64' ? value : this.code.convert(value, 'i32'))),
    );
    return [word(values.length)];
  }

  /** A call through a pointer is a choice among the functions of its type whose addresses are taken. */
  private callThrough(
    pointer: SsaValue,
    type: IrType,
    operands: IrOperand[],
    args: SsaValue[][],
  ): SsaValue[] {
    const { code } = this;
    const signature = (result: IrType, parameters: IrOperand[]): string =>
      JSON.stringify([result, parameters.map((each) => each.byValue ?? each.type)]);
    const cases = this.globals.pointedTo
      .filter((each) => signature(each.result, each.parameters) === signature(type, operands))
      .map((each) => ({
        each,
        value: word(this.globals.functionPointer(each.name)),
        target: code.newBlock(),
      }));
    const [stray, after] = [code.newBlock(), code.newBlock()];
    const result = code.slot('', type.size);
    code.choose(pointer, cases, stray);
    for (const { each, target } of cases) {
      code.enter(target);
      // One that is already running may only share the type, so it is not refused unless the thread gets there.
      if (this.frames.some(({ of }) => of === each)) code.jump(stray);
      else {
        this.store(result, type, this.inline(each, args) ?? this.zeros(type));
        code.jump(after);
      }
    }
    code.enter(stray);
    code.stop(DEVICE_FAULTS.trap);
    code.enter(after);
    return this.load(result, type);
  }
}

/** The kernel's closing brace. */
export function endOf({ debug }: ModuleGlobals, kernel: IrFunction): CodePlace | undefined {
  const last = kernel.blocks
    .flatMap(({ instructions }) => instructions)
    .findLast(({ opcode }) => opcode === 'ret');
  return debug.place(last?.location);
}
