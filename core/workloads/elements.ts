import type { ResultCheck } from '../profile/profile';
import { formatCount } from '../profile/format';

/** The check fails where `more` gives a reason. */
export function matchingElements(matching: number, seen: number, more: Partial<ResultCheck>): ResultCheck {
  const [result, reference] = [String(matching), String(seen)];
  return { ok: !more.reason, quantity: 'matching elements', result, reference, ...more };
}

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
    return matchingElements(this.matching, this.seen, { reason: this.reason });
  }
}
