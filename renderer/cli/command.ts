import type { Job } from '../../preload/contract';
import type { Subject } from '../views/chart';
import type { Page } from './page';

/** What a command found, for a script and for a person. */
export interface Outcome {
  json: object;
  write(page: Page): void;
  /** What the page says that a reader of the JSON should also hear, on standard error. */
  warnings?: string[];
  /** What `-o` writes. */
  subject?: Subject;
  /** The chart of its pictures, where that is not the exporter's default. */
  chart?: string;
  /** A wrong result or a regression, in a sentence. */
  failure?: string;
}

export type Command = (job: Job) => Outcome | Promise<Outcome>;
