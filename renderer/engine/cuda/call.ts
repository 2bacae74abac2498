/** Turns a file with no `main`, or one whose function is named, into a program that makes that call. */
import { heapOffset } from '../../../core/cuda/abi';
import { blockFor } from '../../../core/cuda/calls/block';
import { ADDRESS, withAddressOf, withMain } from '../../../core/cuda/calls/main';
import { Signatures } from '../../../core/cuda/calls/signatures';
import { compileDevice, hostIr, type HalfBuilder } from '../../../core/cuda/compiler/clang';
import { compiledFiles } from '../../../core/cuda/compiler/unit';
import { codeOnly, languageOf } from '../../../core/cuda/headers';
import { parseIr } from '../../../core/cuda/ir/parse';
import { HEAP_RESOURCE } from '../../../core/cuda/runtime/link';
import { referenceTarget } from '../../../core/options/comments';
import { badInput, Failure } from '../../../core/profile/errors';
import type { Note } from '../../../core/profile/profile';
import type { CudaTarget, KernelOptions } from '../../../core/profile/request';
import type { Callable, CallsOnOffer } from '../../../core/program/callable';
import type { Inspection } from '../../../core/program/plan';
import {
  namedCall,
  offered,
  refuseUncallable,
  unknownCall,
  unnamedCall,
} from '../../../core/workloads/call/choice';
import { matchedWith, PlannedCall, type Precedent } from '../../../core/workloads/call/plan';

type Bytes = Uint8Array<ArrayBuffer>;

/** The options that mean nothing to a program with a `main`. */
const OF_CALLS = ['buffers', 'set', 'expect', 'against', 'reference', 'blocks', 'threads', 'shared'] as const;

/** A program that makes one call. */
export interface Caller {
  callable: Callable;
  /** With the `main`. */
  unit: CudaTarget;
  /** Its kernels are those of `unit`, and it may have been compiled already. */
  deviceUnit: CudaTarget;
  input: Bytes;
}

export interface PreparedCall extends Caller {
  notes: Note[];
  /** The call whose results are expected. It is to be run first. */
  reference?: Caller & { name: string };
  /** `other` is the output of `reference`. */
  finish(output?: Bytes, other?: Omit<Precedent, 'callable'>, timingOnly?: boolean): Promise<Inspection>;
  compare(output: Bytes, other: Omit<Precedent, 'callable'>): Promise<Inspection['check']>;
}

interface Chosen extends Omit<Caller, 'input'> {
  all: Callable[];
}

/** A `main` goes at the end of the first file, so each file takes its turn at being that. */
function eachFirst(target: CudaTarget): CudaTarget[] {
  const files = compiledFiles(target);
  const others = files
    .slice(1)
    .map((source) => ({ ...target, source, units: files.filter((each) => each !== source) }));
  return [target, ...others];
}

/** A `main` that no `#if` can leave out spares a program the compile that would find it. */
function seemsWhole(target: CudaTarget): boolean {
  return compiledFiles(target).some(({ code }) => {
    let depth = 0;
    const marks = codeOnly(code).matchAll(/^[ \t]*#[ \t]*(if|endif)|\b(?:int|void)\s+main\s*\(/gm);
    return [...marks].some(([, word]) => {
      if (word) depth += word === 'if' ? 1 : -1;
      return !word && depth === 0;
    });
  });
}

/**
 * Nothing where the program has a `main`, and no other function is named. With `orDefault`, a name that the file lacks
 * gives the function that would be chosen with no name.
 */
async function choose(
  target: CudaTarget,
  { call: name, guess }: KernelOptions,
  build: HalfBuilder,
  orDefault = false,
): Promise<Chosen | undefined> {
  const files = eachFirst(target);
  // The device's half has the better messages, so it is heard first.
  const [device, ...hosts] = [
    compileDevice(target, build),
    ...files.map((each) => hostIr(each, build)),
  ] as const;
  await Promise.allSettled(hosts);
  await device;
  const read = (await Promise.all(hosts)).map((ir, at) => new Signatures(ir, files[at]!.source.name));
  const hasMain = read.some((each) => each.hasMain);
  if (hasMain && name === undefined) return undefined;
  const all = read.flatMap((each, at) => (languageOf(files[at]!.source) === 'cuda' ? each.callables() : []));
  const listed = name === undefined ? undefined : namedCall(all, name);
  const known =
    listed ?? (name === undefined || orDefault ? unnamedCall(target.source.name, all, guess) : undefined);
  const found = known ?? (await instance(target, name!, all, build));
  const first = files.find(({ source }) => source.name === found.file)!;
  const unit = withMain(first, found, hasMain);
  const deviceUnit = known ? first : withAddressOf(first, name!);
  const block =
    found.role === 'kernel'
      ? blockFor(parseIr((await compileDevice(deviceUnit, build)).ir), found.name)
      : undefined;
  return { all, callable: { ...found, block }, unit, deviceUnit };
}

/** A function that the compiler leaves out until it is used: a template's instance, or a static one. */
async function instance(
  target: CudaTarget,
  name: string,
  all: Callable[],
  build: HalfBuilder,
): Promise<Callable> {
  const { name: file } = target.source;
  const ir = await hostIr(withAddressOf(target, name), build).catch((error) => {
    const cause = error instanceof Failure && error.diagnostics.find(({ severity }) => severity === 'error');
    if (!cause || cause.line > 1) throw error;
    if (/undeclared|no member named/.test(cause.message)) throw unknownCall(file, name, all);
    const way = `If it is a template, give all its arguments, as in --call '${name.replace(/<.*/, '')}<float, 256>'.`;
    throw badInput(`${name} is not one function of ${file}. ${way}`);
  });
  const found = new Signatures(ir, file).heldBy(ADDRESS, name);
  if (found) return found;
  throw badInput(`${name} is not a host function or a kernel that ${file} defines.`);
}

/** What the form offers. Nothing for a program that is run by its `main`. */
export async function callsIn(target: CudaTarget, build: HalfBuilder): Promise<CallsOnOffer | undefined> {
  const { call } = target.kernel ?? {};
  const chosen =
    (call !== undefined || !seemsWhole(target)) && (await choose(target, { call, guess: true }, build));
  return chosen
    ? { names: [...new Set(offered(chosen.all).map(({ name }) => name))], chosen: chosen.callable }
    : undefined;
}

async function chooseReference(
  target: CudaTarget,
  own: Callable,
  build: HalfBuilder,
): Promise<(Chosen & { name: string; launch?: KernelOptions }) | undefined> {
  const { against, reference, call } = target.kernel ?? {};
  if (!against)
    return reference
      ? { ...(await choose(target, { call: reference }, build))!, name: `${reference}()` }
      : undefined;
  const other = await referenceTarget(target);
  try {
    const named = other.kernel?.call ?? call;
    const chosen = await choose(other, { call: named ?? own.name }, build, named === undefined);
    return { ...chosen!, name: against.name, launch: other.kernel };
  } catch (error) {
    // Its lines are not those of the file in hand.
    throw error instanceof Failure && error.kind === 'input'
      ? badInput(`--against: ${error.message}`)
      : error;
  }
}

/** Nothing for a program that is run by its own `main`. Throws a `Failure` that lists all that the call lacks. */
export async function prepareCall(
  target: CudaTarget,
  build: HalfBuilder,
  device = { maxBindingBytes: 2 ** 30 },
): Promise<PreparedCall | undefined> {
  const { kernel: options = {}, n } = target;
  const asks = n !== undefined || OF_CALLS.some((key) => options[key] !== undefined);
  if (options.call === undefined && !asks && seemsWhole(target)) return undefined;
  const chosen = await choose(target, options, build);
  if (!chosen && !asks) return undefined;
  if (!chosen) {
    throw badInput(
      `${target.source.name} has a main, which sets its own sizes and data: give it macros with -D, or arguments after --. To call one function in its place, add --call NAME.`,
    );
  }
  refuseUncallable(chosen.callable, chosen.all);
  const other = await chooseReference(target, chosen.callable, build);
  if (other) refuseUncallable(other.callable, other.all);
  const callable = other
    ? matchedWith(chosen.callable, other.callable, other.name, options)
    : chosen.callable;
  const planned = new PlannedCall(callable, options, n, device);
  return {
    ...chosen,
    input: planned.input(),
    notes: planned.notes,
    reference: other && { ...other, input: planned.input(other.callable, other.launch) },
    compare: (output, precedent) => planned.compare(output, { ...precedent, callable }),
    finish: (output, precedent, timingOnly) =>
      planned.inspect(
        output,
        precedent && {
          ...precedent,
          callable: other && precedent.name === other.name ? other.callable : callable,
        },
        timingOnly,
        (address) => ({ resource: HEAP_RESOURCE, offset: heapOffset(address) }),
      ),
  };
}
