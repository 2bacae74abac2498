import type { CommandLine } from '../../../core/options';
import { badInput } from '../../../core/profile/errors';
import { formatCount } from '../../../core/profile/format';
import type { BlockRef } from '../../../core/profile/launch';
import type { Note, Profile } from '../../../core/profile/profile';
import { explanationOf, stepsOfThread } from '../../../core/profile/flow/listing';
import { traceOf } from '../../../core/profile/stages';
import type { BlockTrace } from '../../../core/profile/block-trace';
import type { CommandResult } from '../command';
import { writeExplanation, writeThread } from './flow';
import { profileJson } from './profile-json';
import { writeProfile } from './profile-text';

const BLOCKS_NAMED = 8;

function chosenTrace(profile: Profile, ref: BlockRef): BlockTrace | undefined {
  const trace = traceOf(profile, ref);
  // A run whose kernel cannot be traced says why in a note, and its other figures stand.
  if (trace || profile.notes.some(({ id }) => id === 'not-instrumented')) return trace;
  const name = ({ pass, block }: BlockRef): string => (pass > 0 ? `${pass}:${block}` : `${block}`);
  const names = profile.traces.map(name);
  if (names.length === 0) throw badInput('This profile holds no stages. Leave out --stages.');
  const more = names.length > BLOCKS_NAMED ? ` and ${formatCount(names.length - BLOCKS_NAMED)} more` : '';
  throw badInput(
    `This profile holds no stages of block ${name(ref)}. It has those of ${names.slice(0, BLOCKS_NAMED).join(', ')}${more}.`,
  );
}

function warningsOf({ notes }: Profile): string[] {
  return notes.filter(({ level }) => level === 'warning').map(({ message }) => message);
}

/** Marks what `--print` names. A saved profile holds its buffers whether or not they were printed as it ran. */
function withPrinted(profile: Profile, names: string[]): Profile {
  if (names.length === 0) return profile;
  const held = [...(profile.buffers ?? []), ...(profile.textures ?? [])].map(({ name }) => name);
  const others = held.length > 0 ? ` It has ${held.join(', ')}.` : '';
  const unknown = names
    .filter((name) => !held.includes(name) && profile.timing)
    .map((name): Note => ({
      id: 'not-printed',
      level: 'warning',
      message: `This profile holds no buffer or texture called ${name}.${others}`,
    }));
  const marked = <Item extends { name: string }>(item: Item): Item =>
    names.includes(item.name) ? { ...item, printed: true } : item;
  const [buffers, textures] = [profile.buffers?.map(marked), profile.textures?.map(marked)];
  return { ...profile, buffers, textures, notes: [...profile.notes, ...unknown] };
}

/** `echoed` is true where the program's output has been printed already. */
export function profileOutcome(
  whole: Profile,
  { stages, thread, explain, print }: Pick<CommandLine, 'stages' | 'thread' | 'explain' | 'print'>,
  { echoed = false } = {},
): CommandResult {
  const profile = withPrinted(whole, print);
  // A program that launched nothing has no stages, and its output and status still stand.
  const trace = stages && (profile.passes.length > 0 || !echoed) ? chosenTrace(profile, stages) : undefined;
  const holder = thread && chosenTrace(profile, thread);
  const steps = holder && {
    block: thread.block,
    thread: thread.thread,
    ...stepsOfThread(holder, thread.thread),
  };
  if (explain && profile.explained?.name !== explain)
    throw badInput(
      `This profile holds no explanation of ${explain}. ${profile.notes.find(({ id }) => id === 'not-instrumented')?.message ?? 'Run a launch with --explain.'}`,
    );
  const explanation = explain ? explanationOf(profile) : undefined;
  const { check, notes, survey } = profile;
  const capped: Note[] = trace?.capped
    ? [{ id: 'stages-capped', level: 'warning', message: trace.capped }]
    : [];
  const reported = { ...profile, notes: [...notes, ...capped] };
  const reason = check?.reason ?? `The result is ${check?.result}, and should be ${check?.reference}.`;
  return {
    json: { ...profileJson(reported, trace), explain: explanation, thread: steps },
    write(page) {
      if (survey?.output && !echoed) page.verbatim(survey.output.stdout + survey.output.stderr);
      writeProfile(page, profile, trace);
      if (steps) writeThread(page, steps);
      if (explanation) writeExplanation(page, explanation);
    },
    warnings: warningsOf(reported),
    subject: { document: whole, selection: thread ?? stages, explains: explain !== undefined },
    failure: check?.ok === false ? `Wrong: ${reason}` : undefined,
  };
}
