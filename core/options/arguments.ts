import { badInput, Failure } from '../profile/errors';
import { OPTIONS, type Flag, type OptionScope, type TargetKind } from './table';

type Option = (typeof OPTIONS)[number];

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const next = [i];
    for (let j = 1; j <= b.length; j++) {
      next[j] = Math.min(row[j]! + 1, next[j - 1]! + 1, row[j - 1]! + Number(a[i - 1] !== b[j - 1]));
    }
    row = next;
  }
  return row[b.length]!;
}

/** The sentence that follows a misspelt command or option. */
export function suggestion(word: string, known: readonly string[]): string {
  const [nearest] = known.toSorted((a, b) => editDistance(word, a) - editDistance(word, b));
  const close = nearest !== undefined && editDistance(word, nearest) <= 2;
  return close ? `Did you mean ${nearest}?` : 'See gridfold --help.';
}

function findOption(spelling: string): Option {
  const option = OPTIONS.find(({ flag, alias }) => flag === spelling || alias === spelling);
  if (option) return option;
  const flags = OPTIONS.map(({ flag }) => flag);
  throw badInput(`There is no option ${spelling}. ${suggestion(spelling, flags)}`);
}

/** A negative number is a value, as in `--values -3,1`. */
function isOption(word: string): boolean {
  return /^-[^\d.(]/.test(word);
}

function describePlace(place: OptionScope): string {
  if (place === 'comment') return 'a kernel comment';
  return place === 'window' ? 'the window' : place;
}

const TARGETS: Record<TargetKind, { name: string; hint: string }> = {
  'built-in': { name: 'built-in workloads', hint: 'A built-in workload does not take it.' },
  wgsl: {
    name: 'your own kernel, as in gridfold run FILE.wgsl',
    hint: 'A .wgsl kernel takes its input from --buffer and --set.',
  },
  cuda: {
    name: 'CUDA programs, as in gridfold run FILE.cu',
    hint: 'A CUDA program takes macros with -D and arguments after --, and a call takes --buffer and --set.',
  },
  recorded: { name: 'saved programs', hint: 'A saved program replays as it was recorded.' },
};

/** An option as it was spelt, and the value that was written in the same word. */
function splitOption(word: string): [spelling: string, attached?: string] {
  const joined = OPTIONS.find(({ flag, joins }) => joins && word.startsWith(flag) && word !== flag);
  if (joined) return [joined.flag, word.slice(joined.flag.length).replace(/^=/, '')];
  const [, spelling = word, attached] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  return [spelling, attached];
}

/** Words sorted into operands and options, whose values are parsed as they are asked for. */
export class Arguments {
  readonly operands: string[] = [];
  /** The words after `--`, none of which is an option. */
  readonly trailing: string[] = [];
  private readonly given = new Map<Option, string[]>();

  constructor(words: readonly string[]) {
    const rest = [...words];
    for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
      if (word === '--') this.trailing.push(...rest.splice(0));
      else if (isOption(word)) this.take(word, rest);
      else this.operands.push(word);
    }
  }

  private take(word: string, rest: string[]): void {
    const [spelling, attached] = splitOption(word);
    const option = findOption(spelling);
    const earlier = this.given.get(option) ?? [];
    if (option.value === undefined) {
      if (attached !== undefined) throw badInput(`${spelling} takes no value.`);
      this.given.set(option, []);
      return;
    }
    const value = attached ?? (isOption(rest[0] ?? '') ? undefined : rest.shift());
    if (!value) throw badInput(`${spelling} needs a value: ${spelling} ${option.value}`);
    if (earlier.length > 0 && !option.repeatable) throw badInput(`${spelling} is given twice. Keep one.`);
    this.given.set(option, [...earlier, value]);
  }

  has(flag: Flag): boolean {
    return this.given.has(findOption(flag));
  }

  /** Each value of an option. A parser's complaint gains the option's name. */
  all<Value>(flag: Flag, parse: (text: string) => Value): Value[] {
    try {
      return (this.given.get(findOption(flag)) ?? []).map((text) => parse(text));
    } catch (error) {
      throw error instanceof Failure ? badInput(`${flag}: ${error.message}`) : error;
    }
  }

  one<Value>(flag: Flag, parse: (text: string) => Value): Value | undefined {
    return this.all(flag, parse)[0];
  }

  /** Refuses the options that would have no effect in this place. */
  checkPlace(place: OptionScope): void {
    for (const { flag, places } of this.given.keys()) {
      if (places.includes(place)) continue;
      const others = places.filter((other) => other !== 'comment').map(describePlace);
      const meantFor = others.join(', ') || describePlace('comment');
      throw badInput(`${flag} does not apply to ${describePlace(place)}. It is for ${meantFor}.`);
    }
  }

  /** Refuses the options that are meant for another kind of target. */
  checkTarget(kind: TargetKind): void {
    for (const { flag, only } of this.given.keys()) {
      if (!only || only.includes(kind)) continue;
      const meantFor = only.map((other) => TARGETS[other].name).join(' and ');
      throw badInput(`${flag} is for ${meantFor}. ${TARGETS[kind].hint}`);
    }
  }
}
