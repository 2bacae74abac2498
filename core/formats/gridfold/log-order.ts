/**
 * A file keeps a log's offsets and words site by site, and not in the order of the steps. One site's values advance in
 * strides, so their differences compress several times better.
 */
import { loggedWords, type BlockTrace } from '../../profile/block-trace';
import { insist } from '../validation';

type Logged = Pick<BlockTrace, 'sites' | 'log'>;

/** For each item of a column in the order of the steps, its place in the file's. `lengths` are the items of each site. */
function placesOf(steps: Uint32Array, lengths: number[]): Uint32Array {
  const counts = lengths.map(() => 0);
  for (let step = 0; step < steps.length; step++) counts[steps[step]!]!++;
  let total = 0;
  const next = counts.map((count, site) => (total += count * lengths[site]!) - count * lengths[site]!);
  const places = new Uint32Array(total);
  for (let step = 0, at = 0; step < steps.length; step++) {
    const site = steps[step]!;
    for (let word = 0; word < lengths[site]!; word++) places[at++] = next[site]! + word * counts[site]!;
    next[site]!++;
  }
  return places;
}

function reordered<Trace extends Logged>(
  trace: Trace,
  move: (column: Uint32Array, places: Uint32Array) => Uint32Array,
): Trace {
  const { sites, log } = trace;
  insist(
    log.site.every((site) => site < sites.length),
    'a step has no site',
  );
  const [offsets, words] = [sites.map(() => 1), sites.map(loggedWords)].map((lengths) =>
    placesOf(log.site, lengths),
  ) as [Uint32Array, Uint32Array];
  insist(
    offsets.length === log.offset.length && words.length === log.words.length,
    "the log's values differ from its steps",
  );
  return { ...trace, log: { ...log, offset: move(log.offset, offsets), words: move(log.words, words) } };
}

export function bySite<Trace extends Logged>(trace: Trace): Trace {
  return reordered(trace, (column, places) => {
    const stored = new Uint32Array(column.length);
    places.forEach((place, at) => (stored[place] = column[at]!));
    return stored;
  });
}

export function byStep<Trace extends Logged>(trace: Trace): Trace {
  return reordered(trace, (column, places) => {
    for (let at = 0; at < places.length; at++) places[at] = column[places[at]!]!;
    return places;
  });
}
