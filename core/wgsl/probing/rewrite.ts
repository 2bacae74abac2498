/**
 * Rewrites a kernel's functions so that they call the probes of program/probes.ts.
 *
 *     let v = a + b;    becomes    let v = a + b; probe_site7(…, bits of v);
 *     while c { … }     becomes    loop { probe_site8(…); if !pass(c) { break; } … }
 *
 * A function is written out afresh for each call, as a GPU's compiler inlines it anyway, so that every site has one
 * caller and every pointer one variable. A pointer into memory is passed as its indices: a barrier may then copy that
 * variable, which WGSL's alias analysis forbids beside a pointer to it.
 *
 *     f(&tile[y]);      becomes    call3(u32(y));    with    fn call3(i: u32) { let p = &tile[i]; … }
 */
import type { Site, StatementPlace, Term } from '../../profile/sites';
import type { Specialised } from '../constants';
import { typeOfVariable } from '../infer';
import type {
  Assignment,
  Call,
  Compound,
  Declaration,
  Expression,
  For,
  FunctionDeclaration,
  Node,
  Statement,
  Variable,
} from '../syntax';
import { edited, type Span } from '../text';
import { isData, resolveType, typeName } from '../types';
import { Accesses } from './accesses';
import { Expressions } from './expressions';
import type { Idioms } from './idioms';
import { LOCAL_UNIT, scalarsOf, type MemoryVariable } from './memory';
import { operatorTerms } from './operations';
import {
  indicesOf,
  outerReferenceTo,
  referenceTo,
  valueTypeOf,
  wholeOf,
  withIndices,
  type Place,
} from './places';
import { isFollowed, type SiteWriter, type Value } from './sites';

/** One call of a function. */
interface Frame {
  call: number;
  result?: Place;
}

export interface RewriteContext {
  shader: Specialised;
  /** The text to take unchanged parts from; its offsets are those of the shader's syntax tree. */
  code: string;
  writer: SiteWriter;
  memories: MemoryVariable[];
  idioms: Idioms;
  /** The user's name for a declaration. */
  nameOf(name: string): string;
}

export class Rewriter {
  private readonly places = new Map<Declaration | undefined, Place>();
  private readonly accesses: Accesses;
  private readonly expressions: Expressions;
  private readonly writer: SiteWriter;
  private frame: Frame = { call: 0 };
  private calls = 0;

  constructor(private readonly context: RewriteContext) {
    const { shader, writer, memories, idioms, nameOf } = context;
    const { places } = this;
    this.writer = writer;
    const accesses = (this.accesses = new Accesses(writer, memories, idioms));
    this.expressions = new Expressions({
      shader,
      writer,
      accesses,
      places,
      call: (callee, call) => this.call(callee, call),
    });
    for (const memory of memories) {
      const { declaration, type, unit } = memory;
      places.set(
        declaration,
        wholeOf(nameOf(declaration.name), type, unit, { memory, base: declaration.name }),
      );
    }
  }

  private textOf({ start, end }: Span): string {
    return this.context.code.slice(start, end);
  }

  /** Writes the entry point, under its own name. `privates` are the module's variables that each thread has of its own. */
  entry(declaration: FunctionDeclaration, privates: Variable[]): void {
    const opening = privates.map((variable) =>
      this.define(variable, variable.value && this.expressions.value(variable.value)),
    );
    for (const parameter of declaration.parameters) {
      const type = typeOfVariable(this.context.shader, parameter);
      const terms = isData(type)
        ? scalarsOf(LOCAL_UNIT, type).map(({ part }): Term => ({
            kind: 'given',
            name: parameter.name + part,
          }))
        : undefined;
      opening.push(this.define(parameter, { text: '', terms }));
    }
    this.function(
      declaration,
      declaration.name,
      declaration.parameters.map((each) => this.textOf(each)),
      opening,
    );
  }

  private function(
    declaration: FunctionDeclaration,
    name: string,
    parameters: string[],
    opening: string[],
  ): void {
    const { start, nameAt, returns, body } = declaration;
    const statements = this.writer.optional(() => this.block(body, opening.join(' ')));
    const result = returns ? ` -> ${this.textOf(returns)}` : '';
    this.writer.declarations.push(
      `${this.context.code.slice(start, nameAt)}${name}(${parameters.join(', ')})${result} ${statements}`,
    );
  }

  private call(callee: FunctionDeclaration, call: Call): Value {
    const { expressions, writer, accesses } = this;
    const passed = call.args.map((argument) =>
      expressions.isPointer(argument) ? expressions.place(argument)! : expressions.value(argument),
    );
    const [args, parameters, opening]: [string[], string[], string[]] = [[], [], []];
    callee.parameters.forEach((parameter, at) => {
      const given = passed[at]!;
      if ('path' in given && given.memory) {
        const place = withIndices(given, () => writer.freshName('at'));
        args.push(...indicesOf(given));
        parameters.push(...indicesOf(place).map((name) => `${name}: u32`));
        opening.push(`let ${parameter.name} = &${outerReferenceTo(place)};`);
        return this.point(parameter, place);
      }
      parameters.push(this.textOf(parameter));
      if ('path' in given) {
        const { live, held } = accesses.hold(given);
        args.push(`&${referenceTo(live)}`);
        return this.point(parameter, held);
      }
      args.push(given.text);
      opening.push(this.define(parameter, given, call));
    });
    const type = callee.returns && resolveType(this.context.shader, callee.returns);
    const [caller, name] = [this.frame, writer.freshName('call')];
    const result = isData(type) ? writer.local(`${this.context.nameOf(callee.name)}()`, type) : undefined;
    this.frame = { call: ++this.calls, result };
    this.function(callee, name, parameters, opening);
    this.frame = caller;
    return { ...(result && accesses.read(result, call)), text: `${name}(${args.join(', ')})` };
  }

  private point(pointer: Variable, place: Place): void {
    this.places.set(pointer, { ...place, base: `(*${pointer.name})`, taken: place.path.length });
  }

  /** Gives a variable its place, and the statements that record its first value. With none, it starts as zeros. */
  private define(variable: Variable, value?: Value, at: Span = variable): string {
    const { shader, idioms, nameOf } = this.context;
    const type = typeOfVariable(shader, variable);
    if (!isData(type)) return '';
    const exposed = variable.qualifiers[0] === 'private' || idioms.pointedAt.has(variable);
    const place = this.writer.local(nameOf(variable.name), type, { base: variable.name, exposed });
    this.places.set(variable, place);
    return value
      ? this.accesses.define(place, value.terms, variable.name, at)
      : this.accesses.clear(place, at);
  }

  private statementAt({ start }: Span): StatementPlace {
    return { ...this.writer.placeAt(start), call: this.frame.call };
  }

  /** Statements with no control flow between them run equally often, and share the site that counts them. */
  private block({ parts }: Compound, opening = ''): string {
    let counted: StatementPlace[] | undefined;
    const texts = (parts as Statement[]).map((part) => {
      const keyword = 'keyword' in part ? part.keyword : undefined;
      if (keyword === 'const' || keyword === 'const_assert') return `${this.textOf(part)};`;
      const runs =
        part.kind === 'compound'
          ? /^(?:if|switch|return|break|continue)$/.test(keyword ?? '')
          : part.kind !== 'for';
      const counter =
        runs && !counted ? this.writer.mark(part, { kind: 'line', statements: (counted = []) }) : '';
      if (runs) counted!.push(this.statementAt(part));
      if (part.kind === 'compound' || part.kind === 'for') counted = undefined;
      return `${counter} ${this.statement(part)}`;
    });
    return `{ ${opening}\n${texts.join('\n')}\n}`;
  }

  private statement(statement: Statement): string {
    const { expressions } = this;
    switch (statement.kind) {
      case 'variable':
        return expressions.statement([statement.value], () => this.variable(statement));
      case 'assignment':
        return expressions.statement([statement.target, statement.value], () => this.assignment(statement));
      case 'invocation':
        return `${expressions.statement([statement.call], () => expressions.value(statement.call)).text};`;
      case 'for':
        return this.for(statement);
      case 'compound':
        return this.compound(statement);
    }
  }

  private variable(variable: Variable): string {
    const { expressions } = this;
    const declared = (text: string): string =>
      `${edited(this.context.code, [{ ...variable.value!, text }], variable)};`;
    if (variable.keyword === 'const') return `${this.textOf(variable)};`;
    if (!variable.value) return `${this.textOf(variable)}; ${this.define(variable)}`;
    if (!expressions.isPointer(variable.value)) {
      const value = expressions.value(variable.value);
      return `${declared(value.text)} ${this.define(variable, value)}`;
    }
    const target = expressions.place(variable.value)!;
    if (target.memory) {
      const { statements, place } = expressions.settled(target);
      this.point(variable, place);
      return statements + declared(`&${referenceTo(place)}`);
    }
    // A function that is given this pointer cannot see a `let` that holds its index.
    const { live, held } = this.accesses.hold(target);
    this.point(variable, held);
    return declared(`&${referenceTo(live)}`);
  }

  private assignment(assignment: Assignment): string {
    const { expressions, accesses } = this;
    const { target, operator, value } = assignment;
    const found = expressions.place(target);
    if (!found) return `${this.textOf(target)} ${operator} ${value ? expressions.value(value).text : ''};`;
    const { statements, place } = expressions.settled(found);
    if (operator === '=')
      return `{ ${statements}${accesses.write(place, expressions.value(value!), assignment)} }`;
    const [sign, type] = [value ? operator.slice(0, -1) : operator[0]!, valueTypeOf(place)];
    const old = expressions.read(place, target);
    const one: Value = { text: '1', type, terms: [{ kind: 'constant', text: '1' }] };
    const right = value ? expressions.operandOf(sign, value, [type], type) : one;
    const known = old.terms && right.terms && right.type && isFollowed(type);
    const terms = known ? operatorTerms(sign, [old, right] as Required<Value>[], type, type) : undefined;
    return `{ ${statements}${accesses.write(place, { text: `${old.text} ${sign} (${right.text})`, terms }, assignment)} }`;
  }

  /** A condition that is not the first thing in its statement has a count of its own. */
  private condition(expression: Expression, counted = false): string {
    const more: Partial<Site> = counted ? { statements: [this.statementAt(expression)] } : {};
    return this.expressions.statement([expression], () => this.expressions.branch(expression, more)).text;
  }

  private loop(at: Span, write: (probe: string) => string): string {
    const { writer } = this;
    const [outer, site] = [writer.loop, writer.sites.length];
    const probe = writer.mark(at, { kind: 'loop' });
    writer.loop = site;
    const text = writer.optional(() => write(probe));
    writer.loop = outer;
    return `loop ${text}`;
  }

  private for(statement: Pick<For, 'initializer' | 'condition' | 'update' | 'body'> & Span): string {
    const { initializer, condition, update, body } = statement;
    const first = initializer ? this.statement(initializer) : '';
    const loop = this.loop(statement, (probe) => {
      const exit = condition ? `if !${this.condition(condition, true)} { break; }` : '';
      const trip = this.writer.optional(() => this.statement(body));
      return `{ ${probe} ${exit} ${trip} continuing { ${update ? this.statement(update) : ''} } }`;
    });
    return `{ ${first} ${loop} }`;
  }

  private compound(statement: Compound): string {
    const { keyword, parts } = statement;
    const [first, second] = parts as [Expression, Compound];
    switch (keyword) {
      case undefined:
        return this.block(statement);
      case 'while':
        return this.for({ ...statement, condition: first, body: second });
      case 'loop':
        return this.loop(statement, (probe) => this.block(parts[0] as Compound, probe));
      case 'continuing':
        this.writer.rejoin();
        return `continuing ${this.block(parts[0] as Compound)}`;
      case 'break':
        return first ? `break if ${this.condition(first)};` : 'break;';
      case 'return':
        return first ? this.return(first) : 'return;';
      case 'if':
      case 'switch':
        return this.writer.optional(() =>
          edited(
            this.context.code,
            parts.map((part) => ({ ...part, text: this.arm(statement, part) })),
            statement,
          ),
        );
      default:
        return `${keyword};`;
    }
  }

  private arm({ keyword, parts }: Compound, part: Node): string {
    if (part.kind === 'compound') return this.writer.optional(() => this.block(part));
    const stays = keyword === 'switch' && this.expressions.isConstant(part as Expression);
    return stays ? this.textOf(part) : this.condition(part as Expression, part !== parts[0]);
  }

  private return(expression: Expression): string {
    const { result } = this.frame;
    const value = this.expressions.statement([expression], () => this.expressions.value(expression));
    if (!result) return `return ${value.text};`;
    const probe = this.accesses.define(result, value.terms, 'probe_result', expression);
    return `{ let probe_result: ${typeName(result.type)} = ${value.text}; ${probe} return probe_result; }`;
  }
}
