/** The functions of a CUDA file that can be called in place of `main`, as the compiler describes them. */
import type { Dim3 } from '../profile/launch';
import type { SlotType } from '../profile/sites';
import type { ValueType } from './probes';

/** Where a function's own code needs a buffer to lie. */
export type Memory = 'device' | 'host' | 'managed';

export type Passed =
  | { kind: 'value'; type: SlotType }
  | { kind: 'buffer'; element: ValueType; writable: boolean; memory: Memory }
  | { kind: 'tensor' }
  /** It is made for the call, and nothing is asked of the user. */
  | { kind: 'cublas' };

/** A parameter, or one member of a parameter that is a struct. */
export type Argument = Passed & {
  /** Such as `input`, or `A.width`. */
  name: string;
  typeText: string;
  /** The parameter's position from 0, and the way from it to the member, such as `.width`. */
  parameter: number;
  member: string;
};

export interface Callable {
  /** As C++ can name it from the end of its file. */
  name: string;
  /** The source file that it is compiled with. */
  file: string;
  /** A `launcher` launches kernels, and no other function of the user's calls it. */
  role: 'kernel' | 'launcher' | 'function';
  /** A parameter that has no argument, such as a stream, is left at its type's default. */
  parameters: number;
  arguments: Argument[];
  result?: { kind: 'value'; type: SlotType } | { kind: 'tensor' | 'tensor vector' | 'tensor tuple' };
  /** Why it cannot be called. */
  refusal?: string;
  /** For a kernel: a block that suits its shared memory and the axes that it reads. */
  block?: { threads: Dim3; dynamicShared: boolean };
}

/** What is called where nothing is named, if that is plain. */
export function defaultCall(callables: Callable[]): Callable | undefined {
  const named = (name: string): Callable | undefined => callables.find((each) => each.name === name);
  const [launchers, kernels] = ['launcher', 'kernel'].map((role) =>
    callables.filter((each) => each.role === role),
  );
  const rivals = launchers!.length > 0 ? launchers! : kernels!;
  return named('solve') ?? named('solution') ?? (rivals.length === 1 ? rivals[0] : undefined);
}

/** What the window's form offers for a file. */
export interface CallsOnOffer {
  names: string[];
  chosen: Callable;
}
