/** Writes structured statements as the body of a WGSL function, each line with the user's line that it came from. */
import type { CodePlace } from '../ir/debug';
import { expressionOf, leafExpression, wgslType } from './expressions';
import { usesOf } from './flow';
import { isLeaf, isPure, type SsaValue } from './graph';
import { STATE } from './scheduler';
import type { StructuredStatement } from './structure';

/** A longer expression gets a name of its own. */
const MAX_INLINED_LENGTH = 70;

export interface EmittedLine {
  text: string;
  place?: CodePlace;
}

export class FunctionWriter {
  /** The user's name for each generated one. */
  readonly userNames: Record<string, string> = {};
  /** The declarations of the members that hold a waiting thread's values. */
  readonly saved = new Set<string>();
  readonly lines: EmittedLine[] = [];

  private readonly names = new Map<SsaValue, string>();
  /** Those that are assigned, or used outside the block that defines them. */
  private readonly variables = new Set<SsaValue>();
  private readonly useCounts = new Map<SsaValue, number>();
  /** Those that are used after a variable may have changed, and so cannot be written out where they are used. */
  private readonly usedLater = new Set<SsaValue>();
  private readonly inlined = new Map<SsaValue, string>();

  constructor(body: StructuredStatement[]) {
    this.survey(body, new Set());
    for (const value of this.variables) this.line(1, `var ${this.nameOf(value)}: ${wgslType(value.type)};`);
    this.write(body, 1);
  }

  private survey(statements: StructuredStatement[], inScope: Set<SsaValue>): void {
    const defined: SsaValue[] = [];
    let recent = new Set<SsaValue>();
    const use = (value: SsaValue): void => {
      this.useCounts.set(value, (this.useCounts.get(value) ?? 0) + 1);
      if (!inScope.has(value)) this.variables.add(value);
      if (!recent.has(value)) this.usedLater.add(value);
    };
    for (const statement of statements) {
      if (statement.kind === 'if') {
        if (!isLeaf(statement.condition)) use(statement.condition);
        this.survey(statement.yes, inScope);
        this.survey(statement.no, inScope);
      } else if (statement.kind === 'loop') this.survey(statement.body, inScope);
      else if ('value' in statement) usesOf(statement).forEach(use);
      if (statement.kind === 'assign') this.variables.add(statement.target);
      if (statement.kind === 'save' || statement.kind === 'restore') this.variables.add(statement.value);
      if (statement.kind !== 'value') recent = new Set();
      else for (const values of [recent, inScope]) values.add(statement.value);
      if (statement.kind === 'value') defined.push(statement.value);
    }
    for (const value of defined) inScope.delete(value);
  }

  private nameOf(value: SsaValue): string {
    if (!this.names.has(value)) {
      const users = /^[a-z]\w*$/i.test(value.name ?? '') ? value.name : undefined;
      // No other generated name ends in an underscore and a number, so these hide none.
      const name = `${users ?? 'v'}_${this.names.size}`;
      this.names.set(value, name);
      if (users && value.op !== 'variable') this.userNames[name] = users;
    }
    return this.names.get(value)!;
  }

  private readonly operand = (value: SsaValue): string =>
    isLeaf(value) ? leafExpression(value) : (this.inlined.get(value) ?? this.nameOf(value));

  private line(depth: number, text: string, place?: CodePlace): void {
    this.lines.push({ text: '  '.repeat(depth) + text, place });
  }

  private define(value: SsaValue, depth: number): void {
    const text = expressionOf(value, this.operand);
    const uses = this.useCounts.get(value) ?? 0;
    const fits = uses === 1 && !value.name && !this.usedLater.has(value) && text.length <= MAX_INLINED_LENGTH;
    if (this.variables.has(value)) this.line(depth, `${this.nameOf(value)} = ${text};`, value.place);
    else if (isPure(value) && (fits || (value.op === 'index' && !this.usedLater.has(value))))
      this.inlined.set(value, text);
    else if (uses > 0) this.line(depth, `let ${this.nameOf(value)} = ${text};`, value.place);
    else this.line(depth, `${value.type === 'void' ? '' : '_ = '}${text};`, value.place);
  }

  private branch({ condition, yes, no, place }: StructuredStatement & { kind: 'if' }, depth: number): void {
    const test = this.operand(condition);
    const [first, second] = yes.length > 0 ? [yes, no] : [no, yes];
    if (first.length === 0) return;
    this.line(depth, `if ${first === yes ? test : /^\w+$/.test(test) ? `!${test}` : `!(${test})`} {`, place);
    this.write(first, depth + 1);
    if (second.length > 0) this.line(depth, '} else {', place);
    this.write(second, depth + 1);
    this.line(depth, '}');
  }

  /** WebGPU adds a counter of its own to every loop but a `for` that counts by one up to a fixed bound. */
  private loop({ body, place }: StructuredStatement & { kind: 'loop' }, depth: number): void {
    const test = countingTest(body);
    if (test && this.useCounts.get(test) === 1) {
      const [counter, bound] = test.args.map(this.operand) as [string, string];
      const type = test.op === 'slt' ? 'i32' : 'u32';
      const end = this.nameOf(test);
      this.line(depth, `let ${end} = ${type}(${bound});`, place);
      this.line(depth, `for (var count = ${type}(${counter}); count < ${end}; count++) {`, place);
      this.line(depth + 1, `${counter} = u32(count);`, place);
      this.write(body.slice(2), depth + 1);
    } else {
      this.line(depth, 'loop {', place);
      // WGSL refuses a loop that it can see has no end.
      if (!breaks(body)) this.line(depth + 1, 'if false { break; }');
      this.write(body, depth + 1);
    }
    this.line(depth, '}');
  }

  private write(statements: StructuredStatement[], depth: number): void {
    for (const statement of statements) {
      if (statement.kind === 'value') this.define(statement.value, depth);
      else if (statement.kind === 'assign')
        this.line(
          depth,
          `${this.nameOf(statement.target)} = ${this.operand(statement.value)};`,
          statement.place,
        );
      else if (statement.kind === 'if') this.branch(statement, depth);
      else if (statement.kind === 'loop') this.loop(statement, depth);
      else if ('value' in statement) {
        const name = this.nameOf(statement.value);
        this.saved.add(`${name}: ${wgslType(statement.value.type)}`);
        this.line(
          depth,
          statement.kind === 'save' ? `${STATE}.${name} = ${name};` : `${name} = ${STATE}.${name};`,
        );
      } else this.line(depth, `${statement.kind};`);
    }
  }
}

function assignmentsIn(statements: StructuredStatement[]): (StructuredStatement & { kind: 'assign' })[] {
  return statements.flatMap((each) => {
    if (each.kind === 'if') return assignmentsIn([...each.yes, ...each.no]);
    return each.kind === 'loop' ? assignmentsIn(each.body) : each.kind === 'assign' ? [each] : [];
  });
}

/** The test that opens a loop's body, where it is `counter < bound` and every trip adds one to the counter. */
function countingTest(body: StructuredStatement[]): SsaValue | undefined {
  const [first, exit] = body;
  if (first?.kind !== 'value' || exit?.kind !== 'if' || exit.condition !== first.value) return undefined;
  const { op, args } = first.value;
  const [counter, bound] = args as [SsaValue, SsaValue];
  if ((op !== 'slt' && op !== 'ult') || counter.op !== 'phi' || counter.type !== 'i32') return undefined;
  const isStep = (value: SsaValue): boolean =>
    value.op === 'add' && value.args[0] === counter && value.args[1]!.bits === 1n;
  const assignments = assignmentsIn(body);
  const steps = assignments.filter(({ target }) => target === counter || target === bound);
  const counts = steps.length > 0 && steps.every(({ target, value }) => target === counter && isStep(value));
  const onlyBreaks = exit.yes.length === 0 && exit.no[0]?.kind === 'break';
  return counts && onlyBreaks && !counter.args.includes(counter) ? first.value : undefined;
}

function breaks(statements: StructuredStatement[]): boolean {
  return statements.some(
    (each) => each.kind === 'break' || (each.kind === 'if' && (breaks(each.yes) || breaks(each.no))),
  );
}
