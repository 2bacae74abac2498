/** Remembers a result for as long as its subject lives. Profiles and timelines are never changed once made. */
export function cached<Subject extends object, Result>(
  compute: (subject: Subject) => Result,
): (subject: Subject) => Result {
  const results = new WeakMap<Subject, Result>();
  return (subject) => {
    if (!results.has(subject)) results.set(subject, compute(subject));
    return results.get(subject) as Result;
  };
}
