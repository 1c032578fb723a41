import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, unknown } from '../../facts';
import { children, field, type MaybeNode } from '../walker';
import { argumentsOf, keyword, lastName, type PythonWalker, textOf } from './walker';

const isUrlPattern = (node: MaybeNode) =>
  node?.type === 'call' && /^(path|re_path|url)$/.test(lastName(node));

/** Returns the expression for a dotted name, without recording another use of it. */
export function dotted(walk: PythonWalker, node: MaybeNode): Expr {
  if (node?.type === 'identifier') return walk.name(node.text);
  return node?.type === 'attribute'
    ? walk.facts.member(dotted(walk, field(node, 'object')), lastName(node))
    : unknown;
}

/** Returns a router's prefix. A prefix computed at run time is shown as its source code. */
function prefixOf(call: Node): string | undefined {
  const node = keyword(call, 'url_prefix') ?? keyword(call, 'prefix');
  if (!node || node.type === 'none') return undefined;
  return textOf(node)?.replace(/\/$/, '') ?? `\${${node.text}}`;
}

export function createdRouter({ facts }: PythonWalker, call: Node): Expr | undefined {
  if (!/^(Blueprint|APIRouter|FastAPI|(Default|Simple)Router)$/.test(lastName(call))) return undefined;
  const router = facts.router();
  facts.mount({ router, prefix: prefixOf(call) ?? '' });
  return router;
}

/**
 * Reads a Django `path(…)`, prefixed by the patterns that enclose it. Its router is the list that contains
 * it, or its file.
 */
export function urlPattern(walk: PythonWalker, call: Node): { path: string; router: Expr } | undefined {
  const textAt = (node: Node) => textOf(argumentsOf(node)[0]);
  if (!isUrlPattern(call) || textAt(call) === undefined || !walk.imports('django')) return undefined;
  let [path, list] = ['', unknown];
  for (let node: MaybeNode = call; node; node = node.parent) {
    if (isUrlPattern(node))
      path = (lastName(node) === 'path' ? '/' : '') + textAt(node) + path.replace(/^[/^]/, '');
    if (node.type.endsWith('assignment')) list = dotted(walk, field(node, 'left'));
  }
  return { path, router: walk.union([list, walk.facts.expr('record', fileScope)]) };
}

/** Records a call that mounts a router. The last parameter holds the values of the call's arguments. */
export function recordMount(
  walk: PythonWalker,
  call: Node,
  [first = unknown, second = unknown]: Expr[],
): void {
  const { facts } = walk;
  const name = lastName(call);
  const receiver = () => dotted(walk, field(field(call, 'function'), 'object'));
  if (name === 'include_router' || name === 'register_blueprint') {
    const prefix = prefixOf(call);
    const replaces = name === 'register_blueprint' && prefix !== undefined;
    facts.mount({ router: first, prefix: prefix ?? '', on: receiver(), replaces });
  } else if (name === 'mount' && textOf(argumentsOf(call)[0])?.startsWith('/')) {
    facts.mount({ router: second, prefix: textOf(argumentsOf(call)[0]) ?? '', on: receiver() });
  } else if (name === 'include') {
    const outer = call.parent?.parent;
    const [given] = argumentsOf(call);
    const included = given?.type === 'tuple' ? children(given)[0] : given;
    const [pattern, module] = [outer && urlPattern(walk, outer), textOf(included)];
    const router = module
      ? facts.expr('module', module)
      : dotted(
          walk,
          lastName(included) === 'urls' && /router/i.test(included?.text ?? '')
            ? field(included, 'object')
            : included,
        );
    if (pattern) facts.mount({ router, prefix: pattern.path, on: pattern.router });
  }
}
