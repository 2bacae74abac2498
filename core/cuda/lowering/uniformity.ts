/** WGSL's uniformity analysis, made a little stricter: https://www.w3.org/TR/WGSL/#uniformity */
import { isPure, type SsaValue } from './graph';
import type { StructuredStatement } from './structure';

/** Whether a statement may leave other than by its end. A loop keeps its own breaks, and holds no return. */
function leaves(statement: StructuredStatement): boolean {
  if (statement.kind === 'if') return statement.yes.some(leaves) || statement.no.some(leaves);
  return statement.kind === 'break' || statement.kind === 'return';
}

/** Whether WGSL will accept every barrier where it stands. */
export function barriersAreUniform(body: StructuredStatement[]): boolean {
  const varying = new Set<SsaValue | StructuredStatement>();
  const varies = (value: SsaValue): boolean => value.builtin === 'thread' || varying.has(value);
  let accepted = true;

  // Gives whether control is divergent at the end.
  const visit = (statements: StructuredStatement[], divergent: boolean): boolean => {
    for (const statement of statements) {
      if (statement.kind === 'value') {
        const { value } = statement;
        if (value.op === 'barrier' && divergent) accepted = false;
        const isOwn = !isPure(value) && value.op !== 'copy';
        if (divergent || isOwn || value.args.some(varies)) varying.add(value);
      } else if (statement.kind === 'assign') {
        if (divergent || varies(statement.value)) varying.add(statement.target);
      } else if (statement.kind === 'if') {
        const inside = divergent || varies(statement.condition);
        const ends = [visit(statement.yes, inside), visit(statement.no, inside)];
        if (leaves(statement)) divergent = ends.includes(true);
      } else if (statement.kind === 'loop') {
        if (visit(statement.body, divergent || varying.has(statement))) varying.add(statement);
      }
    }
    return divergent;
  };

  for (let known = -1; known < varying.size && accepted; visit(body, false)) known = varying.size;
  return accepted;
}
