import type { Engine } from '../../engine/engine';
import type { InterleavedRuns } from '../../../core/profile/analysis';
import { unfinished, withinProgram } from '../../../core/profile/merge';
import type { Profile, Timing } from '../../../core/profile/profile';
import type { RunParameters, RunRequest } from '../../../core/profile/request';
import type { Source } from '../../../core/profile/source';
import { isProfile, type GridfoldDocument } from '../../../core/profile/study';
import type { ImportUnit } from '../../../core/profile/units';

export const MAX_ENTRIES = 30;
const MAX_BYTES = 256e6;
const KEPT_LAUNCHES = 8;

/** What it takes to launch a kernel again. */
interface RepeatableRun {
  engine: Engine;
  /** With its data; for a study, the request that its points vary. */
  request: RunRequest;
}

/** Tells one text of a kernel from the others that have been run. */
interface SourceEdit {
  number: number;
  /** The first line that differs from the text before, and what it now says. */
  line: number;
  text: string;
}

export interface Provenance {
  /** Only what was made here has one, so the shader in an opened file is never run unasked. */
  run?: RepeatableRun;
  /** The form from which a built-in kernel's CUDA program was written. */
  builtIn?: RunParameters;
  /** An imported trace's file, kept so that it can be read again in another unit. */
  imported?: { name: string; blob: Blob; unit?: ImportUnit };
  /** The study that it is a point of. */
  study?: HistoryEntry;
  /** Measured here before the window crashed. */
  recovered?: boolean;
  /** Captured here, but its replay failed or was cancelled. */
  unreplayed?: boolean;
  edit?: SourceEdit;
}

/** A run, a study or an opened file. It alone changes its document, as jobs hand it what they find. */
export class HistoryEntry {
  #document = $state.raw<GridfoldDocument>() as GridfoldDocument;
  #provenance = $state.raw<Provenance>({});
  #growing = $state(false);
  /** The latest profiles of its program's other launches, so that going back to one runs nothing. */
  earlierProfiles = $state.raw<Profile[]>([]);
  /** Its latest timing in alternation with a baseline. `of` has the two timings that this stands in for. */
  interleaved = $state.raw<InterleavedRuns & { of: [Timing, Timing] }>();

  constructor(document: GridfoldDocument, provenance: Provenance = {}) {
    this.replace(document, provenance);
  }

  get document(): GridfoldDocument {
    return this.#document;
  }

  get provenance(): Provenance {
    return this.#provenance;
  }

  /** Whether a run is still handing it parts. */
  get growing(): boolean {
    return this.#growing;
  }

  get profile(): Profile | undefined {
    return isProfile(this.document) ? this.document : undefined;
  }

  replace(document: GridfoldDocument, provenance: Provenance): void {
    [this.#document, this.#provenance] = [document, provenance];
  }

  /** Takes all that its run has found so far. */
  take(part: GridfoldDocument): void {
    this.#document = part;
    this.#growing = true;
  }

  /** Takes what is known so far of another launch of its program. */
  takeLaunch(part: Profile): void {
    if (!this.#growing) this.#keepProfile();
    this.take(withinProgram(this.profile!, part));
  }

  /** Ends the taking of parts. A run that did not finish then says so. */
  settle(finished: boolean): void {
    if (this.#growing && !finished && this.profile) this.#document = unfinished(this.profile);
    this.#growing = false;
  }

  /** Adds what a later job found out about a profile, unless another launch has been profiled meanwhile. */
  gain(asked: Profile, added: (profile: Profile) => Profile): void {
    if (this.profile && this.profile.launch === asked.launch) this.#document = added(this.profile);
  }

  /** Remembers the profile that it has now, if that is whole. A chain is never dropped. */
  #keepProfile(): void {
    const { profile } = this;
    if (!profile?.timing || profile.notes.some(({ id }) => id === 'unfinished')) return;
    const others = this.earlierProfiles.filter(
      ({ launch, passes }) => launch !== profile.launch || passes.length !== profile.passes.length,
    );
    this.earlierProfiles = [profile, ...others].filter(
      ({ passes }, age) => age < KEPT_LAUNCHES || passes.length > 1,
    );
  }

  /** Its run, where that was made on this engine: one from another device would not repeat it. */
  runOn(engine: Engine): RepeatableRun | undefined {
    const { run } = this.provenance;
    return run?.engine === engine ? run : undefined;
  }
}

/** The bytes of the typed arrays and blobs within a value, which are nearly all of a document's size. */
function bytesWithin(value: unknown, seen: WeakSet<object>): number {
  if (typeof value !== 'object' || value === null || seen.has(value)) return 0;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return value.byteLength;
  if (value instanceof Blob) return value.size;
  return Object.values(value).reduce((sum: number, part) => sum + bytesWithin(part, seen), 0);
}

/** Earlier runs, newest first. The oldest go when there are too many or they are too large, but never the baseline. */
export class History {
  entries = $state.raw<HistoryEntry[]>([]);
  baseline = $state.raw<HistoryEntry>();
  /** The one on screen. */
  shown = $state.raw<HistoryEntry>();

  add(entry: HistoryEntry): void {
    const seen = new WeakSet<object>();
    let bytes = 0;
    this.entries = [entry, ...this.entries].filter((kept, age) => {
      bytes += bytesWithin([kept.document, kept.provenance.run?.request, kept.provenance.imported], seen);
      return age < 2 || kept === this.baseline || (age < MAX_ENTRIES && bytes <= MAX_BYTES);
    });
  }

  /** Nothing for the first text that is run under a name. */
  editOf({ name, code }: Source): SourceEdit | undefined {
    const versions = this.entries.flatMap(({ profile, provenance: { run, edit } }) => {
      const source = run?.request.target.source ?? profile?.source;
      return profile && source?.name === name ? [{ code: source.code, edit }] : [];
    });
    const same = versions.find((version) => version.code === code);
    if (same || !versions[0]) return same?.edit;
    const [before, after] = [versions[0].code.split('\n'), code.split('\n')];
    const differs = after.findIndex((line, index) => line !== before[index]);
    const index = differs < 0 ? after.length - 1 : differs;
    const number = Math.max(...versions.map(({ edit }) => edit?.number ?? 0)) + 1;
    const isRemoval = after.length < before.length && before.slice(index + 1).includes(after[index]!);
    return {
      number,
      line: index + 1,
      text: isRemoval ? `removed ${before[index]!.trim()}` : after[index]!.trim(),
    };
  }

  togglePin(entry: HistoryEntry): void {
    this.baseline = this.baseline === entry ? undefined : entry;
  }
}
