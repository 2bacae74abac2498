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
