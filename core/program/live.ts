import type { Note } from '../profile/errors';
import type {
  BufferRange,
  Command,
  Kernel,
  LaunchCommand,
  Program,
  ReadCommand,
  Resource,
  ShaderModule,
  WriteCommand,
} from './program';

/** A kernel's other forms, as `LoweringTarget.floats` describes them. */
export type FloatForms = (floats: 'watched' | 'exact') => {
  module: ShaderModule;
  kernel: Omit<Kernel, 'module'>;
  notes: Note[];
};

/** A shared write's bytes are `new`, or `repeated` from the last to that range, or were `amended` after it began. */
export type SharedContents = 'new' | 'repeated' | 'amended';

/**
 * A program that its host builds as it runs. The engine carries out each command in order, and keeps it. Calls that
 * give no promise only queue their work, and a failure in it rejects the next call that waits. Writes, reads
 * and copies may have any offset and length.
 */
export interface LiveProgram {
  /** Each gives the new part's index. */
  addModule(module: ShaderModule): number;
  addKernel(kernel: Kernel, forms?: FloatForms): Promise<number>;
  addResource(resource: Resource): Promise<number>;
  /** Makes a buffer longer, and keeps what it holds. Rejects, and changes nothing, where the device has no room. */
  grow(resource: number, byteLength: number): Promise<void>;
  /** Gives the command's index. */
  submit(command: Exclude<Command, WriteCommand | { kind: 'read' }>): number;
  /** Tries a launch with `strayProbes`, undoes that and its changes to `also`, and submits it. Gives what they found. */
  submitGuarded(command: LaunchCommand, mapped: AddressRange[], also: BufferRange): Promise<number>;
  /** The bytes are given away. Without them it writes zeros. */
  write(command: Omit<WriteCommand, 'kind' | 'contents'>, bytes?: Uint8Array<ArrayBuffer>): Promise<void>;
  /** Writes from memory that the caller keeps. `keepShared` must follow. */
  writeShared(command: Omit<WriteCommand, 'kind' | 'contents'>, bytes: Uint8Array): Promise<void>;
  /** Records that write's bytes, which may be changed once it resolves. Gives the ms that sending them took. */
  keepShared(contents: SharedContents): Promise<number>;
  /** Without `about` it is the runtime's own business, and no command of the program. */
  read(from: BufferRange, into: Uint8Array, about?: Omit<ReadCommand, 'kind' | 'from'>): Promise<void>;
  idle(): Promise<void>;
  /** Resolves when the work so far has ended, however it does. Unlike `idle`, it lets later commands share its submit. */
  settled(): Promise<unknown>;
  /** Waits for the commands from `first` up to `end`, and gives the sum of their measured times. */
  elapsedNs(first: number, end: number): Promise<number>;
  /** The time spent so far on trials that NVIDIA has no need of, which the host's clocks leave out. */
  untimedMs(): number;
  /** The program so far. */
  readonly program: Program;
}

export interface AddressRange {
  from: number;
  to: number;
}

/** The bits for what would make a launch fail on a card (see observe/addresses.ts). */
export const STRAY = { address: 1, alignment: 2 };
