/** The files that a command line names, and the requests that they make. */
import { CUDA_EXAMPLES } from '../../core/cuda/examples';
import { EXERCISES } from '../../core/cuda/exercises';
import { runRequestOf, type CommandLine } from '../../core/options';
import { sourceOf, type BytesOf } from '../../core/options/requests';
import { decodeSource } from '../../core/options/source-text';
import { badInput, messageOf } from '../../core/profile/errors';
import { asExample } from '../../core/profile/example';
import {
  measuring,
  requestOf,
  splitMeasure,
  type Recorded,
  type ReplayTarget,
  type RunRequest,
} from '../../core/profile/request';
import type { Source } from '../../core/profile/source';
import { isProfile, type GridfoldDocument } from '../../core/profile/study';
import { EXAMPLES } from '../../core/workloads/custom/examples';
import { EXAMPLE_PREFIX } from '../../preload/contract';
import { readBlob, readBytes } from '../host/files';
import { withProject } from '../host/project';

/** What to type for a kernel or a program that ships with Gridfold. */
export function examplePath({ id, source }: { id: string; source: Source }): string {
  return EXAMPLE_PREFIX + id + source.name.slice(source.name.lastIndexOf('.'));
}

/** The main process's refusals arrive as plain errors. */
function asBadInput(error: unknown): never {
  throw badInput(messageOf(error));
}

async function bytesAt(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const shipped = [...EXAMPLES, ...CUDA_EXAMPLES, ...EXERCISES].find((each) => examplePath(each) === path);
  if (shipped) return new TextEncoder().encode(shipped.source.code);
  return readBytes(await window.gridfold.readInput(path).catch(asBadInput));
}

/** Every file but a saved program, which may be too large to hold. */
export async function readInputs({ paths, launch, encoding }: CommandLine): Promise<BytesOf> {
  const files = new Map<string, Uint8Array<ArrayBuffer>>();
  for (const path of paths) if (path !== launch?.programPath) files.set(path, await bytesAt(path));
  const source = files.get(launch?.sourcePath ?? '');
  const sourceText = source && (await decodeSource(source, encoding));
  return Object.assign((path: string) => files.get(path)!, { sourceText });
}

export async function readDocument(path: string, { unit }: CommandLine): Promise<GridfoldDocument> {
  const [file, { openFile }] = await Promise.all([
    window.gridfold.readInput(path).catch(asBadInput),
    import('../../core/formats/open'),
  ]);
  const document = await openFile({ name: path, blob: await readBlob(file) }, { unit });
  return file.example ? asExample(document, file.example) : document;
}

/** A saved or captured program, with the command line's options and its edited `--source`. */
export async function replayRequestOf(line: CommandLine, recorded: Recorded): Promise<RunRequest> {
  const { parameters, sourcePath } = line.launch!;
  const source = sourcePath === undefined ? undefined : sourceOf(sourcePath, await readInputs(line));
  const { measure } = splitMeasure(parameters);
  return requestOf({ ...measure, source, kernel: { print: parameters.kernel?.print } }, recorded);
}

async function readSavedProgram(path: string, line: CommandLine, asProfiled: boolean): Promise<RunRequest> {
  const document = await readDocument(path, line);
  if (!isProfile(document)) throw badInput(`${path} holds many runs, and no one program. Use gridfold show.`);
  const program = document.survey?.program;
  if (!program)
    throw badInput(
      `${path} holds figures, but no program to run. Use gridfold show, or run its source again.`,
    );
  const request = await replayRequestOf(line, { title: document.title, program });
  const { launch, passes, source, timing } = document;
  if (request.measure.launch !== undefined || !timing) return request;
  // A chain, such as the two passes of pi, is one measurement.
  if (!asProfiled && (passes.length <= 1 || line.command !== 'run')) return request;
  const target = { ...request.target, chain: passes.length, ...(asProfiled && { source }) } as ReplayTarget;
  return measuring({ ...request, target }, { launch, ...(asProfiled && { cache: timing.cache }) });
}

/** What is to be run. With `asProfiled`, a saved program gives the launches and the edit that its file has figures for. */
export async function readRequest(line: CommandLine, { asProfiled = false } = {}): Promise<RunRequest> {
  const { programPath } = line.launch!;
  if (programPath !== undefined) return readSavedProgram(programPath, line, asProfiled);
  return withFiles(line, runRequestOf(line, await readInputs(line)));
}

/** A CUDA program gains its other files, and the headers of the file that it is compared with. */
export async function withFiles(
  { launch }: CommandLine,
  { target, measure }: RunRequest,
): Promise<RunRequest> {
  if (target.kind !== 'cuda') return { target, measure };
  const file = launch!.parameters.kernel?.against?.name;
  const againstHeaders = file
    ? await window.gridfold.readHeaders({ file, source: target.source }).catch(asBadInput)
    : undefined;
  const whole = await withProject(target, { fileId: launch!.sourcePath }).catch(asBadInput);
  return { target: { ...whole, againstHeaders }, measure };
}
