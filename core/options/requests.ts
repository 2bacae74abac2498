/** Completes a parsed command line with the bytes of the files that it names. */
import { badInput } from '../profile/errors';
import { requestOf, type RunRequest, type Target } from '../profile/request';
import type { Source } from '../profile/source';
import type { Axis, StudyKind, StudyRequest } from '../profile/study';
import { decodeText } from '../profile/text';
import { SWEPT, type CommandLine } from './command-line';
import { completeRequest, launchInComments } from './comments';
import { mapDataFiles } from './data-files';
import type { SourceText } from './source-text';

export interface BytesOf {
  /** Gives the bytes of one of the command line's `paths`. */
  (path: string): Uint8Array<ArrayBuffer>;
  /** The source file among them. Without this it is taken for Unicode. */
  sourceText?: SourceText;
}

/** A profile is shared, so it keeps a file's name and not the folders above it. */
function baseName(path: string): string {
  return path.split(/[\\/]/).at(-1)!;
}

/** A shipped WGSL kernel keeps its `example:`, as scripts find it in the JSON's `workload`. */
export function sourceOf(path: string, bytesOf: BytesOf): Source {
  const { code, guessedEncoding } = bytesOf.sourceText ?? { code: decodeText(bytesOf(path)) };
  const name = baseName(path.replace(/^example:(?=.*\.cu$)/, ''));
  return { name, code, ...(guessedEncoding && { guessedEncoding }) };
}

export function runRequestOf({ launch }: CommandLine, bytesOf: BytesOf): RunRequest {
  const { parameters, sourcePath } = launch!;
  const loaded = mapDataFiles(parameters, (file) => ({
    ...file,
    name: baseName(file.name),
    bytes: bytesOf(file.name),
  }));
  if (sourcePath === undefined) return requestOf(loaded);
  return completeRequest(requestOf({ ...loaded, source: sourceOf(sourcePath, bytesOf) }));
}

/** The options with several values. A sweep with none is a single point along the first option given. */
function sweepAxes(typed: Axis[], target: Target): Axis[] {
  const commented = target.kind === 'wgsl' ? launchInComments(target.source.code).lists : [];
  const lists = [...typed, ...commented.filter(({ name }) => !typed.some((axis) => axis.name === name))];
  if (lists.length === 0) {
    throw badInput('There is nothing to sweep. Give a comma list, such as --n 1e3,1e6 or --threads 64,256.');
  }
  const axes = lists.filter(({ values }) => values.length > 1);
  return axes.length > 0 ? axes : lists.slice(0, 1);
}

/** For `sweep`, `ladder`, `tune` and `precision`. The base holds the first value of each axis. */
export function studyRequestOf(line: CommandLine, bytesOf: BytesOf): StudyRequest {
  const kind = line.command as StudyKind;
  const base = runRequestOf(line, bytesOf);
  const lists = line.launch!.lists.filter(({ name }) => SWEPT[kind]!.test(name));
  return { kind, base, axes: kind === 'sweep' ? sweepAxes(lists, base.target) : lists };
}
