/** Keeps the user's names and the instrumenter's apart. WGSL lets a shader hide the language's own names too. */
import { parse } from './parser/module';
import { attributeOf, childrenOf, declarationOf, type Declaration, type Module, type Node } from './syntax';
import { edited, type Edit } from './text';

/** The probes' names, and those of the language's own that generated code relies on. */
const NEEDED =
  /^(?:array(?:Length)?|atomic\w*|bitcast|bool|[iuf]32|f16|vec[234]|ptr|function|private|storage|uniform|read_write|workgroupBarrier|storageBarrier|select|min|max|any|all|subgroup(?:Min|Ballot|ExclusiveAdd)|firstTrailingBit|probe_\w*)$/;

/** No identifier of the code starts with it. */
export function freePrefix(code: string): string {
  let prefix = 'gf_';
  for (let attempt = 0; code.includes(prefix); attempt++) prefix = `gf${attempt}_`;
  return prefix;
}

function isInTheWay(module: Module, declaration: Declaration): boolean {
  const keyword = declaration.kind === 'variable' ? declaration.keyword : undefined;
  // A pipeline knows overrides and entry points by name, and a member hides nothing.
  if (keyword === 'override' || keyword === 'member') return false;
  if (declaration.kind === 'function' && attributeOf(declaration, 'compute')) return false;
  // The trace names the variable behind a pointer parameter, in the scope of all the parameters.
  return (
    NEEDED.test(declaration.name) || (keyword === 'parameter' && module.declarations.has(declaration.name))
  );
}

/**
 * Renames declarations such as `let array`, `alias vec3` or `fn uniform`. Lines stay as they are. `asWritten`
 * gives back the user's own name.
 */
export function withoutHiddenNames(module: Module): { module: Module; asWritten(name: string): string } {
  const prefix = freePrefix(module.code);
  const edits: Edit[] = [];
  const visit = (node: Node): void => {
    const declaration =
      node.kind === 'name' ? declarationOf(module, node) : 'nameAt' in node ? node : undefined;
    if (declaration && isInTheWay(module, declaration)) {
      const at = 'nameAt' in node ? node.nameAt : node.start;
      edits.push({ start: at, end: at, text: prefix });
    }
    if ('attributes' in node) node.attributes.flatMap(({ args }) => args).forEach(visit);
    childrenOf(node).forEach(visit);
  };
  module.declarations.forEach(visit);
  module.assertions.forEach(visit);
  return {
    module: edits.length > 0 ? parse(edited(module.code, edits)) : module,
    asWritten: (name) => name.replace(prefix, ''),
  };
}
