/** Looks for races between streams, or with the host. A launch that may have one is run to learn what it touches. */
import type { Fault } from '../../../core/profile/faults';
import { launchPositions } from '../../../core/program/launches';
import { RaceSearch } from '../../../core/program/stream-races';
import { footprintOf } from '../access-runs';
import type { LoadedProgram } from '../program/loaded';

/** Where only some launches are checked, this many others are run for their sake. */
const MOST_OTHERS = 16;

/** Among the launches from `first` up to `end`, and whatever may overlap them. `skip` is told what is left out. */
export async function streamRaces(
  loaded: LoadedProgram,
  { first, end }: { first: number; end: number },
  skip: (sentence: string) => void,
): Promise<Fault[]> {
  const { program } = loaded;
  if (!program.operations) return [];
  const checked = new Set(launchPositions(program).slice(first, end));
  const search = new RaceSearch(program);
  const suspects = await search.suspects((launches) => launches.some((position) => checked.has(position)));
  let others = 0;
  const faults = await search.races(async (position) => {
    if (!suspects.has(position)) return undefined;
    const affordable =
      position < (program.cutAt ?? Infinity) && (checked.has(position) || others++ < MOST_OTHERS);
    const footprint = affordable ? await footprintOf(loaded, position) : undefined;
    if (!footprint) skip('Some launches that may overlap were not compared for races between streams.');
    return footprint;
  });
  if (search.gaveUp)
    skip('Races between streams were sought only in part, since so many operations may overlap.');
  return faults;
}
