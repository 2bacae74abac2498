import { cudaTakes, variantInCuda } from '../../engine/cuda-variants';
import type { DataFile, RunParameters } from '../../../core/profile/request';
import type { Language } from '../../../core/profile/source';
import { findVariant, findWorkload, WORKLOADS } from '../../../core/workloads/catalogue';
import type { Parameter } from '../../../core/workloads/workload';
import { fieldsOf, readCudaFields, readFields } from '../parameters/fields';
import type { Draft, Replayable } from './draft.svelte';

export const EXAMPLE_16 = { workload: 'sum-of-squares', variant: 'example-16' };

export function isBuiltIn({ workload, variant }: RunParameters): boolean {
  return WORKLOADS.some(
    ({ id, variants }) => id === workload && (!variant || variants.some((known) => known.id === variant)),
  );
}

/** What Run will run: a built-in kernel, the draft or a saved or captured program, and the form's values. */
export class Setup {
  #builtIn = $state.raw<RunParameters>(EXAMPLE_16);
  #choice = $state<'built-in' | 'draft' | 'program'>('built-in');
  /** It waits here, text and all, while a built-in kernel is chosen. */
  draft = $state.raw<Draft>();
  /** The program that was last opened or captured. */
  program = $state.raw<Replayable>();
  /** The language that a built-in kernel runs in, where it is written in both. */
  language = $state<Language>('cuda');
  fields = $state(fieldsOf({}));
  dataFile = $state.raw<DataFile>();

  /** The draft, if that is what is chosen. */
  readonly editing = $derived(this.#choice === 'draft' ? this.draft : undefined);
  /** The program that Run replays, with the draft in place of a shader if one is being edited. */
  readonly replay = $derived(this.#choice === 'program' ? this.program : this.editing?.replay);
  readonly #chosen = $derived<RunParameters>(this.replay ? {} : (this.editing ?? this.#builtIn));
  /** Absent for a user's own kernel or program. */
  readonly workload = $derived(this.#chosen.workload ? findWorkload(this.#chosen.workload) : undefined);
  readonly variant = $derived(this.workload && findVariant(this.workload, this.#chosen.variant));
  readonly takes = $derived<Parameter[]>(
    this.variant?.parameters.filter(
      (name) => this.language === 'wgsl' || !!this.editing || cudaTakes(this.#chosen, name),
    ) ?? (this.editing?.hasKernelForm ? ['n'] : []),
  );

  /** A program launches its own kernels, so there is no shape to type or to tune. */
  readonly isProgram = $derived(!!this.replay || this.editing?.language === 'cuda');

  readonly #reading = $derived(readFields(this.fields, this.takes, this.dataFile));
  readonly #cuda = $derived(this.editing?.language === 'cuda' ? readCudaFields(this.fields) : undefined);
  readonly errors = $derived({ ...this.#reading.errors, ...this.#cuda?.errors });

  /** Absent while a field has an error. */
  get request(): RunParameters<DataFile> | undefined {
    if (Object.keys(this.errors).length > 0) return undefined;
    return {
      ...this.#reading.request,
      workload: this.workload?.id,
      variant: this.variant?.id,
      source: this.editing?.source,
      kernel: this.editing?.usableOptions,
      cuda: this.#cuda?.options,
    };
  }

  /** Whether Run will run a built-in kernel's CUDA. */
  get inCuda(): boolean {
    return this.language === 'cuda' && !!variantInCuda(this.request ?? this.#chosen);
  }

  /** Fills the form from stored parameters, if they name a kernel that this version has. */
  load(parameters: RunParameters, language = this.language): void {
    if (!isBuiltIn(parameters)) return;
    this.language = language;
    this.#builtIn = parameters;
    this.#choice = 'built-in';
    const { args, defines, rand } = this.fields;
    this.fill(parameters);
    // These are the draft's, which stays open.
    Object.assign(this.fields, { args, defines, rand });
  }

  fill(parameters: RunParameters): void {
    this.fields = fieldsOf(parameters);
    const { data } = parameters;
    if (data?.kind === 'file') this.dataFile = 'bytes' in data.file ? (data.file as DataFile) : undefined;
  }

  /** Gives a function that puts the choice and the fields back as they are now. */
  remember(): () => void {
    const [builtIn, choice, fields, dataFile] = [
      this.#builtIn,
      this.#choice,
      { ...this.fields },
      this.dataFile,
    ];
    const { language } = this;
    return () => {
      this.language = language;
      [this.#builtIn, this.#choice, this.fields, this.dataFile] = [builtIn, choice, fields, dataFile];
    };
  }

  /** Variants of one workload share what was typed, so that they can be compared. Each takes the fields it has. */
  choose(workload: string, variant?: string): void {
    if (workload !== this.workload?.id) this.fields.n = this.fields.blocks = this.fields.threads = '';
    this.#builtIn = { workload, variant };
    this.#choice = 'built-in';
  }

  /** Makes a file the input, of the chosen kernel if that takes data and otherwise of example 16. */
  useData(file: DataFile): void {
    if (!this.takes.includes('data')) this.choose(EXAMPLE_16.workload, EXAMPLE_16.variant);
    if (file.name !== this.dataFile?.name) this.fields.column = '';
    this.fields.data = 'file';
    this.dataFile = file;
  }

  edit(draft: Draft): void {
    if (!draft.workload || draft.workload !== this.workload?.id || draft.variant !== this.variant?.id) {
      this.fields.n = this.fields.blocks = this.fields.threads = '';
    }
    if (draft !== this.draft) this.fields.args = this.fields.defines = this.fields.rand = '';
    this.draft = draft;
    this.#choice = 'draft';
  }

  /** Makes room for another source on screen. The draft stays in the list of workloads. */
  putDraftAside(): void {
    if (this.editing) this.#choice = this.editing.replay && this.program ? 'program' : 'built-in';
  }

  chooseProgram(program: Replayable): void {
    this.program = program;
    this.#choice = 'program';
  }

  closeDraft(): void {
    this.putDraftAside();
    this.draft = undefined;
  }
}
