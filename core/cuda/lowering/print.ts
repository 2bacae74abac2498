/**
 * A graph as text, for tests and for debugging. A leaf is written where it is used, and a constant has a type unless it
 * is an `i32`.
 *
 *     b0:
 *       %0 = i1 ult thread, argument1
 *       branch %0, b1, b2
 *     b1: from b0
 *       %1 = i32 atomic.add.u32 &total, 1
 *       jump b2
 *     b2: from b0, b1
 *       return
 */
import { realOf } from './fold-reals';
import { signed, valuesOf, type SsaBlock, type SsaGraph, type SsaValue } from './graph';

function leafText(leaf: SsaValue): string | undefined {
  const { op, type, bits, builtin, position, region } = leaf;
  if (op === 'constant')
    return type === 'i32' ? `${signed(leaf)}` : `${type} ${type === 'f32' ? realOf(leaf) : bits}`;
  return builtin ?? (region ? `&${region.name}` : op === 'argument' ? `argument${position}` : undefined);
}

function operationText({ op, callee, atomic, number, scope, step, volatile, wgsl }: SsaValue): string {
  const parts = [op, callee, atomic, atomic && number, scope, step, volatile && 'volatile'];
  return parts.filter(Boolean).join('.') + (wgsl ? ` "${wgsl}"` : '');
}

export function printGraph(graph: SsaGraph): string {
  const results = valuesOf(graph).filter(({ type }) => type !== 'void');
  const names = new Map(results.map((value, index) => [value, `%${index}`]));
  const operand = (value: SsaValue): string => leafText(value) ?? names.get(value) ?? `missing ${value.op}`;
  const labels = new Map(graph.map((block, index) => [block, `b${index}`]));
  const list = (blocks: SsaBlock[]): string =>
    blocks.map((block) => labels.get(block) ?? 'missing').join(', ');
  const line = (value: SsaValue): string => {
    const result = names.has(value) ? `${names.get(value)} = ${value.type} ` : '';
    return `  ${result}${operationText(value)} ${value.args.map(operand).join(', ')}`.trimEnd();
  };
  return graph
    .flatMap((block) => {
      const { phis, code, condition, predecessors, successors } = block;
      const end = condition ? `branch ${operand(condition)}, ` : successors.length > 0 ? 'jump ' : 'return';
      return [
        `${list([block])}:${predecessors.length > 0 ? ` from ${list(predecessors)}` : ''}`,
        ...[...phis, ...code].map(line),
        `  ${end}${list(successors)}`,
      ];
    })
    .join('\n');
}
