import type { Fault, FaultAccess, FaultTarget, IdRange } from '../faults';
import { formatCount } from '../format';
import type { Language, SourcePlace } from '../source';

export interface FaultWords {
  title: string;
  evidence: string;
  advice: string;
}

export interface WordingContext {
  language: Language;
  /** The file whose lines need no name. */
  source?: string;
  /** Whether the launch has one block only, which then needs no naming. */
  oneBlock: boolean;
}

export function capitalised(text: string): string {
  return text[0]!.toUpperCase() + text.slice(1);
}

export function lineOf({ source, line }: SourcePlace, context: WordingContext): string {
  return source === undefined || source === context.source ? `line ${line}` : `line ${line} of ${source}`;
}

const VERBS: Record<FaultAccess['kind'], string> = {
  read: 'reads',
  write: 'writes',
  update: 'updates',
  barrier: 'waits',
};

export function who({ thread, block }: FaultAccess, { oneBlock }: WordingContext): string {
  return oneBlock ? `thread ${thread}` : `thread ${thread} of block ${block}`;
}

function idsOf(noun: string, [low, high]: IdRange): string {
  return low === high ? `${noun} ${low}` : `${noun}s ${low} to ${high}`;
}

/** Such as "It happens 14 times, among threads 50 to 63 of block 0." */
export function extent({ count, threads, blocks, launches }: Fault, { oneBlock }: WordingContext): string {
  const again = launches ? ` ${formatCount(launches)} launches have it.` : '';
  if (count <= 1 || !threads || !blocks) return again;
  const among = `${idsOf('thread', threads)}${oneBlock ? '' : ` of ${idsOf('block', blocks)}`}`;
  return ` It happens ${count === 2 ? 'twice' : `${formatCount(count)} times`}, ${threads[0] === threads[1] ? 'in' : 'among'} ${among}.${again}`;
}

export function deed(access: FaultAccess, object: string, context: WordingContext): string {
  return `${who(access, context)} ${VERBS[access.kind]} ${object} on ${lineOf(access, context)}`;
}

export function arrayOf({ text, variable }: FaultTarget): string {
  return /\[/.test(text) ? text.slice(0, text.indexOf('[')) : variable;
}
