/** What a comparison must know besides the times: whether two runs did the same job, and did it right. */
import { errorsOf, findings, type Finding } from '../findings';
import { countOf } from '../format';
import type { BufferContents, Profile } from '../profile';
import { isFloat } from '../sites';

/** Two orders of adding the same floats differ by less than this share of the largest value. */
const ROUNDING = 1e-3;

/** An error or a piece of advice that only one of two runs has. */
export type ChangedFinding = Pick<Finding, 'id' | 'kind' | 'title' | 'lines'>;

export interface FindingChanges {
  came: ChangedFinding[];
  went: ChangedFinding[];
}

/** Why a run's result cannot be relied on, as the end of a sentence about it. */
export function flawOf(profile: Profile): string | undefined {
  const output = profile.survey?.output;
  const errors = errorsOf(profile).length;
  if (profile.check?.ok === false) return 'result is wrong';
  if (output?.stopped) return 'program did not reach its end';
  if (output?.exitCode) return `program failed with status ${output.exitCode}`;
  return errors > 0 ? `check found ${countOf(errors, 'error')}` : undefined;
}

function holdSame(a: BufferContents, b: BufferContents): boolean {
  const largest = a.values
    .filter(Number.isFinite)
    .reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const slack = isFloat(a.scalar) ? ROUNDING * largest : 0;
  const agrees = (value: number, at: number): boolean =>
    Object.is(value, b.values[at]) || Math.abs(value - b.values[at]!) <= slack;
  return a.length === b.length && a.values.slice(0, b.values.length).every(agrees);
}

/** Whether they printed the same numbers, were held to the same reference, or left the same arrays. One may have more arrays. */
function giveSame(a: Profile, b: Profile): boolean {
  const printed = a.survey?.output?.stdout;
  // Many a program prints only PASSED.
  if (printed && /\d/.test(printed) && printed === b.survey?.output?.stdout) return true;
  // A count of matching elements says nothing of what they are.
  if (a.check && !a.check.quantity.startsWith('matching') && a.check.reference === b.check?.reference)
    return true;
  const [fewer = [], more = []] = [a.buffers ?? [], b.buffers ?? []].sort((x, y) => x.length - y.length);
  return fewer.length > 0 && fewer.every((buffer) => more.some((other) => holdSame(buffer, other)));
}

/**
 * Two versions of one program are the same built-in workload, or share a CUDA kernel's name, or a file's and a
 * kernel's, or else give the same results. A trace does not say what ran, so it may be any program.
 */
export function areOtherPrograms(a: Profile, b: Profile): boolean {
  const workloads = [a, b].map(({ parameters }) => parameters?.workload);
  const files = [a, b].map(({ parameters, source }) => (parameters?.source ?? source)?.name);
  if (workloads.every(Boolean)) return workloads[0] !== workloads[1];
  if (!(workloads[0] ?? files[0]) || !(workloads[1] ?? files[1])) return false;
  const areCuda = [a, b].every(({ survey }) => survey?.language === 'cuda');
  const sharesName = a.passes[0]?.name === b.passes[0]?.name && (areCuda || files[0] === files[1]);
  return !sharesName && !giveSame(a, b);
}

/** Whether a run would have this finding if it applied. */
function lookedFor({ checked, traces, timeline }: Profile, { id, kind }: Finding, other: Profile): boolean {
  if (kind === 'error')
    return (
      checked !== undefined &&
      (!other.checked?.lookedFor.some((each) => each === id) || checked.lookedFor.some((each) => each === id))
    );
  return (traces.length > 0 || other.traces.length === 0) && (!!timeline || !other.timeline);
}

/** The findings of one run that the other looked for and lacks. Lines move with an edit, so they are matched by kind. */
function onlyIn(profile: Profile, other: Profile): ChangedFinding[] {
  const unmatched = findings(other).map(({ id }) => id);
  return findings(profile).flatMap((finding) => {
    const { id, kind, title, lines } = finding;
    const match = unmatched.indexOf(id);
    if (match >= 0) unmatched.splice(match, 1);
    // Noise is the machine's, and no change in the program.
    return match < 0 && id !== 'noisy' && lookedFor(other, finding, profile)
      ? { id, kind, title, lines }
      : [];
  });
}

export function findingChanges(before: Profile, after: Profile): FindingChanges {
  return { came: onlyIn(after, before), went: onlyIn(before, after) };
}

/** `New error: A race in temp.` A sentence for each change, the errors first. */
export function describeChanges({ came, went }: FindingChanges): string[] {
  return (['error', 'advice'] as const).flatMap((wanted) => {
    const noun = wanted === 'error' ? 'Error' : 'Tip';
    const say = (lead: string, list: ChangedFinding[]): string[] =>
      list.filter(({ kind }) => kind === wanted).map(({ title }) => `${lead}: ${title}.`);
    return [...say(`New ${noun.toLowerCase()}`, came), ...say(`${noun} gone`, went)];
  });
}
