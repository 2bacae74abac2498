/** Which function a call is of, and all that it still needs, in one message. */
import { badInput, choices, type Failure } from '../../profile/errors';
import type { KernelOptions } from '../../profile/request';
import { defaultCall, type Argument, type Callable } from '../../program/callable';
import { withSize, withSmallSizes } from './small-sizes';

/** Those that do the GPU's work come first. */
export function offered(callables: Callable[]): Callable[] {
  return ['launcher', 'kernel', 'function'].flatMap((role) => callables.filter((each) => each.role === role));
}

const namesOf = (callables: Callable[]): string[] => [...new Set(offered(callables).map(({ name }) => name))];

/** With `guess`, the first that can be called stands in where the choice is not plain. */
export function unnamedCall(file: string, callables: Callable[], guess = false): Callable {
  const working = offered(callables).filter(({ role }) => role !== 'function');
  const chosen = defaultCall(callables) ?? (guess ? working.find(({ refusal }) => !refusal) : undefined);
  if (chosen) return chosen;
  throw badInput(
    callables.length === 0
      ? `${file} has no main, and no kernel or function to call. Name a template's instance, or a static function, as in --call 'reduce<256>'.`
      : `${file} has no main, so say what to call, with --call NAME. ${choices(namesOf(callables))}`,
  );
}

/** A name may leave out its namespaces, and the arguments of a template that has one instance. */
export function namedCall(callables: Callable[], name: string): Callable | undefined {
  const bare = (text: string): string => text.replace(/\s/g, '');
  const exact = callables.filter((each) => bare(each.name) === bare(name));
  const near = callables.filter((each) => `::${each.name.replace(/<.*/, '')}`.endsWith(`::${name}`));
  const [found, ...rivals] = exact.length > 0 ? exact : near;
  if (rivals.length > 0 && exact.length === 0)
    throw badInput(`${name} could be any of ${namesOf(near).join(', ')}. Give one whole name.`);
  return found;
}

export function unknownCall(file: string, name: string, callables: Callable[]): Failure {
  return badInput(`${file} has no function or kernel named ${name}. ${choices(namesOf(callables))}`);
}

export function refuseUncallable({ name, file, refusal }: Callable, all: Callable[]): void {
  const isOverloaded = all.filter((each) => each.name === name && each.file === file).length > 1;
  const cause = isOverloaded ? 'It is overloaded.' : refusal;
  if (cause)
    throw badInput(`${name} cannot be called. ${cause} Write a function that calls it, and call that.`);
}

/** The name of what it returns, unless a parameter has it. */
export function resultName({ arguments: own }: Callable): string {
  return own.some(({ name }) => name === 'result') ? 'returned' : 'result';
}

/** Whether a name is that of what it returns. Several tensors are numbered: `result0`, `result1`. */
export function isResult(callable: Callable, name: string): boolean {
  const { result } = callable;
  return (
    !!result && new RegExp(`^${resultName(callable)}${result.kind.includes(' ') ? '\\d+' : ''}$`).test(name)
  );
}

export const isBuffer = ({ kind }: Argument): boolean => kind === 'buffer' || kind === 'tensor';

/** The sentences for options that name nothing of the function's. */
export function strayOptions(callable: Callable, options: KernelOptions): string[] {
  const { name: callee, role, result } = callable;
  const { buffers = [], set = [], print = [], expect = [] } = options;
  const pointers = callable.arguments.filter(isBuffer).map(({ name }) => name);
  const values = callable.arguments.filter(({ kind }) => kind === 'value').map(({ name }) => name);
  const stray = (name: string, what: string, known: string[]): string[] => {
    if (known.includes(name)) return [];
    if (values.includes(name)) return [`${name} is a value, and not a buffer. Give it with --set.`];
    if (pointers.includes(name)) return [`${name} is a buffer, and not a value. Give it with --buffer.`];
    return [`${callee} has no ${what} named ${name}. ${choices(known)}`];
  };
  const returned = result ? [resultName(callable) + (result.kind.includes(' ') ? '0' : '')] : [];
  const launch = (['blocks', 'threads', 'shared'] as const).filter(
    (key) => options[key] && role !== 'kernel',
  );
  const sentences = [
    ...buffers.flatMap(({ name }) => stray(name, 'buffer', pointers)),
    ...set.flatMap(({ name }) => stray(name, 'value', values)),
    ...[...print, ...expect.map(({ name }) => name)]
      .filter((name) => !isResult(callable, name))
      .flatMap((name) => stray(name, 'buffer', [...pointers, ...returned])),
    ...launch.map(
      (key) => `--${key} is for a kernel, and ${callee} is a host function. Name one with --call.`,
    ),
  ];
  return [...new Set(sentences)];
}

/** Each option that is missing, as it could be typed, with what it is for. */
export function missingOptions(
  callable: Callable,
  given: KernelOptions,
  n?: number,
): [typed: string, what: string][] {
  const options = withSize(callable, given, n);
  const small = withSmallSizes(callable, options);
  const isGiven = ({ kind, name }: Argument): boolean =>
    kind === 'value'
      ? !!options.set?.some((each) => each.name === name)
      : kind === 'cublas' ||
        !!options.buffers?.some((each) => each.name === name && ('file' in each || each.count.trim()));
  const words = new Map([
    ...small.set!.map(({ name, value }) => [name, `--set ${name}=${value}`] as const),
    ...small.buffers!.flatMap((each) => {
      if ('file' in each) return [];
      const fill = each.fill === 'zeros' ? '' : `:${each.fill}`;
      return [[each.name, `--buffer ${each.name}=${each.count}${fill}`] as const];
    }),
  ]);
  const shape = {
    blocks: "the launch's blocks",
    threads: "a block's threads",
    shared: 'its dynamic shared bytes',
  };
  return [
    ...(['blocks', 'threads', 'shared'] as const)
      .filter((key) => small[key] && !options[key])
      .map((key): [string, string] => [`--${key} ${small[key]}`, shape[key]]),
    ...callable.arguments
      .filter((each) => !isGiven(each))
      .map(({ name, typeText }): [string, string] => [words.get(name)!, typeText]),
  ];
}

export function refuseWrongOptions(callable: Callable, options: KernelOptions): void {
  const missing = missingOptions(callable, options);
  const sentences = strayOptions(callable, options);
  if (missing.length > 0) {
    const width = Math.max(...missing.map(([typed]) => typed.length));
    sentences.push(
      `${callable.name} needs ${missing.length === 1 ? 'one more option' : `${missing.length} more options`}, here with small sizes to begin with:`,
      ...missing.map(([typed, what]) => `  ${typed.padEnd(width)}   ${what}`),
      'A buffer may also be a shape, as 4x64:random, or a file, as @x.npy. Options may stand in a comment: // gridfold: …',
    );
  }
  if (sentences.length > 0) throw badInput(sentences.join('\n'));
}
