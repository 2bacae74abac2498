import type { StoredDraft } from '../../../preload/contract';
import type { Exercise } from '../../../core/cuda/exercises';
import type { Diagnostic } from '../../../core/profile/errors';
import {
  isCuda,
  type FileName,
  type KernelOptions,
  type Measure,
  type Recorded,
} from '../../../core/profile/request';
import type { Language, Source } from '../../../core/profile/source';
import { optionsThatApply } from '../kernel/form';

/** A program that exists already, and the launch of it that Run profiles. */
export type Replayable = Recorded & Pick<Measure, 'launch'>;

/** A stored launch names its data files but does not hold them, so the user must choose those again. */
function withoutMissingFiles({ buffers, textures, expect, ...rest }: KernelOptions<FileName>): KernelOptions {
  const isWhole = (option: object): boolean => !('file' in option) || 'bytes' in (option.file as FileName);
  return {
    ...rest,
    buffers: buffers?.filter(isWhole),
    textures: textures?.filter(isWhole),
    expect: expect?.filter(isWhole),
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
  /** The exercise that it began as. */
  exercise = $state.raw<Exercise>();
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

  /** Whether its buffers and launch shape are the user's to give. */
  get hasKernelForm(): boolean {
    return this.language === 'wgsl' && !this.workload && !this.replay;
  }

  /** The form's options, as the text can use them. */
  get usableOptions(): KernelOptions {
    return optionsThatApply(this.code, this.options);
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

export type DraftOrigin = Partial<Pick<Draft, 'replay' | 'headers' | 'exercise' | 'kernelToProfile'>>;
