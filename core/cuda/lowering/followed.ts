/** Which of its arguments a kernel follows as pointers, which tells the host what memory a launch can reach. */
import { valuesOf, type SsaGraph } from './graph';
import { isAccess, rootsOf } from './pointers';

/** Their byte offsets in the uniform. Nothing where it also follows a pointer that it loads or computes. */
export function followedArguments(graph: SsaGraph): number[] | undefined {
  const offsets = new Set<number>();
  for (const access of valuesOf(graph).filter(isAccess)) {
    for (const root of rootsOf(access.args[0]!)) {
      if (root.op === 'argument') offsets.add(4 * root.position!);
      else if (root.op !== 'address' && root.op !== 'constant') return undefined;
    }
  }
  return [...offsets];
}
