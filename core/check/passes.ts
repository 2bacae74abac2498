/** The passes that cover one launch. Each is a run of the launch from the same memory, with other settings. */
import type { BlockTrace } from '../profile/block-trace';
import type { BufferRange } from '../program/program';
import type { CheckedKernel } from './kernel';
import { ENTRY, intervalsOf, UNKNOWN, type CheckSettings } from './layout';
import type { CheckVariant } from './probes';
import { inOrder, readReport, type PassReport, type ReadWords, type ReportEntry } from './report';

/** A pass may be repeated this often for the kinds of error that its threads had no room for. */
const MOST_REPEATS = 12;
const MOST_INTERVAL_WINDOWS = 16;

/** The device's side of the work. */
export interface CheckPasses {
  blocks: number;
  /** The first cell of each part of global memory that a pass can follow at once. Empty where none can race. */
  windows: number[];
  /** Runs the launch from its own starting memory, and gives the way to read the pass's buffer. */
  run(variant: CheckVariant, settings: Partial<CheckSettings>): Promise<ReadWords>;
  /** Runs the traced form in the same way, for these blocks. */
  trace(blocks: number[]): Promise<BlockTrace[]>;
  /** Memory as the latest pass left it. */
  read(range: BufferRange): Promise<ArrayBuffer>;
  /** Puts the memory back as it was before the launch. */
  restore(): void;
}

/** A launch's first pass finds all but some races, which need passes of their own. */
export function firstSettings({ blocks }: Pick<CheckPasses, 'blocks'>): Partial<CheckSettings> {
  return { followsShared: 1, betweenBlocks: Number(blocks > 1) };
}

export class Sweeper {
  readonly leftOut = new Set<string>();
  private lastInterval = 0;

  constructor(
    private readonly kernel: CheckedKernel,
    private readonly passes: CheckPasses,
  ) {}

  /** A pass, and as many repeats as it takes to have every entry whole. */
  private async entriesOf(
    variant: CheckVariant,
    settings: Partial<CheckSettings>,
    made?: PassReport,
  ): Promise<ReportEntry[]> {
    const entries = new Map<number, ReportEntry>();
    let highestKey = UNKNOWN;
    for (let repeat = 0; highestKey > 0; repeat++) {
      if (repeat > MOST_REPEATS) {
        this.leftOut.add(
          'A launch has more kinds of error than could be listed. Mend these, and check again.',
        );
        break;
      }
      const report =
        (repeat === 0 && made) ||
        (await readReport(await this.passes.run(variant, { ...settings, highestKey })));
      for (const entry of report.entries) entries.set(entry.key, entry);
      this.lastInterval = Math.max(this.lastInterval, report.lastInterval);
      highestKey = report.droppedKey;
    }
    return [...entries.values()];
  }

  /** What must be followed in a pass of its own: global memory between blocks and within them, window by window. */
  private *scopes(): Generator<Partial<CheckSettings>> {
    const { kernel, passes } = this;
    const first = firstSettings(passes);
    const intervals = intervalsOf(kernel.format);
    for (let window = 0; window * intervals <= this.lastInterval; window++) {
      if (window === MOST_INTERVAL_WINDOWS) {
        this.leftOut.add(
          `Races within a block were looked for only up to its barrier number ${window * intervals}.`,
        );
        return;
      }
      const firstInterval = window * intervals;
      // The first scope of each window takes shared memory along.
      let followsShared = 1;
      const kinds = [
        ...(window === 0 && first.betweenBlocks ? [1] : []),
        ...(kernel.format.threadBits > 0 || !first.betweenBlocks ? [0] : []),
      ];
      for (const betweenBlocks of kinds) {
        for (const firstCell of passes.windows.length > 0 ? passes.windows : followsShared ? [0] : []) {
          yield { firstInterval, betweenBlocks, firstCell, followsShared };
          followsShared = 0;
        }
      }
    }
  }

  /** Covers the whole launch. `made` is its first pass, where that has been made. */
  async sweep(
    variant: CheckVariant,
    settings: Partial<CheckSettings>,
    made?: PassReport,
  ): Promise<ReportEntry[]> {
    const entries: ReportEntry[] = [];
    let isFirst = true;
    for (const scope of this.scopes()) {
      const found = new Map<number, ReportEntry>();
      for (let lane = 0; lane < 4; lane += this.kernel.grain) {
        const all = { ...settings, ...scope, lane, racesOnly: Number(!isFirst) };
        for (const entry of await this.entriesOf(variant, all, isFirst ? made : undefined)) {
          // Every lane sees an access of a whole word, so their counts are not added.
          if (!found.has(entry.key) && (isFirst || isRace(entry) || variant.kind === 'compare'))
            found.set(entry.key, entry);
        }
        isFirst = false;
      }
      entries.push(...found.values());
    }
    return inOrder(entries);
  }
}

export function isRace({ kind }: ReportEntry): boolean {
  return kind === ENTRY.RACE_IN_BLOCK || kind === ENTRY.RACE_BETWEEN_BLOCKS;
}
