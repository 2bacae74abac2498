/**
 * `input`: the user asked for something that cannot be done. `device`: no usable device, or a lost one.
 * `confirm`: the launch would hold the GPU for seconds; repeat it with `force`. `cancelled`: the user stopped it.
 */
export type FailureKind = 'input' | 'device' | 'confirm' | 'cancelled';

/** A message about a place in a shader. Lines and columns count from 1, in the user's own text. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  message: string;
  /** The file's name, where it is not the one that was compiled, such as a header. */
  source?: string;
  line: number;
  column: number;
  length: number;
}

/** Something the user must know to read a profile rightly: an adapted launch, a clock that failed. */
export interface Note {
  id: string;
  level: 'info' | 'warning';
  message: string;
}

/** A failure that is shown to the user as it stands: the message gives the cause and the way out. */
export class Failure extends Error {
  constructor(
    readonly kind: FailureKind,
    message: string,
    readonly diagnostics: Diagnostic[] = [],
  ) {
    super(message);
    this.name = 'Failure';
  }
}

export function badInput(message: string): Failure {
  return new Failure('input', message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const MOST_LISTED = 12;

/** A sentence that lists the names a user could have meant. */
export function choices(names: string[]): string {
  if (names.length === 0) return 'It has none.';
  return `It has: ${names.slice(0, MOST_LISTED).join(', ')}${names.length > MOST_LISTED ? ' …' : '.'}`;
}
