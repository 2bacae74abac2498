/**
 * Builds a program and runs it three times: undisturbed, for its output; with each command timed; and up to the profiled
 * launch, which recorder.cu then repeats. All of it happens in one folder, which is removed.
 */
import { mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { NativeJob, NativeRecord, NativeReply } from '../../core/native/job';
import { chooseLaunch, entriesOf, readLog, type LogEntry } from '../../core/native/log';
import type { BarrierPlaces } from '../../core/native/ptx';
import { commandNameOf } from '../../core/profile/source';
import type { HostOutput, WrittenFile } from '../../core/profile/survey';
import { Build, BuildError } from './build';
import { runProcess } from './process';

const CALL_FILES = { input: 'gridfold-call.in', output: 'gridfold-call.out' };
const MOST_KEPT_BYTES = 256 << 20;
const BUILD_DEADLINE_MS = 300_000;
/** The repeats of the profiled launch get this long, and this many times its own time, on top of the program's deadline. */
const REPEATS = { ms: 10_000, launches: 10 };

function readIfThere(path: string): Promise<Uint8Array<ArrayBuffer> | undefined> {
  return readFile(path).then(
    (bytes) => new Uint8Array(bytes),
    () => undefined,
  );
}

/** What a run left in its working folder. Past a limit, a file is only named. */
async function filesIn(folder: string): Promise<WrittenFile[]> {
  const files: WrittenFile[] = [];
  let room = MOST_KEPT_BYTES;
  for (const name of (await readdir(folder, { recursive: true })).sort()) {
    const stats = await stat(join(folder, name)).catch(() => undefined);
    if (!stats?.isFile() || Object.values(CALL_FILES).includes(name)) continue;
    const bytes = (room -= stats.size) >= 0 ? await readIfThere(join(folder, name)) : undefined;
    files.push({ name, byteLength: stats.size, bytes });
  }
  return files;
}

/** What a program may want to read: the folders in which its relative paths are sought, and its standard input. */
export interface Surroundings {
  folders: string[];
  input?: Promise<Uint8Array | undefined>;
}

export class NativeProgram {
  readonly build: Build;

  constructor(
    private readonly job: NativeJob,
    private readonly folder: string,
    private readonly signal: AbortSignal,
    private readonly surroundings: Surroundings = { folders: [] },
  ) {
    this.build = new Build(job.project, {
      cwd: folder,
      signal,
      deadlineMs: job.deadlineMs && Math.max(job.deadlineMs, BUILD_DEADLINE_MS),
    });
  }

  /** Each run starts in a new working folder. `env` is for recorder.cu, which otherwise times nothing. */
  async run(
    program: string,
    env?: Record<string, string>,
    moreMs = 0,
  ): Promise<{ output: HostOutput; cut: boolean; log: LogEntry[] }> {
    const { file, args, callInput, deadlineMs } = this.job;
    const [cwd, log] = [join(this.folder, 'work'), join(this.folder, 'log')];
    await rm(cwd, { recursive: true, force: true });
    await mkdir(cwd);
    await writeFile(log, '');
    if (callInput) await writeFile(join(cwd, CALL_FILES.input), callInput);
    const ended = await runProcess(join(this.folder, program), args, {
      cwd,
      argv0: commandNameOf(file),
      env: {
        RECORDER_FOLDERS: this.surroundings.folders.join('\n'),
        // Loading a kernel at its first launch would count as part of that launch.
        ...(env && { ...env, RECORDER_LOG: log, CUDA_MODULE_LOADING: 'EAGER' }),
      },
      input: this.surroundings.input,
      signal: this.signal,
      deadlineMs: deadlineMs && deadlineMs + moreMs,
    });
    return { ...ended, log: readLog(await readFile(log, 'utf8')) };
  }

  async record(): Promise<NativeRecord> {
    const { job, folder } = this;
    await this.build.plain();
    const { output, cut } = await this.run('plain');
    const files = await filesIn(join(folder, 'work'));
    if (files.length > 0) output.files = files;
    if (cut) return { output, log: [] };
    const callOutput =
      output.exitCode === 0 ? await readIfThere(join(folder, 'work', CALL_FILES.output)) : undefined;
    const { output: timedOutput, log } = await this.run('plain', {});
    const launch = chooseLaunch(log, job.launch);
    const record = { output, callOutput, timedOutput, log, launch };
    const chosen = entriesOf(log, 'launch')[launch ?? -1];
    if (!chosen || chosen.ns < 0) return record;

    let barriers: BarrierPlaces | undefined;
    let unstamped: string | undefined;
    try {
      if (job.stamps) barriers = (await this.build.stamped([chosen])).get(chosen.symbol);
    } catch (error) {
      if (!(error instanceof BuildError)) throw error;
      unstamped = `its stamped copy does not build: ${error.message.trim().split('\n')[0]}`;
    }
    const moreMs = REPEATS.ms + (REPEATS.launches * chosen.ns) / 1e6;
    const repeated = await this.run(barriers ? 'stamped' : 'plain', { RECORDER_REPEAT: chosen.id }, moreMs);
    const [bars, stages] = await Promise.all(
      ['log.bars', 'log.stages'].map((name) => readIfThere(join(folder, name))),
    );
    return { ...record, unstamped, repeats: { log: repeated.log, bars, stages, barriers: barriers ?? [] } };
  }
}

export async function runNative(
  job: NativeJob,
  parent: string,
  signal: AbortSignal,
  surroundings?: Surroundings,
): Promise<NativeReply> {
  const folder = await mkdtemp(join(parent, 'gridfold-native-'));
  try {
    return await new NativeProgram(job, folder, signal, surroundings).record();
  } catch (error) {
    if (error instanceof BuildError) return { errors: error.message };
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
