/** A profile is made by several jobs: a run, a later check, another of its launches. These join what each found. */
import type { CheckedParts, Fault } from './faults';
import type { Note, Profile } from './profile';
import { launchesOf } from './survey';

/** The faults of two runs of one program. Where both found the same, the newer one's is kept. */
function allFaults(newer: CheckedParts, older: CheckedParts): Fault[] {
  const keyOf = ({ id, kernel, places }: Fault): string => JSON.stringify([id, kernel, places]);
  const known = newer.faults?.map(keyOf) ?? [];
  return [...(newer.faults ?? []), ...(older.faults ?? []).filter((fault) => !known.includes(keyOf(fault)))];
}

/** A profile with what another run of its program checked, in place of its own coverage. */
export function withCheckOf(other: Profile, profile: Profile): Profile {
  const isOfCheck = ({ id }: Note): boolean => /^(?:not-checked|check-offered)/.test(id);
  const notes = [...profile.notes.filter((note) => !isOfCheck(note)), ...other.notes.filter(isOfCheck)];
  return { ...profile, faults: allFaults(other, profile), checked: other.checked, notes };
}

export function isAllChecked({ checked, survey }: Profile): boolean {
  return (checked?.launches ?? 0) >= launchesOf(survey!).length;
}

/** Keeps what is known of the whole program when another of its launches is profiled. */
export function withinProgram(known: Profile, part: Profile): Profile {
  const { survey, parameters } = known;
  return {
    ...(isAllChecked(known) ? withCheckOf(known, part) : { ...part, faults: allFaults(part, known) }),
    // A host judges the whole program's result, and is not run again.
    check: survey?.output ? known.check : part.check,
    // The same object, so that the strip keeps its zoom.
    survey,
    parameters: parameters && { ...parameters, launch: part.launch },
  };
}

/** The last part of a run that did not end, which says so. A program keeps what it had printed. */
export function unfinished(part: Profile): Profile {
  const { survey, timing, notes } = part;
  const output = survey?.output;
  if (output && output.exitCode === undefined && !output.stopped)
    return {
      ...part,
      survey: { ...survey, output: { ...output, stopped: 'It was stopped before its end.' } },
    };
  const lost = timing ? 'Its times are whole, but later parts are missing.' : 'No launch was timed.';
  const message = `This run was stopped before its end. ${lost}`;
  return { ...part, notes: [...notes, { id: 'unfinished', level: 'warning', message }] };
}
