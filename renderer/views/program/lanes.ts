/** A program's streams as lanes of the strip, with the waits between them. */
import { cached } from '../../../core/profile/analysis/cached';
import type { Fault } from '../../../core/profile/faults';
import type { Survey } from '../../../core/profile/survey';
import { isListed } from '../../../core/program/launches';
import { HOST } from '../../../core/program/operations';

/** With more streams than this, the last lane has all the rest. */
const MOST_LANES = 9;

/** A point on a lane: just before the command of that index in the survey. */
export interface LanePoint {
  lane: number;
  edge: number;
}

/** What comes at `to` waits for what ends at `from`. */
export interface Wait {
  from: LanePoint;
  to: LanePoint;
}

export interface Lanes {
  /** The host's comes first. It also has the copies that keep managed memory in step. */
  names: string[];
  /** Each command's lane. */
  laneOf: number[];
  waits: Wait[];
  /** The wait that a race lacks. */
  missing(fault: Fault): Wait[];
}

const allLanes = cached(({ program, commands }: Survey): Lanes | undefined => {
  const operations = program?.operations;
  if (!operations) return undefined;
  const working = operations.filter(({ kind }) => kind !== 'event' && kind !== 'wait');
  const streams = [...new Set([HOST, ...working.map(({ stream }) => stream)])].sort((a, b) => a - b);
  const names = streams.slice(0, MOST_LANES).map((stream, lane) => {
    if (lane === MOST_LANES - 1 && streams.length > MOST_LANES) return 'others';
    return stream === HOST ? 'host' : stream === 0 ? 'default' : `stream ${stream}`;
  });
  const edges = [0];
  for (const command of program.commands) edges.push(edges.at(-1)! + Number(isListed(command)));
  const laneOf = commands.map(() => 0);
  const spans = operations.map(({ kind, stream, position, place }) => {
    const [lane, edge] = [Math.min(streams.indexOf(stream), MOST_LANES - 1), edges[position] ?? 0];
    // A copy between two parts of the host's memory is no command.
    const isCommand =
      ['launch', 'copy', 'fill'].includes(kind) && commands[edge]?.place?.line === place?.line;
    if (isCommand) laneOf[edge] = lane;
    return { start: { lane, edge }, end: { lane, edge: edge + Number(isCommand) } };
  });
  // A stream that has only events gets no lane, so a wait for it is a wait for what it waited for.
  const ends = (index: number): LanePoint[] =>
    spans[index]!.end.lane >= 0
      ? [spans[index]!.end]
      : (operations[index]!.after ?? []).map((each) => spans[each]!.end);
  // The wait of a blocking copy is logged before the copy is sent.
  const waitAt = ({ lane, edge }: LanePoint, from: LanePoint): Wait => ({
    from,
    to: { lane, edge: Math.max(edge, from.edge) },
  });
  const waits = operations
    .flatMap(({ after = [] }, index) => after.flatMap(ends).map((from) => waitAt(spans[index]!.start, from)))
    .filter(({ from, to }) => from.lane !== to.lane && Math.min(from.lane, to.lane) >= 0);
  const missing = ({ parties }: Fault): Wait[] => {
    const [earlier, later] = parties?.map(({ operation }) => spans[operation]) ?? [];
    return earlier && later ? [{ from: earlier.end, to: later.start }] : [];
  };
  return { names, laneOf, waits, missing };
});

/** Nothing where one line says it all: the program has one stream, and no race with the host. */
export function lanesOf(survey: Survey, races: Fault[] = []): Lanes | undefined {
  const lanes = allLanes(survey);
  return lanes && (lanes.names.length > 2 || races.length > 0) ? lanes : undefined;
}
