/**
 * An exercise is any CUDA file with these comments, beside the `// gridfold:` ones that give its call and what is
 * expected of it. A comment goes on in the lines below it that are indented.
 *
 *     // Exercise: Banks
 *     // Task: Spread a tile's column over all 32 banks.
 *     // Avoid: bank-conflicts
 *     // Hint: Words that are 32 apart share a bank.
 */
import { findings } from './findings';
import type { Profile } from './profile';
import { launchesOf } from './survey';

export interface Exercise {
  label: string;
  task: string;
  hints: string[];
  /** The ids of advice that a solution must not draw. It must have no error either. */
  avoid: string[];
}

export interface Judgement {
  /** Absent where this run cannot tell. */
  solved?: boolean;
  message: string;
}

/** The advice that is modelled from a trace, and so is the same on every device. */
const AVOIDABLE = ['uncoalesced', 'divergence', 'bank-conflicts'];

const FIELD =
  /^[ \t\uFEFF]*\/\/[ \t]*(Exercise|Task|Avoid|Hint)(?: \d+)?:(.*(?:\r?\n[ \t]*\/\/(?: {2}|\t).*)*)/gim;

/** Each comment of an exercise, with where its text lies in the file. */
export function exerciseComments(code: string): { field: string; text: string; from: number; to: number }[] {
  return Array.from(code.matchAll(FIELD), ({ 0: whole, 1: field, 2: text, index }) => ({
    field: field!.toLowerCase(),
    text: text!.replace(/\s*\n\s*\/\/\s*/g, ' ').trim(),
    from: index + whole.length - text!.length,
    to: index + whole.length,
  }));
}

export function readExercise(code: string): Exercise | undefined {
  const comments = /\/\/[ \t]*gridfold:/.test(code) ? exerciseComments(code) : [];
  const all = (name: string): string[] => comments.flatMap(({ field, text }) => (field === name ? text : []));
  const [[label], task] = [all('exercise'), all('task').join(' ')];
  if (!label || !task) return undefined;
  return {
    label,
    task,
    hints: all('hint'),
    avoid:
      all('avoid')
        .join()
        .match(/[\w-]+/g) ?? [],
  };
}

/** Judges a run that was made with `check: true`. */
export function judgeExercise({ avoid }: Exercise, profile: Profile): Judgement {
  const unsolved = (cause: string): Judgement => ({ solved: false, message: `Not yet. ${cause}` });
  const { survey, check, checked, traces } = profile;
  const unknown = avoid.find((id) => !AVOIDABLE.includes(id));
  if (unknown)
    return { message: `It cannot be judged: Avoid takes ${AVOIDABLE.join(', ')}, and not ${unknown}.` };
  const found = findings(profile);
  const left = found.find(({ kind }) => kind === 'error') ?? found.find(({ id }) => avoid.includes(id));
  if (left) return unsolved(`${left.title}.`);
  if (!check)
    return { message: 'It cannot be judged, since no results are expected. Give --against or --expect.' };
  if (!check.ok) return unsolved(check.reason!);
  const launches = survey ? launchesOf(survey).length : 0;
  if (launches === 0) return unsolved('No kernel ran.');
  if (!checked?.complete) return { message: 'This run was not wholly checked, so it cannot be judged.' };
  if (avoid.length > 0 && traces.length === 0)
    return { message: `The results are right. Only a whole profile can show ${avoid.join(' or ')}.` };
  return { solved: true, message: 'Solved. The results are right, and the checks find no error.' };
}
