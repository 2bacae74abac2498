import { findEntry } from './reflect';
import { declarationOf, nodesIn, nodesReachedFrom, type Module, type Node } from './syntax';
import { lineFinder } from './text';

function isLoop(node: Node): boolean {
  return (
    node.kind === 'for' || (node.kind === 'compound' && (node.keyword === 'while' || node.keyword === 'loop'))
  );
}

/** An atomic read of a storage buffer, which only another thread's write can change. */
function pollsStorage(module: Module, node: Node): boolean {
  if (node.kind !== 'call') return false;
  const [pointer, operand] = node.args;
  const addsNothing =
    /^atomic(Add|Or)$/.test(node.callee.name) && operand?.kind === 'literal' && parseInt(operand.text) === 0;
  if (!pointer || !(addsNothing || /^atomic(Load|Exchange)$/.test(node.callee.name))) return false;
  return nodesIn([pointer]).some((part) => {
    const declaration = part.kind === 'name' ? declarationOf(module, part) : undefined;
    return declaration?.kind === 'variable' && declaration.qualifiers[0] === 'storage';
  });
}

/** The line of the first loop in which an entry point may wait for another block, if it has one. */
export function waitingLine(module: Module, entry: string): number | undefined {
  const loops = nodesReachedFrom(module, findEntry(module, entry)).filter(isLoop);
  const polls = nodesIn(loops).filter((node) => pollsStorage(module, node));
  return polls.length > 0 ? lineFinder(module.code)(Math.min(...polls.map(({ start }) => start))) : undefined;
}
