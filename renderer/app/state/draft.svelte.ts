import type { StoredDraft } from '../../../preload/contract';
import type { Diagnostic } from '../../../core/profile/errors';
import { readExercise, type Exercise } from '../../../core/profile/exercise';
import {
  isCuda,
  type FileName,
  type KernelOptions,
  type Measure,
  type Recorded,
} from '../../../core/profile/request';
import type { Language, Source } from '../../../core/profile/source';
import type { CallsOnOffer } from '../../../core/program/callable';
import { callOptionsThatApply, optionsThatApply } from '../kernel/form';

/** A program that exists already, and the launch of it that Run profiles. */
export type Replayable = Recorded & Pick<Measure, 'launch'>;

/** A stored launch names its data files but does not hold them, so the user must choose those again. */
function withoutMissingFiles({
  buffers,
  textures,
  expect,
  against,
  ...rest
}: KernelOptions<FileName>): KernelOptions {
  const isWhole = (option: object): boolean => !('file' in option) || 'bytes' in (option.file as FileName);
  return {
    ...rest,
    buffers: buffers?.filter(isWhole),
    textures: textures?.filter(isWhole),
    expect: expect?.filter(isWhole),
    against: against && 'bytes' in against ? against : undefined,
  } as KernelOptions;
}

/** The WGSL kernel or CUDA program in the editor. */
export class Draft {
  name: string;
  code: string;
  /** The file that it was read from, or saved to. */
  fileId: string | undefined;
  /** The text that could be had again without this draft: its file's, or its original's. */
  savedCode: string | undefined;
  options = $state.raw<KernelOptions>({});
  diagnostics = $state.raw<Diagnostic[]>([]);
  /** The text that was last run, and what was wrong with it. A run finds more than the compiler alone. */
  lastRun = $state.raw<{ code: string; diagnostics: Diagnostic[] }>();
  /** The built-in kernel that it is a copy of, and is checked as. */
  readonly workload?: string;
  readonly variant?: string;
  /** For a copy of a program's shader: the launch in whose place it runs. */
  replay?: Replayable;
  /** For a copy of a saved CUDA program: its headers, until it has a folder to read them from. */
  headers?: Source[];
  /** For CUDA, once the compiler has been asked: what can be called, or null for a program that its `main` runs. */
  calls = $state.raw<CallsOnOffer | null>();
  /** For a CUDA program with several kernels: the one that was last picked, which the next run profiles too. */
  kernelToProfile?: string;

  constructor({ name, code, fileId, parameters = {} }: StoredDraft) {
    this.name = $state(name);
    this.code = $state(code);
    this.fileId = $state(fileId);
    this.savedCode = $state(code);
    this.workload = parameters.workload;
    this.variant = parameters.variant;
    this.options = withoutMissingFiles(parameters.kernel ?? {});
  }

  get source(): Source {
    return { name: this.name, code: this.code };
  }

  get language(): Language {
    return isCuda(this) ? 'cuda' : 'wgsl';
  }

  get exercise(): Exercise | undefined {
    return this.language === 'cuda' ? readExercise(this.code) : undefined;
  }

  /** Whether its buffers and launch shape are the user's to give. */
  get hasKernelForm(): boolean {
    return this.language === 'wgsl' && !this.workload && !this.replay;
  }

  /** The form's options, as the text can use them. */
  get usableOptions(): KernelOptions | undefined {
    if (this.hasKernelForm) return optionsThatApply(this.code, this.options);
    const isCall = this.language === 'cuda' && this.calls !== null;
    return isCall ? callOptionsThatApply(this.code, this.options, this.calls?.chosen) : undefined;
  }

  /** The picked kernel, while the text still launches it. */
  get launchToProfile(): string | undefined {
    const name = this.kernelToProfile;
    const isLaunched =
      name && /^\w+$/.test(name) && new RegExp(`^(?:(?!//).)*\\b${name}\\s*<<`, 'm').test(this.code);
    return isLaunched ? name : undefined;
  }

  get unsaved(): boolean {
    return this.code !== this.savedCode;
  }
}
