import type { Attribute, Compound, For, Node, Statement, Variable } from '../syntax';
import type { Cursor } from './cursor';
import { parseAttributes, parseExpression, parseName, parseTemplateList, parseUnary } from './expressions';

const ASSIGNMENT = /^(?:[-+*/%&|^]|<<|>>)?=$/;

/** What follows each keyword that opens a statement. */
const KEYWORDS = new Map<string, (cursor: Cursor) => Node[]>([
  ['if', parseIf],
  ['switch', parseSwitch],
  ['while', (cursor) => [parseExpression(cursor), parseBlock(cursor)]],
  ['loop', (cursor) => [parseBlock(cursor)]],
  ['continuing', (cursor) => [parseBlock(cursor)]],
  ['break', (cursor) => (cursor.accept('if') ? [parseExpression(cursor)] : [])],
  ['continue', () => []],
  ['discard', () => []],
  ['return', (cursor) => (cursor.at(';') ? [] : [parseExpression(cursor)])],
  ['const_assert', (cursor) => [parseExpression(cursor)]],
]);

/** `var`, `let`, `const` or `override`, from its keyword on. The name comes into scope after its own value. */
export function parseVariable(cursor: Cursor, attributes: Attribute[] = []): Variable {
  const first = attributes[0] ?? cursor.token;
  const keyword = cursor.next().text as Variable['keyword'];
  const qualifiers = parseTemplateList(cursor).map(({ start, end }) => cursor.code.slice(start, end));
  const name = cursor.declaredName();
  const type = cursor.accept(':') ? parseName(cursor) : undefined;
  const value = cursor.accept('=') ? parseExpression(cursor) : undefined;
  const span = cursor.since(first);
  const variable: Variable = {
    kind: 'variable',
    keyword,
    ...name,
    attributes,
    qualifiers,
    type,
    value,
    ...span,
  };
  cursor.declare(variable);
  return variable;
}

export function parseBlock(cursor: Cursor): Compound {
  parseAttributes(cursor);
  const first = cursor.token;
  cursor.expect('{');
  return cursor.scoped(() => {
    const parts: Node[] = [];
    while (!cursor.accept('}')) {
      if (!cursor.accept(';')) parts.push(parseStatement(cursor));
    }
    return { kind: 'compound', parts, ...cursor.since(first) };
  });
}

function parseStatement(cursor: Cursor): Statement {
  parseAttributes(cursor);
  const first = cursor.token;
  if (cursor.at('{')) return parseBlock(cursor);
  if (cursor.at('for')) return cursor.scoped(() => parseFor(cursor));
  const parseRest = KEYWORDS.get(first.text);
  if (parseRest) {
    cursor.next();
    return { kind: 'compound', keyword: first.text, parts: parseRest(cursor), ...cursor.since(first) };
  }
  const statement = parseSimple(cursor);
  cursor.expect(';');
  return statement;
}

/** A statement that may also stand in the header of a `for`. */
function parseSimple(cursor: Cursor): Statement {
  if (cursor.at('var') || cursor.at('let') || cursor.at('const')) return parseVariable(cursor);
  const target = parseUnary(cursor);
  if (target.kind === 'call') return { kind: 'invocation', call: target, ...cursor.since(target) };
  const operator = cursor.token.text;
  if (cursor.accept('++') || cursor.accept('--')) {
    return { kind: 'assignment', target, operator, ...cursor.since(target) };
  }
  if (!ASSIGNMENT.test(operator)) cursor.fail("'='");
  cursor.next();
  return { kind: 'assignment', target, operator, value: parseExpression(cursor), ...cursor.since(target) };
}

function parseFor(cursor: Cursor): For {
  const first = cursor.next();
  cursor.expect('(');
  const initializer = cursor.at(';') ? undefined : parseSimple(cursor);
  cursor.expect(';');
  const condition = cursor.at(';') ? undefined : parseExpression(cursor);
  cursor.expect(';');
  const update = cursor.at(')') ? undefined : parseSimple(cursor);
  cursor.expect(')');
  return { kind: 'for', initializer, condition, update, body: parseBlock(cursor), ...cursor.since(first) };
}

function parseIf(cursor: Cursor): Node[] {
  const parts: Node[] = [];
  do {
    parts.push(parseExpression(cursor), parseBlock(cursor));
    if (!cursor.accept('else')) return parts;
  } while (cursor.accept('if'));
  return [...parts, parseBlock(cursor)];
}

function parseSwitch(cursor: Cursor): Node[] {
  const parts: Node[] = [parseExpression(cursor)];
  parseAttributes(cursor);
  cursor.expect('{');
  while (!cursor.accept('}')) {
    if (!cursor.accept('default')) cursor.expect('case');
    while (!cursor.accept(':') && !cursor.at('{') && !cursor.at('@')) {
      if (!cursor.accept(',') && !cursor.accept('default')) parts.push(parseExpression(cursor));
    }
    parts.push(parseBlock(cursor));
  }
  return parts;
}
