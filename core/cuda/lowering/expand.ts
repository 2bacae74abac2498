/**
 * Turns a kernel's unoptimised LLVM IR into one graph, by inlining every call. All that passes between blocks goes
 * through local variables, as it mostly does in such IR, and `promote` then makes SSA values of them.
 */
import type { Dim3 } from '../../profile/launch';
import { DEVICE_FAULTS, WRAPPED } from '../abi';
import { isHalf, SLOT_BYTES, type HalfType } from '../../profile/sites';
import {
  memberOf,
  roundUp,
  scalarsOf,
  type IrFunction,
  type IrInstruction,
  type IrOperand,
  type IrType,
} from '../ir/syntax';
import { load, store, typeOf, zeros } from './aggregates';
import { arithmetic } from './arithmetic';
import { Definitions } from './definitions';
import type { DraftTerm } from './draft-sites';
import { Expansion, type AccessOptions } from './expansion';
import { addressSteps, type ModuleGlobals } from './globals';
import { argument, constant, word, type Region, type SsaBlock, type SsaValue } from './graph';
import { argumentLayout } from './kernel-function';
import { NamedMemory } from './named-memory';
import { callPrimitive, print } from './primitives';
import { slotOf } from './promote';
import { indicesOf, slotTypeOf } from './terms';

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
  /** The 64-bit indices that Clang has cut to a pointer's width, by the names of the results. */
  wideIndices: Map<string, SsaValue>;
  exit: SsaBlock;
}

export class KernelExpander {
  readonly code: Expansion;
  /** Only for the probed form. */
  private readonly definitions?: Definitions;
  private readonly named: NamedMemory;
  private readonly frames: Frame[] = [];

  constructor(
    private readonly globals: ModuleGlobals,
    kernel: IrFunction,
    threads: Dim3 | undefined,
    probed: boolean,
  ) {
    const start = globals.debug.place(kernel.debug) ?? { source: '', line: 1, column: 1 };
    this.code = new Expansion(probed, start);
    this.definitions = probed ? new Definitions(this.code, globals) : undefined;
    this.named = new NamedMemory(this.code, globals, threads);
    const args = argumentLayout(kernel).map(({ offset, type }, index) => {
      const slot = this.code.slot(
        kernel.parameters[index]!.name,
        roundUp(type.size, 4),
        Math.max(4, type.align),
      );
      const { byValue, name } = kernel.parameters[index]!;
      const term: DraftTerm = { kind: 'given', name: name.replace(/\.coerce\d*$/, '') };
      const numbers = new Map(scalarsOf(type).map((each) => [each.offset, slotTypeOf(each.name)]));
      for (let at = 0; at < type.size; at += 4) {
        const [own, first] = [argument((offset + at) / 4), numbers.get(at)];
        const number = isHalf(first) || first === 'f32' ? first : 'u32';
        this.code.split(own, SLOT_BYTES[number]).forEach((part, nth) => {
          const options = { number: nth ? numbers.get(at + 2) : number, term };
          this.code.store(this.code.at(slot, at + 2 * nth), part, byValue && options);
        });
      }
      return byValue ? [slot] : load(this.code, slot, type);
    });
    const given = kernel.parameters.map(({ name, type }) => [
      slotTypeOf(type) && ({ kind: 'given', name } as const),
    ]);
    this.inline(kernel, args, given);
  }

  /** The module's variables that the kernel names. */
  get regions(): Region[] {
    return this.named.regions;
  }

  private get frame(): Frame {
    return this.frames.at(-1)!;
  }

  private scalars(operand: IrOperand): SsaValue[] {
    // prettier-ignore
    switch (operand.kind) {
      case 'local': return this.frame.values.get(operand.name) ?? zeros(operand.type);
      case 'global': return [this.named.addressOf(operand.name)];
      case 'number': return [constant(typeOf(this.code, scalarsOf(operand.type)[0]!.name), operand.bits)];
      case 'zero': return zeros(operand.type);
      case 'aggregate': return operand.items.flatMap((item) => this.scalars(item));
      case 'expression': return this.evaluate(operand.instruction) ?? zeros(operand.type);
    }
  }

  private scalar(operand: IrOperand | undefined): SsaValue {
    return (operand && this.scalars(operand)[0]) ?? word(0);
  }

  private storeOperand(pointer: SsaValue, operand: IrOperand, options?: AccessOptions): void {
    const stored = store(
      this.code,
      pointer,
      operand.type,
      this.scalars(operand),
      this.definitions?.of(operand),
      options,
    );
    this.definitions?.stored(operand, stored);
  }

  private slotFor(name: string, type: IrType): SsaValue {
    const { slots } = this.frame;
    if (!slots.has(name)) slots.set(name, this.code.slot('', type.size));
    return slots.get(name)!;
  }

  private resultSlot(): SsaValue {
    const slot = this.slotFor('', this.frame.of.result);
    this.definitions?.nameResult(slot.region!);
    return slot;
  }

  private inline(
    callee: IrFunction,
    args: SsaValue[][],
    terms: (DraftTerm | undefined)[][],
  ): SsaValue[] | undefined {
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
      wideIndices: new Map(),
      exit: code.newBlock(),
    });
    this.definitions?.enter(callee, args, terms, isUsers);
    code.jump(blocks.get(callee.blocks[0]!.label)!);
    for (const block of callee.blocks) this.expandBlock(block, isUsers);
    code.enter(this.frame.exit);
    const result = load(this.code, this.resultSlot(), callee.result);
    this.definitions?.leave();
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
      if (isUsers && place && !isLast && instruction.opcode !== 'phi' && !begun.has(place.line)) {
        begun.add(place.line);
        this.definitions?.statement();
      }
      const result = isLast ? this.terminate(instruction, label) : this.evaluate(instruction);
      if (!instruction.result || !result) continue;
      frame.values.set(instruction.result, result);
      if (!instruction.opcode.endsWith('value'))
        this.definitions?.evaluated(instruction, result, (each) => this.scalar(each));
    }
  }

  private terminate({ opcode, operands, labels }: IrInstruction, from: string): undefined {
    const { code, frame } = this;
    for (const { label, instructions } of labels.length ? frame.of.blocks : []) {
      for (const phi of labels.includes(label) ? instructions : []) {
        const operand = phi.opcode === 'phi' && phi.operands[phi.labels.indexOf(from)];
        if (operand) this.storeOperand(this.slotFor(phi.result!, phi.type), operand);
      }
    }
    const targets = labels.map((label) => frame.blocks.get(label)!);
    const [first, ...others] = operands;
    if (first && opcode !== 'ret') this.definitions?.branch(first, this.scalar(first));
    if (opcode === 'ret') {
      if (first) this.storeOperand(this.resultSlot(), first);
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
    const volatile = flags.includes('volatile') || flags.includes('atomic');
    const access = { align, volatile, indices: indicesOf(this.definitions?.of(operands.at(-1))[0]) };
    switch (opcode) {
      case 'alloca':
        this.frame.allocated.set(result, type);
        return [code.slot(result.replace(/\.addr$/, ''), type.size, align)];
      case 'load':
        return load(this.code, this.scalar(first), type, access);
      case 'store':
        return void this.storeOperand(this.scalar(second), first, access);
      case 'phi':
        return load(this.code, this.slotFor(result, type), type);
      case 'getelementptr':
        return [
          addressSteps(instruction).reduce((pointer, { index, bytes }) => {
            const count = index ? code.convert(this.scalar(index), 'i32', true) : word(1);
            const step = code.binary('mul', count, bytes);
            const wraps = index && this.definitions && this.wraps(index, count, flags.includes('nuw'));
            return code.at(
              pointer,
              wraps ? code.binary('add', step, code.binary('mul', wraps, WRAPPED)) : step,
            );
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
    if (opcode === 'trunc' && /^idx(?:prom|\.ext)/.test(result))
      this.frame.wideIndices.set(result, this.scalar(first));
    if (opcode !== 'bitcast' && [type, first.type].some((each) => isHalf(slotTypeOf(each))))
      return void code.refuse('_Float16 and __bf16 are not supported in kernels. Use half or __nv_bfloat16.');
    const name = type.kind === 'scalar' ? type.name : 'vector';
    const args = [this.scalar(first), this.scalar(second)] as [SsaValue, SsaValue];
    return [arithmetic(code, opcode, flags.at(-1) ?? '', typeOf(this.code, name), args)];
  }

  /** 1 where a pointer of 64 bits would take an index as another number than one of 32 does, and else 0. */
  private wraps(index: IrOperand, count: SsaValue, isUnsigned: boolean): SsaValue | undefined {
    const { code } = this;
    const wide = index.kind === 'local' && this.frame.wideIndices.get(index.name);
    if (wide) return code.convert(code.pure('ne', 'i1', [wide, code.convert(count, 'i64', true)]), 'i32');
    return isUnsigned && count.op !== 'constant' ? code.binary('lshr', count, 31) : undefined;
  }

  private member(instruction: IrInstruction): SsaValue[] {
    const {
      type,
      path,
      operands: [whole, part],
    } = instruction;
    let member = { type, offset: 0 };
    for (const index of path) {
      const inner = memberOf(member.type, index);
      member = { type: inner.type, offset: member.offset + inner.offset };
    }
    const start = scalarsOf(type).filter(({ offset }) => offset < member.offset).length;
    const count = scalarsOf(member.type).length;
    const values = this.scalars(whole!);
    this.definitions?.member(instruction, start, count);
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
    const terms = operands.map((operand) => this.definitions?.of(operand) ?? []);
    if (callee!.kind !== 'global') return this.callThrough(this.scalar(callee), type, operands, args);
    const defined = this.globals.module.functions.get(callee!.name);
    if (defined) return this.inline(defined, args, terms);
    if (callee!.name === 'vprintf') return this.printf(args[0]![0]!, operands[1]!);
    const pointers = operands.filter((each) => scalarsOf(each.type)[0]?.name === 'ptr');
    // NVIDIA keeps a thread's own array in registers, so a vector is moved into it whole, however it is aligned.
    const inMemory = pointers.filter((each) => (slotOf(this.scalar(each))?.offset ?? 1) % 4 !== 0);
    const align = Math.min(16, ...(inMemory.length > 0 ? inMemory : pointers).map((each) => each.align ?? 1));
    const result = type.kind === 'scalar' ? typeOf(this.code, type.name) : 'void';
    const value = callPrimitive(code, callee!.name, {
      type: result,
      args: args.flat(),
      terms: terms.flat(),
      align,
      half: pointers.map((each) => this.halfAt(each)).find(Boolean),
    });
    return value && [value];
  }

  /** The type of the variable that a pointer names, where that is one 16-bit float. */
  private halfAt(pointer: IrOperand): HalfType | undefined {
    const type = pointer.kind === 'local' ? this.frame.allocated.get(pointer.name) : undefined;
    const number = type?.size === 2 ? slotTypeOf(scalarsOf(type)[0]!.name) : undefined;
    return isHalf(number) ? number : undefined;
  }

  /** Clang packs the values into a struct. */
  private printf(format: SsaValue, buffer: IrOperand): SsaValue[] {
    const packed = buffer.kind === 'local' && this.frame.allocated.get(buffer.name);
    const values = packed ? load(this.code, this.scalar(buffer), packed) : [];
    if (values.length > MAX_PRINTED_VALUES)
      this.code.refuse(`A kernel's printf takes at most ${MAX_PRINTED_VALUES} values.`);
    const terms = this.definitions?.loaded(values).filter((term) => term !== undefined);
    this.code.probe(this.code.site({ kind: 'output', terms }));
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
        const terms = operands.map((operand) => this.definitions?.of(operand) ?? []);
        const values = this.inline(each, args, terms) ?? zeros(type);
        store(this.code, result, type, values, this.definitions?.loaded(values));
        code.jump(after);
      }
    }
    code.enter(stray);
    code.stop(DEVICE_FAULTS.trap);
    code.enter(after);
    return load(this.code, result, type);
  }
}
