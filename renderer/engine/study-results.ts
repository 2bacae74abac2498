/** Judges each point of a sweep of CUDA, which may bring no reference of its own. */
import { flawOf } from '../../core/profile/analysis/rivals';
import { badInput } from '../../core/profile/errors';
import { errorsOf } from '../../core/profile/findings';
import type { Profile } from '../../core/profile/profile';
import { bareName, type Axis, type AxisValue, type StudyPoint } from '../../core/profile/study';
import { launchPositions } from '../../core/program/launches';
import type { Command, Program } from '../../core/program/program';
import { differencesOf, numbersOfElements, type NumberFinder } from '../../core/wgsl/differences';
import type { Job } from './job';

/** Of the copies back to the host: how many are compared, and how much of each. */
const MOST_READS = 8;
const MOST_BYTES = 2 ** 24;
/** The results of so many different inputs are remembered. */
const MOST_INPUTS = 8;

interface ReadBack {
  bytes: Uint8Array;
  numberAt: NumberFinder;
  /** Where it begins in its allocation. */
  base: number;
}

/** A sweep would time one program again and again. */
export function refuseIdleMacros({ notes }: Profile, axes: Axis[]): void {
  for (const { name } of axes.filter(({ name }) => name.startsWith('define:'))) {
    // Beside other macros, one may matter only at some points.
    const kinds = axes.length === 1 ? ['overridden', 'unused'] : ['overridden'];
    const note = notes.find(({ id }) => kinds.some((kind) => id === name.replace('define', `macro-${kind}`)));
    if (note) throw badInput(`${bareName(name)} cannot be swept. ${note.message}`);
  }
}

/** The program's own verdict and the checks' become the point's. A call's expected values stand where those find nothing. */
export function withVerdict(profile: Profile): Profile {
  const { check, buffers, survey } = profile;
  // The status of the main that is made for a call says nothing.
  const isCall = buffers?.some(({ address }) => address !== undefined);
  const flaw = flawOf(profile);
  if (check?.ok === false || (!flaw && (check || isCall))) return profile;
  const detail = survey?.output?.stopped ?? errorsOf(profile)[0]?.title;
  const reason = flaw && `The ${flaw}${detail ? `: ${detail.replace(/\.$/, '')}` : ''}.`;
  const status = { quantity: 'exit status', result: `${survey?.output?.exitCode ?? 'none'}`, reference: '0' };
  return { ...profile, check: { ...(check ?? status), ok: !flaw, reason } };
}

/** What the host uploaded, as text that is equal for equal data. */
function uploadsOf(commands: Command[]): string {
  return JSON.stringify(
    commands.flatMap((command) => {
      const contents = command.kind === 'write' && !command.internal && command.contents;
      return contents ? [contents.kind === 'bytes' ? contents.bytes.join() : contents] : [];
    }),
  );
}

/** The first copies to the host after a launch: where they stand among the commands. */
function readsAfter(program: Program, launch: number): number[] {
  const { commands, cutAt = commands.length } = program;
  const positions: number[] = [];
  for (let at = launchPositions(program)[launch]!; at < cutAt && positions.length < MOST_READS; at++) {
    if (commands[at]!.kind === 'read') positions.push(at);
    else if (commands[at]!.kind === 'launch' && positions.length > 0) break;
  }
  return positions;
}

/** Compares what the points copy back with the first's that had the same input, within rounding. */
export class Agreement {
  private readonly firsts = new Map<string, ReadBack[]>();

  constructor(
    private readonly job: Job,
    private readonly axes: Axis[],
  ) {}

  async of({ survey, launch, check }: Profile, at: AxisValue[]): Promise<Pick<StudyPoint, 'agrees'>> {
    const program = survey?.program;
    const isJudged = check && (!check.ok || check.quantity !== 'exit status');
    if (!program || launch === undefined || isJudged) return {};
    const loaded = await this.job.latest.load(program);
    const positions = readsAfter(program, launch);
    const allocations = program.commands
      .slice(0, positions[0])
      .flatMap((each) => (each.kind === 'launch' && each.allocations) || []);
    const reads: ReadBack[] = [];
    const lengths: number[] = [];
    for (const position of positions) {
      const { from } = program.commands[position] as Command & { kind: 'read' };
      const { range, element } =
        allocations.findLast(
          ({ range }) => from.offset >= range.offset && from.offset < range.offset + range.byteLength,
        ) ?? {};
      await loaded.seek(position);
      lengths.push(from.byteLength);
      const bytes = await loaded.resources.read(from, MOST_BYTES);
      reads.push({
        bytes,
        numberAt: numbersOfElements(element),
        base: range ? from.offset - range.offset : 0,
      });
    }
    if (reads.length === 0) return {};
    // A size or an argument is meant to change the result.
    const meant = at.filter((_, axis) => /^(?:n$|set:)/.test(this.axes[axis]!.name));
    const key = JSON.stringify([meant, lengths]) + uploadsOf(program.commands.slice(0, positions[0]));
    const first = this.firsts.get(key);
    if (first)
      return {
        agrees: first.every(
          ({ bytes, numberAt, base }, index) =>
            differencesOf(bytes, reads[index]!.bytes, numberAt, base).bytes === 0,
        ),
      };
    if (this.firsts.size === MOST_INPUTS) this.firsts.delete(this.firsts.keys().next().value!);
    this.firsts.set(key, reads);
    return {};
  }
}
