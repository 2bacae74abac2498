import { freePrefix } from '../detach';
import { parse } from '../parser/module';
import { childrenOf, type Module, type Node } from '../syntax';
import { edited, type Edit } from '../text';

/** The language's own names that a rewritten function relies on. */
const NEEDED = ['array', 'u32', 'vec2'];

/** Renames locals such as `let array`, which would hide a name that the rewrite needs. Lines stay as they are. */
export function withoutHiddenNames(module: Module): Module {
  const prefix = freePrefix(module.code);
  const edits: Edit[] = [];
  const visit = (node: Node): void => {
    if ((node.kind === 'variable' || (node.kind === 'name' && node.local)) && NEEDED.includes(node.name)) {
      const at = node.kind === 'variable' ? node.nameAt : node.start;
      edits.push({ start: at, end: at, text: prefix });
    }
    childrenOf(node).forEach(visit);
  };
  for (const declaration of module.declarations.values()) {
    if (declaration.kind === 'function') visit(declaration);
  }
  return edits.length > 0 ? parse(edited(module.code, edits)) : module;
}
