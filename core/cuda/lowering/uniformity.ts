/**
 * Puts barriers where WGSL accepts them. Its analysis is made a little stricter here: https://www.w3.org/TR/WGSL/#uniformity
 *
 * CUDA's barriers do not wait for threads that have returned, and WGSL's need them all. So a thread that returns early
 * stays on, to pass the barriers and do nothing else:
 *
 *     if i >= n { return; }             if i >= n { alive = false; }
 *     s[t] = x[i];                      if alive { s[t] = x[i]; }
 *     workgroupBarrier();               workgroupBarrier();
 */
import { constant, isPure, newValue, type SsaValue } from './graph';
import { holds, type StructuredStatement } from './structure';

type Statements = StructuredStatement[];

function isBarrier(statement: StructuredStatement): boolean {
  return statement.kind === 'value' && statement.value.op === 'barrier';
}

function isReturn({ kind }: StructuredStatement): boolean {
  return kind === 'return';
}

/** Finds the values, branches and loops that may differ between a block's threads. */
function analyse(body: Statements, returnsDiverge: boolean): { varying: Set<object>; accepted: boolean } {
  const varying = new Set<object>();
  const varies = (value: SsaValue): boolean => value.builtin === 'thread' || varying.has(value);
  let accepted = true;

  // Whether it may leave other than by its end. A loop keeps its own breaks, and holds no return.
  const leaves = (statement: StructuredStatement): boolean =>
    statement.kind === 'if'
      ? statement.yes.some(leaves) || statement.no.some(leaves)
      : statement.kind === 'break' || (returnsDiverge && isReturn(statement));

  // Gives whether control is divergent at the end.
  const visit = (statements: Statements, divergent: boolean): boolean => {
    for (const statement of statements) {
      if (statement.kind === 'value') {
        const { value } = statement;
        if (isBarrier(statement)) accepted &&= !divergent;
        else if (divergent || (!isPure(value) && value.op !== 'copy') || value.args.some(varies))
          varying.add(value);
      } else if (statement.kind === 'assign') {
        if (divergent || varies(statement.value)) varying.add(statement.target);
      } else if (statement.kind === 'if') {
        const inside = divergent || varies(statement.condition);
        if (inside) varying.add(statement);
        const ends = [visit(statement.yes, inside), visit(statement.no, inside)];
        if (leaves(statement)) divergent = ends.includes(true);
      } else if (statement.kind === 'loop') {
        if (visit(statement.body, divergent || varying.has(statement))) varying.add(statement);
      }
    }
    return divergent;
  };

  for (let known = -1; known < varying.size && accepted; visit(body, false)) known = varying.size;
  return { varying, accepted };
}

/** Where all the barriers that are left lie on one side of a branch, makes the other side an early return. */
function withEarlyReturns(body: Statements): Statements {
  const index = body.findIndex((each) => each.kind === 'if' && holds([each], isBarrier));
  const [branch, ...rest] = body.slice(index);
  if (index < 0 || branch?.kind !== 'if') return body;
  const closed = [branch.yes, branch.no].map((arm) => arm.at(-1)?.kind === 'return');
  const sides = [branch.yes, branch.no].map((arm, i) => (closed[i] ? arm.slice(0, -1) : [...arm, ...rest]));
  const waiting = sides.findIndex((side) => holds(side, isBarrier));
  if (holds(sides[1 - waiting]!, isBarrier) || (rest.length > 0 && !closed.includes(true))) return body;
  const [yes, no] = sides.map((side, i): Statements => (i === waiting ? [] : [...side, { kind: 'return' }]));
  return [...body.slice(0, index), { ...branch, yes: yes!, no: no! }, ...withEarlyReturns(sides[waiting]!)];
}

/** Threads that have returned go on with what is the same for all, which is what steers them to the barriers. */
function keptAlive(body: Statements, varying: Set<object>): Statements {
  const alive = newValue('variable', 'i1', [], { name: 'alive' });
  const set = (value: boolean): StructuredStatement => ({
    kind: 'assign',
    target: alive,
    value: constant('i1', value),
  });
  const guard = (yes: Statements): StructuredStatement => ({ kind: 'if', condition: alive, yes, no: [] });
  const dying = (statements: Statements): Statements => {
    const index = statements.findIndex((each) => holds([each], isReturn));
    const [first, ...rest] = statements.slice(index);
    if (index < 0) return statements;
    const ending =
      first!.kind === 'if' ? { ...first!, yes: dying(first!.yes), no: dying(first!.no) } : set(false);
    return [...statements.slice(0, index), ending, ...(rest.length > 0 ? [guard(dying(rest))] : [])];
  };
  let anyReturned = false;
  const visit = (statements: Statements): Statements => {
    const result: Statements = [];
    let own: Statements = [];
    const close = (): void => {
      if (own.length > 0) result.push(...(anyReturned ? [guard(dying(own))] : dying(own)));
      anyReturned ||= holds(own, isReturn);
      own = [];
    };
    for (const each of statements) {
      if (varying.has(each.kind === 'value' ? each.value : each.kind === 'assign' ? each.target : each))
        own.push(each);
      else if (each.kind === 'value' && !isBarrier(each)) result.push(each);
      else {
        close();
        if (each.kind === 'if') result.push({ ...each, yes: visit(each.yes), no: visit(each.no) });
        else result.push(each.kind === 'loop' ? { ...each, body: visit(each.body) } : each);
      }
    }
    close();
    return result;
  };
  return [set(true), ...visit(body)];
}

/** Gives statements whose barriers WGSL will accept, or nothing. Probes must see a thread end where it returns. */
export function withUniformBarriers(body: Statements, probed: boolean): Statements | undefined {
  if (analyse(body, true).accepted) return body;
  if (probed) return undefined;
  const returning = withEarlyReturns(body);
  const { varying, accepted } = analyse(returning, false);
  return accepted ? keptAlive(returning, varying) : undefined;
}
