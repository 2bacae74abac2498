/**
 * Follows how each value of the IR is computed, as a kernel is expanded into its probed form. At -O0 an expression is
 * a few instructions between the loads of its variables and a store, so a value's term is that of the source.
 */
import type { Site } from '../../profile/sites';
import { scalarsOf, type IrFunction, type IrInstruction, type IrOperand } from '../ir/syntax';
import type { DraftTerm } from './draft-sites';
import type { Expansion } from './expansion';
import type { ModuleGlobals } from './globals';
import type { Region, SsaValue } from './graph';
import {
  callTerm,
  constantTerm,
  INDEX,
  indicesOf,
  POINTEE,
  instructionTerm,
  isOneOperation,
  slotTypeOf,
} from './terms';

type Terms = (DraftTerm | undefined)[];

interface Call {
  of: IrFunction;
  number: number;
  isUsers: boolean;
  terms: Map<string, Terms>;
  /** Whether the caller's sites were being left out. */
  wasQuiet: boolean;
}

export class Definitions {
  private readonly calls: Call[] = [];
  private count = 0;
  private comparison?: DraftTerm & { kind: 'operation' };

  constructor(
    private readonly code: Expansion,
    private readonly globals: ModuleGlobals,
  ) {}

  private get call(): Call {
    return this.calls.at(-1)!;
  }

  /** A term for each scalar of an operand. */
  of(operand: IrOperand | undefined): Terms {
    if (operand?.kind === 'local') return this.call.terms.get(operand.name) ?? [];
    if (operand?.kind === 'number') return [constantTerm(operand.type, operand.bits)];
    if (operand?.kind === 'aggregate') return operand.items.flatMap((item) => this.of(item));
    if (operand?.kind !== 'zero') return [undefined];
    return scalarsOf(operand.type).map(({ name }) =>
      name === 'ptr' ? undefined : { kind: 'constant', text: '0' },
    );
  }

  /** Of values that have just been loaded. */
  loaded(values: SsaValue[]): Terms {
    return values.map((value) => this.code.results.get(value));
  }

  enter(of: IrFunction, args: SsaValue[][], terms: Terms[], isUsers: boolean): void {
    const { code, globals } = this;
    const byName = new Map(of.parameters.map(({ name }, at) => [name, terms[at] ?? []]));
    this.calls.push({ of, number: this.count++, isUsers, terms: byName, wasQuiet: code.quiet });
    code.quiet ||= !isUsers && isOneOperation(of, globals.debug.nameOf(of), globals.module);
    of.parameters.forEach(({ name }, at) => this.declare(name, args[at]?.[0]));
  }

  leave(): void {
    this.code.quiet = this.calls.pop()!.wasQuiet;
  }

  /** Gives the user's name and type to the variable that an `alloca` or a parameter stands for. */
  private declare(name: string, slot: SsaValue | undefined): void {
    const { of, isUsers } = this.call;
    const declared = of.variables.get(name);
    if (isUsers && declared && slot?.region?.space === 'local')
      slot.region.variable = this.globals.debug.local(declared);
  }

  nameResult(region: Region): void {
    const { of, isUsers } = this.call;
    const element = { name: '', byteLength: region.byteLength, numbers: [] };
    if (isUsers)
      region.variable = {
        name: `${this.globals.debug.nameOf(of).replace(/<.*|\(\)$/, '')}()`,
        element,
        shape: [],
      };
  }

  statement(): void {
    const { source, line } = this.code.place;
    this.code.probe(this.code.site({ kind: 'line', statements: [{ source, line, call: this.call.number }] }));
  }

  /** An operand has been stored. Its operations ran once, so a further use is of what was stored. */
  stored(operand: IrOperand | undefined, results: Terms): void {
    const terms = this.of(operand);
    if (operand?.kind !== 'local') return;
    this.call.terms.set(
      operand.name,
      terms.map((term, at) => (term && 'operands' in term ? (results[at] ?? term) : term)),
    );
  }

  /** Our headers' own branches are left out. */
  branch(operand: IrOperand, value: SsaValue, always = false): DraftTerm | undefined {
    const [term] = this.of(operand);
    const numbers: Site['numbers'] = [{ type: slotTypeOf(operand.type) ?? 'u32', offset: 0 }];
    const site =
      always || this.call.isUsers
        ? this.code.site({ kind: 'branch', numbers, terms: term && [term] })
        : undefined;
    this.code.probe(site, [value]);
    return site && { kind: 'choice', of: site, operands: [] };
  }

  /** `scalar` gives an operand's value. */
  evaluated(instruction: IrInstruction, values: SsaValue[], scalar: (operand: IrOperand) => SsaValue): void {
    if (instruction.opcode === 'alloca') this.declare(instruction.result!, values[0]);
    else if (!this.code.quiet)
      this.call.terms.set(instruction.result!, this.termsOf(instruction, values, scalar));
  }

  private termsOf(
    instruction: IrInstruction,
    values: SsaValue[],
    scalar: (operand: IrOperand) => SsaValue,
  ): Terms {
    const { opcode, type, operands } = instruction;
    const terms = operands.map((operand) => this.of(operand));
    const firsts = terms.map(([first]) => first);
    const [first] = firsts;
    switch (opcode) {
      case 'load':
        return first?.kind === 'operation' && first.operator === POINTEE
          ? first.operands
          : this.loaded(values);
      case 'phi':
        return this.loaded(values);
      case 'call':
        return this.returned(instruction, values, firsts.slice(1));
      case 'addrspacecast':
        return firsts;
      case 'getelementptr': {
        const indices = firsts
          .slice(1)
          .filter((term) => term !== undefined)
          .filter(({ kind }) => kind !== 'constant');
        return [
          { kind: 'operation', operator: INDEX, type: 'u32', operands: [...indicesOf(first), ...indices] },
        ];
      }
      case 'select': {
        const choice =
          slotTypeOf(type) && firsts[1] && firsts[2] && this.branch(operands[0]!, scalar(operands[0]!), true);
        return [choice ? ({ ...choice, operands: [firsts[2], firsts[1]] } as DraftTerm) : undefined];
      }
    }
    const known = firsts.filter((term) => term !== undefined);
    const term = known.length === operands.length ? instructionTerm(instruction, known) : undefined;
    if (term?.kind === 'operation' && opcode.endsWith('cmp')) this.comparison = term;
    const ofPointers = operands.some((operand) => !slotTypeOf(operand.type));
    return [term ?? (ofPointers && slotTypeOf(type) ? { kind: 'given', name: 'an address' } : undefined)];
  }

  /** A member of an aggregate, or an aggregate with one replaced. `start` and `count` are among its scalars. */
  member({ result, operands: [whole, part] }: IrInstruction, start: number, count: number): void {
    const terms = Array.from(scalarsOf(whole!.type), (_, at) => this.of(whole)[at]);
    this.call.terms.set(
      result!,
      part ? terms.toSpliced(start, count, ...this.of(part)) : terms.slice(start, start + count),
    );
  }

  private returned(
    { type, operands: [callee, first] }: IrInstruction,
    values: SsaValue[],
    args: Terms,
  ): Terms {
    const { module, debug } = this.globals;
    const symbol = callee!.kind === 'global' ? callee!.name : '';
    const defined = module.functions.get(symbol);
    const name = defined ? debug.nameOf(defined).replace(/<.*/, '') : symbol;
    const number = slotTypeOf(type, defined && debug.returnsUnsigned(defined));
    if (!number && /^(?:min|max)$/.test(name) && this.comparison && !debug.place(defined?.debug)) {
      const { operands, type: taken } = this.comparison;
      const chosen = callTerm(name, taken, name === 'min' ? operands.toReversed() : operands);
      return [{ kind: 'operation', operator: POINTEE, type: taken, operands: [chosen] }];
    }
    const loaded = this.loaded(values);
    if (
      !number ||
      (loaded[0] && (!defined || debug.place(defined.debug) || !isOneOperation(defined, name, module)))
    )
      return loaded;
    return args.includes(undefined)
      ? [undefined]
      : [callTerm(name, number, args as DraftTerm[], first && slotTypeOf(first.type))];
  }
}
