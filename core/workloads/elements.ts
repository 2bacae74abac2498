import type { ResultCheck } from '../profile/profile';
import { formatCount } from '../profile/format';

/** Checks an output element by element, and remembers the first that differs. */
export class ElementCheck {
  private seen = 0;
  private matching = 0;
  private reason?: string;

  constructor(private readonly buffer: string) {}

  compare(actual: ArrayLike<number>, expected: ArrayLike<number>): void {
    for (let i = 0; i < expected.length; i++) {
      if (actual[i] === expected[i]) this.matching++;
      else
        this.reason ??= `${this.buffer}[${formatCount(this.seen + i)}] is ${actual[i]}, but the CPU gives ${expected[i]}.`;
    }
    this.seen += expected.length;
  }

  get check(): ResultCheck {
    return {
      ok: this.matching === this.seen,
      quantity: 'matching elements',
      result: String(this.matching),
      reference: String(this.seen),
      reason: this.reason,
    };
  }
}
