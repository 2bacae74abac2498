/**
 * Builds a project with nvcc, plain and then stamped. nvcc hands its arguments to a shell, so it is given nothing of the
 * user's: core/native/project.ts has put the files under numbers, and the macros in their text.
 */
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { MOST_COMMANDS, type Project } from '../../core/native/job';
import { fileNameOptions, usersName } from '../../core/native/project';
import {
  BAR_BYTES,
  MOST_BLOCKS,
  STAGES_BYTES,
  stampPtx,
  type BarrierPlaces,
  type KernelToStamp,
} from '../../core/native/ptx';
import RECORDER from '../../core/native/recorder.cu?raw';
import { runProcess, type ProcessOptions } from './process';
import { nvccPath } from './toolkit';

const COMMON = ['-O3', '-arch=native'];
const WRAPPED = [...RECORDER.matchAll(/^WRAP\((\w+)/gm)].map(([, name]) => `--wrap=${name}`).join(',');

/** What a program may turn out to need, by what the compiler or the linker says without it. */
const NEEDS: [sign: RegExp, flags: string[]][] = [
  // With the host's information, nvlink would drop the stamped copies as unused.
  [
    /separate compilation mode|Unresolved extern function|treated as a static definition/,
    ['-rdc=true', '-Xnvlink=--ignore-host-info'],
  ],
  [/--extended-lambda/, ['--extended-lambda']],
  [/--expt-relaxed-constexpr/, ['--expt-relaxed-constexpr']],
  [/undefined reference to .omp_/, ['-Xcompiler=-fopenmp']],
  [/undefined reference to .cu[A-Z]/, ['-lcuda']],
  ...['cublas', 'cufft', 'curand', 'cusolver', 'cusparse'].map((name): [RegExp, string[]] => [
    new RegExp(`undefined reference to .${name}`),
    [`-l${name}`],
  ]),
];

/** The steps before PTX, which a stamped build keeps from the plain one. */
const FRONT_END = /^(?:rm |cudafe\+\+ |\S*cicc"? )| -E /;

/** Its message is what the compiler printed. */
export class BuildError extends Error {}

/** The words of a step that `nvcc --dryrun` printed. */
function wordsOf(step: string): string[] {
  return step.match(/(?:"(?:\\.|[^"\\])*"|[^\s"])+/g)!.map((word) => word.replace(/\\(.)|"/g, '$1'));
}

export class Build {
  readonly #flags: string[] = [];
  readonly #units: string[];
  #recorder?: Promise<unknown>;

  constructor(
    private readonly project: Project,
    private readonly options: ProcessOptions,
  ) {
    this.#units = project.files.filter(({ compiled }) => compiled).map(({ path }) => path);
  }

  /** Makes the program `plain`. */
  async plain(): Promise<void> {
    const { cwd } = this.options;
    for (const { path, code } of this.project.files) await writeFile(join(cwd, path), code);
    await writeFile(join(cwd, 'file-names'), fileNameOptions(this.project));
    await writeFile(join(cwd, 'recorder.cu'), RECORDER);
    // An online judge's header, which Gridfold's own compiler takes as empty too.
    await writeFile(join(cwd, 'solve.h'), '');
    const macros = {
      BAR_BYTES,
      MOST_BLOCKS,
      STAGES_BYTES,
      MOST_COMMANDS,
      ...(this.project.msvcRand && { MSVC_RAND: 1 }),
    };
    const defines = Object.entries(macros).map(([name, value]) => `-DGRIDFOLD_${name}=${value}`);
    this.#recorder = this.#nvcc(['-std=c++17', '-w', ...defines, '-c', 'recorder.cu']);
    const recorderEnded = this.#recorder.catch(() => undefined);
    try {
      await this.#compileAndLink();
    } finally {
      await recorderEnded;
    }
  }

  /** Makes the program `stamped`, by running nvcc's own steps again from the edited PTX on. */
  async stamped(kernels: KernelToStamp[]): Promise<Map<string, BarrierPlaces>> {
    const { cwd } = this.options;
    const barriers = new Map<string, BarrierPlaces>();
    for (const name of (await readdir(cwd)).filter((each) => each.endsWith('.ptx'))) {
      const edited = stampPtx(await readFile(join(cwd, name), 'utf8'), kernels, (path) =>
        usersName(this.project, path),
      );
      for (const [symbol, places] of edited.barriers) barriers.set(symbol, places);
      await writeFile(join(cwd, name), edited.ptx);
    }
    const env: Record<string, string> = {};
    for (const [, step] of (await this.#compile('--dryrun')).matchAll(/^#\$ (.*)/gm)) {
      const [, name, value] = /^(\w+)=(.*)/.exec(step!) ?? [];
      if (name) env[name] = value!;
      else if (!FRONT_END.test(step!)) await this.#run(wordsOf(step!), env);
    }
    await this.#link('stamped');
    return barriers;
  }

  async #compileAndLink(): Promise<void> {
    const needs = (log: string): string[] =>
      NEEDS.flatMap(([sign, flags]) => (sign.test(log) && !this.#flags.includes(flags[0]!) ? flags : []));
    let more: string[];
    try {
      more = needs(await this.#compile());
      await this.#recorder;
      if (more.length === 0) return void (await this.#link('plain'));
    } catch (error) {
      more = error instanceof BuildError ? needs(error.message) : [];
      if (more.length === 0) throw error;
    }
    this.#flags.push(...more);
    return this.#compileAndLink();
  }

  #compile(...more: string[]): Promise<string> {
    const flags = [...this.#flags, '-Xcompiler=@file-names', '-lineinfo', '--keep', ...more];
    return this.#nvcc([...flags, '-c', ...this.#units]);
  }

  #link(program: string): Promise<string> {
    const objects = this.#units.map((path) => path.replace(/\.\w+$/, '.o'));
    // The recorder's statics must be made before the program's.
    return this.#nvcc(['recorder.o', ...objects, ...this.#flags, '-Xlinker', WRAPPED, '-o', program]);
  }

  #nvcc(args: string[]): Promise<string> {
    return this.#run([nvccPath()!, ...COMMON, ...args]);
  }

  /** Gives what it printed, in English. */
  async #run([program, ...args]: string[], env?: Record<string, string>): Promise<string> {
    const own = { ...env, LC_ALL: 'C', TMPDIR: this.options.cwd };
    const { output } = await runProcess(program!, args, { ...this.options, env: own });
    const { stdout, stderr, exitCode, stopped = '' } = output;
    if (exitCode !== 0) throw new BuildError(stdout + stderr + stopped);
    return stdout + stderr;
  }
}
