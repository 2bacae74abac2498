/** Names and messages come from users' files, and must not be able to steer the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, (character) => (character === '\t' ? ' ' : '\uFFFD'));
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
