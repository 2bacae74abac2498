import type { HostOutput } from '../../core/profile/survey';

/** Names and messages come from users' files, and must not be able to steer the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, (character) => (character === '\t' ? ' ' : '\uFFFD'));
}

const COLOUR_OR_CONTROL = /\p{Cc}(\[[\d;:]*m)?/gu;
const ESCAPE = '\x1b';

/** A program's output may keep its colours and its layout, and no other code that a terminal obeys. */
function withColoursOnly(text: string): string {
  return text.replace(COLOUR_OR_CONTROL, (whole, colour = '') =>
    (colour && whole[0] === ESCAPE) || '\n\r\t\b'.includes(whole[0]!) ? whole : `\uFFFD${colour}`,
  );
}

export function print(text: string): Promise<void> {
  return window.gridfold.print({ stream: 'stdout', text });
}

export function printError(message: string): Promise<void> {
  return window.gridfold.print({ stream: 'stderr', text: `${printable(message)}\n` });
}

export function warn(message: string): Promise<void> {
  return printError(`Warning: ${message}`);
}

/** Passes on what a running program prints, as its own build would. */
export class HostEcho {
  readonly #output = { stdout: '', stderr: '' };
  readonly #printed = { stdout: 0, stderr: 0 };
  #last: Promise<void> | undefined;

  /** Takes all the output so far. */
  print(output: HostOutput | undefined, isAll = false): void {
    for (const stream of ['stdout', 'stderr'] as const) {
      let text = output?.[stream].slice(this.#printed[stream]) ?? '';
      if (!text) continue;
      this.#output[stream] = output![stream];
      // The rest of a colour's code may be yet to come.
      const last = text.lastIndexOf(ESCAPE);
      if (!isAll && last >= 0 && /^(?:\[[\d;:]*)?$/.test(text.slice(last + 1))) text = text.slice(0, last);
      this.#printed[stream] += text.length;
      this.#last = window.gridfold.print({ stream, text: withColoursOnly(text) });
    }
  }

  /** Leaves an empty line before whatever follows. */
  async finish(): Promise<void> {
    this.print(this.#output, true);
    await this.#last;
    const { stdout } = this.#output;
    if (stdout) await print(stdout.endsWith('\n') ? '\n' : '\n\n');
  }
}
