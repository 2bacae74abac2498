/**
 * The probed form's sites while a kernel is being expanded. It is not yet known then which accesses are to the thread's
 * own variables, since that takes `promote`. So every load and store gets a draft, and site-table.ts settles them.
 */
import type { Site, Term } from '../../profile/sites';
import type { Region } from './region';

/** A `Term` that names sites by their drafts. */
export type DraftTerm =
  | Extract<Term, { kind: 'constant' | 'given' }>
  /** The site's first number. */
  | { kind: 'result'; of: DraftSite }
  | { kind: 'bytes'; of: DraftSite }
  | { kind: 'choice'; of: DraftSite; operands: DraftTerm[] }
  | (Omit<Extract<Term, { kind: 'operation' }>, 'operands'> & { operands: DraftTerm[] });

export interface DraftSite extends Omit<Site, 'slot' | 'terms' | 'indices' | 'loop' | 'of'> {
  terms?: DraftTerm[];
  indices?: DraftTerm[];
  /** What follows an atomic update or a warp's operation. */
  outcome?: DraftSite;
  /** The number that it touches, once that is known to lie at a fixed place in one of the thread's own variables. */
  local?: { region: Region; offset: number };
  /** The read that stands for this one, since a compiler loads the same place once, as in `x[i] * x[i]`. */
  repeats?: DraftSite;
  /** A read whose variable may be stored to before the value is used, as in `y = x++`. */
  overtaken?: boolean;
}

/** These terms and all that lie within them. */
export function draftsWithin(terms: DraftTerm[] = []): DraftTerm[] {
  const all = [...terms];
  for (const term of all) if ('operands' in term) all.push(...term.operands);
  return all;
}
