/** Appends operations to a list of code, folding the pure ones as it goes. */
import type { CodePlace } from '../ir/debug';
import { fold } from './fold';
import {
  applyReplacements,
  BITS,
  constant,
  integerOfSize,
  newValue,
  resolved,
  sizeOf,
  word,
  type MakeValue,
  type PureOp,
  type SsaGraph,
  type SsaOp,
  type SsaType,
  type SsaValue,
} from './graph';

export class CodeBuilder {
  /** Given to all that is added. */
  place?: CodePlace;

  constructor(public code: SsaValue[] = []) {}

  add(op: SsaOp, type: SsaType, args: SsaValue[], rest?: Partial<SsaValue>): SsaValue {
    const value = newValue(op, type, args.map(resolved), { place: this.place, ...rest });
    this.code.push(value);
    return value;
  }

  readonly pure: MakeValue = (op, type, args, callee) => {
    const value = newValue(op, type, args.map(resolved), { place: this.place, callee });
    const simpler = fold(value, this.pure);
    if (!simpler) this.code.push(value);
    return simpler ?? value;
  };

  /** An operation whose result has its first argument's type. */
  binary(op: PureOp, a: SsaValue, b: SsaValue | number): SsaValue {
    return this.pure(op, a.type, [a, typeof b === 'number' ? constant(a.type, b) : b]);
  }

  call(callee: string, type: SsaType, ...args: SsaValue[]): SsaValue {
    return this.pure('call', type, args, callee);
  }

  effect(wgsl: string, type: SsaType, ...args: SsaValue[]): SsaValue {
    return this.add('effect', type, args, { wgsl });
  }

  not(condition: SsaValue): SsaValue {
    return this.binary('xor', condition, 1);
  }

  /** The same bits as another type: cut short, or filled out with zeros or the sign. */
  convert(value: SsaValue, type: SsaType, signed = false): SsaValue {
    if (value.type === type) return value;
    if (value.type === 'f32') return this.convert(this.pure('bitcast', 'i32', [value]), type);
    if (type === 'f32') return this.pure('bitcast', type, [this.convert(value, 'i32')]);
    return this.pure(BITS[type] < BITS[value.type] ? 'trunc' : signed ? 'sext' : 'zext', type, [value]);
  }

  /** A value's bits as integers of `size` bytes, lowest first. */
  split(value: SsaValue, size: number): SsaValue[] {
    const total = sizeOf(value.type);
    if (total <= size) return [this.convert(value, integerOfSize(total))];
    const low = this.convert(value, 'i32');
    const words = total === 8 ? [low, this.pure('high', 'i32', [value])] : [low];
    return Array.from({ length: total / size }, (_, i) =>
      this.convert(this.binary('lshr', words[(i * size) >> 2]!, ((i * size) % 4) * 8), integerOfSize(size)),
    );
  }

  /** The inverse of `split`. */
  join(parts: SsaValue[], type: SsaType): SsaValue {
    if (parts.length === 1) return this.convert(parts[0]!, type);
    const size = sizeOf(parts[0]!.type);
    const words = [word(0), word(0)];
    parts.forEach((part, i) => {
      const shifted = this.binary('shl', this.convert(part, 'i32'), ((i * size) % 4) * 8);
      words[(i * size) >> 2] = this.binary('or', words[(i * size) >> 2]!, shifted);
    });
    return type === 'i64' ? this.pure('pair', type, words) : this.convert(words[0]!, type);
  }
}

/** Puts what `lower` adds in each value's place. It gives what stands for the value: itself to keep it, or nothing. */
export function rewrite(
  graph: SsaGraph,
  lower: (code: CodeBuilder, value: SsaValue) => SsaValue | undefined,
): void {
  for (const block of graph) {
    const code = new CodeBuilder();
    for (const value of block.code) {
      code.place = value.place;
      const result = lower(code, value);
      if (result === value) code.code.push(value);
      else if (result) {
        value.replacement = result;
        if (result.op !== 'constant') result.name ??= value.name;
      }
    }
    block.code = code.code;
  }
  applyReplacements(graph);
}
