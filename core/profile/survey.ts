import type { Program } from '../program/program';
import type { Dim3 } from './launch';
import type { Language, Source, SourcePlace } from './source';

interface TimedCommand {
  /** One reading. Absent where the command was not timed. */
  ns?: number;
  /** When it began, where an imported trace says so. */
  startNs?: number;
  place?: SourcePlace;
}

export interface SurveyedLaunch extends TimedCommand {
  kind: 'launch';
  kernel: string;
  /** An imported list of kernels may not give their shapes. */
  blocks?: Dim3;
  threads?: Dim3;
  /** Whether it left what the captured page's own launch did, where that is known. */
  matches?: boolean;
}

export interface SurveyedTransfer extends TimedCommand {
  kind: 'write' | 'read' | 'copy';
  bytes?: number;
}

export type SurveyedCommand = SurveyedLaunch | SurveyedTransfer;

export interface WrittenFile {
  /** A relative path, which stays below any folder that it is put in. */
  name: string;
  byteLength: number;
  /** A saved profile does not keep them. */
  bytes?: Uint8Array<ArrayBuffer>;
}

/** Without their contents, as a profile is stored and reported. */
export function listed(files: WrittenFile[]): WrittenFile[] {
  return files.map(({ name, byteLength }) => ({ name, byteLength }));
}

/** What a program's host printed, and how it ended. */
export interface HostOutput {
  stdout: string;
  stderr: string;
  /** Absent while it runs, and where it crashed or was stopped. */
  exitCode?: number;
  /** Why it did not end by itself. */
  stopped?: string;
  files?: WrittenFile[];
}

/** A whole program as it ran: every command in order, with its time. Launches are numbered from 0 among themselves. */
export interface Survey {
  language?: Language;
  commands: SurveyedCommand[];
  /** Every file of the user's, where there are several. */
  sources?: Source[];
  output?: HostOutput;
  /** The program with its data, from which any launch can be profiled. An imported trace has none. */
  program?: Program;
}

export function launchesOf({ commands }: Survey): SurveyedLaunch[] {
  return commands.filter((command) => command.kind === 'launch');
}

/** The commands that lie between a launch and the one before it. */
export function commandsBefore<Item extends { kind: string }>(commands: Item[], launch: number): Item[] {
  let launches = 0;
  return commands.filter(({ kind }) => (kind === 'launch' ? void launches++ : launches === launch));
}

/** The time of the writes or reads among them. */
export function transferNs({ commands }: Survey, kind: 'write' | 'read', launch: number): number {
  return commandsBefore(commands, launch).reduce(
    (sum, each) => sum + (each.kind === kind ? (each.ns ?? 0) : 0),
    0,
  );
}

export interface KernelTotal {
  kernel: string;
  launches: number;
  /** The number of its first launch. */
  first: number;
  ns: number;
}

/** The kernels by their total time, longest first. */
export function kernelTotals(survey: Survey): KernelTotal[] {
  const totals = new Map<string, KernelTotal>();
  for (const [index, { kernel, ns = 0 }] of launchesOf(survey).entries()) {
    const total = totals.get(kernel) ?? { kernel, launches: 0, first: index, ns: 0 };
    total.launches++;
    total.ns += ns;
    totals.set(kernel, total);
  }
  return [...totals.values()].sort((a, b) => b.ns - a.ns);
}
