/** A call of a CUDA function on the user's data: the bytes that go in, and the verdict on those that come out. */
import { badInput } from '../../profile/errors';
import type { Note } from '../../profile/profile';
import type { KernelOptions } from '../../profile/request';
import type { Argument, Callable } from '../../program/callable';
import type { Inspection, ReadBuffer } from '../../program/plan';
import { readContents } from '../custom/files';
import { expectationOf, inspectBuffers, type Expectation } from '../custom/inspect';
import { matchingElements } from '../elements';
import type { Capabilities } from '../plan';
import { isBuffer, isResult, missingOptions, refuseWrongOptions, strayOptions } from './choice';
import { withSize, withSmallSizes } from './small-sizes';
import {
  bindArguments,
  joined,
  launchPiece,
  readOutput,
  type BoundArguments,
  type HeldBuffer,
} from './streams';

type Bytes = Uint8Array<ArrayBuffer>;

/** Another function's run on the same data, whose results are expected. */
export interface Precedent {
  name: string;
  callable: Callable;
  output: Bytes;
}

function typeOf(argument: Argument): string {
  if (argument.kind === 'buffer')
    return JSON.stringify([argument.element.byteLength, argument.element.numbers.map(({ type }) => type)]);
  return argument.kind === 'value' ? argument.type : argument.kind;
}

/** Arguments are matched by their order. Options that use the other function's names for them serve as well. */
export function matchedWith(own: Callable, other: Callable, where: string, options: KernelOptions): Callable {
  const list = ({ arguments: all }: Callable): string => all.map(({ typeText }) => typeText).join(', ');
  if (own.arguments.map(typeOf).join() !== other.arguments.map(typeOf).join())
    throw badInput(
      `${own.name} takes (${list(own)}), but ${where} takes (${list(other)}). They must take the same.`,
    );
  const renamed = {
    ...own,
    arguments: own.arguments.map((each, at) => ({ ...each, name: other.arguments[at]!.name })),
  };
  return strayOptions(renamed, options).length < strayOptions(own, options).length ? renamed : own;
}

const named = (buffers: HeldBuffer[], name: string): HeldBuffer | undefined =>
  buffers.find(({ declared }) => declared.name === name);

function readerOf(buffers: HeldBuffer[]): ReadBuffer {
  return async (name, offset = 0, length = Infinity) =>
    named(buffers, name)!.bytes.slice(offset, offset + length).buffer;
}

export class PlannedCall {
  readonly notes: Note[] = [];
  private readonly options: KernelOptions;
  private readonly bound: BoundArguments;
  private readonly expectations: Expectation[];

  constructor(
    readonly callable: Callable,
    asked: KernelOptions,
    n: number | undefined,
    device: Pick<Capabilities, 'maxBindingBytes'>,
  ) {
    const typed = withSize(callable, asked, n);
    // The small sizes would hide an option that names nothing.
    const small = withSmallSizes(callable, typed);
    const isFilled = typed.guess && strayOptions(callable, typed).length === 0;
    const options = (this.options = isFilled ? small : typed);
    refuseWrongOptions(callable, options);
    const chosen = missingOptions(callable, typed).map(([option]) => option);
    if (chosen.length > 0) {
      const message = `Gridfold chose small sizes for ${callable.name}: ${chosen.join(' ')}. Its buffers have room to spare, so an overrun shows only once you give their lengths.`;
      this.notes.push({ id: 'chosen-sizes', level: 'info', message });
    }
    this.bound = bindArguments(callable, options, n, device, this.notes);
    this.expectations = (options.expect ?? []).flatMap(({ name, file }) => {
      const buffer = named(this.bound.buffers, name);
      return buffer ? expectationOf(buffer, file, this.notes) : [];
    });
  }

  /** What the `main` of this function takes, or that of another with the same arguments and perhaps its own launch. */
  input({ role, name } = this.callable, own: KernelOptions = {}): Bytes {
    const { pieces, scope } = this.bound;
    const launch = own.blocks && own.threads ? own : this.options;
    if (role !== 'kernel') return joined(pieces);
    if (launch.blocks && launch.threads) return joined([...pieces, launchPiece(launch, scope)]);
    throw badInput(
      `${name} is a kernel, so its file must say how to launch it: // gridfold: --blocks 4 --threads 64`,
    );
  }

  /** Holds one build's output against another's, whatever else is expected of it. Nothing where the call writes nothing. */
  async compare(output: Bytes, precedent: Precedent): Promise<Inspection['check']> {
    const buffers = readOutput(this.callable, this.bound.buffers, output);
    const read = readerOf(buffers);
    return (
      await inspectBuffers(buffers, this.expectedBy(precedent), { ...this.options, timingOnly: true }, read)
    ).check;
  }

  /** Each buffer that either function may write, and each result. */
  private expectedBy({ name: from, callable, output }: Precedent): Expectation[] {
    const isWritten = (at: number): boolean =>
      [callable, this.callable].some((each) => {
        const argument = each.arguments.filter(isBuffer)[at];
        return argument?.kind !== 'buffer' || argument.writable;
      });
    return readOutput(
      { ...this.callable, result: callable.result, arguments: this.renamed(callable) },
      this.bound.buffers,
      output,
    )
      .filter((_, at) => isWritten(at))
      .map(({ declared, type, bytes }) => ({ name: declared.name, from, type, bytes }));
  }

  private renamed({ arguments: others }: Callable): Argument[] {
    return others.map((each, at) => ({ ...each, name: this.callable.arguments[at]!.name }));
  }

  /** With no output, the call did not come to its end. `place` finds a pointer among the program's resources. */
  async inspect(
    output: Bytes | undefined,
    precedent: Precedent | undefined,
    timingOnly: boolean | undefined,
    place: (address: number) => { resource: number; offset: number },
  ): Promise<Inspection> {
    const { callable, options } = this;
    if (!output) {
      const isJudged = precedent ?? options.expect?.length;
      return isJudged
        ? { check: matchingElements(0, 0, { reason: `${callable.name} did not return.` }) }
        : {};
    }
    const buffers = readOutput(callable, this.bound.buffers, output);
    const ofResults = (options.expect ?? [])
      .filter(({ name }) => isResult(callable, name))
      .map(({ name, file }): Expectation => {
        if (!named(buffers, name))
          throw badInput(`${callable.name} returned no ${name} to compare with ${file.name}.`);
        return { ...readContents(named(buffers, name)!.declared, file, []), name, from: file.name };
      });
    const given = [...this.expectations, ...ofResults];
    const others = precedent
      ? this.expectedBy(precedent).filter(({ name }) => given.every((each) => each.name !== name))
      : [];
    if (precedent && given.length + others.length === 0)
      throw badInput(
        `${callable.name} writes no buffer and returns nothing, so it cannot be compared with ${precedent.name}.`,
      );
    return inspectBuffers(
      buffers.map((each) => ({ ...each, at: each.address ? place(each.address) : undefined })),
      [...given, ...others],
      { ...options, timingOnly },
      readerOf(buffers),
    );
  }
}
