import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, unknown } from '../../facts';
import { joinRoute } from '../typed-walker';
import { children, field, type MaybeNode } from '../walker';
import type { KotlinWalker, Routing } from './walker';

const mapping =
  /@(?:[\w.]+\.)?(Get|Post|Put|Patch|Delete|Request)Mapping\b(?:\(((?:"[^"]*"|[^()"]|\([^()]*\))*)\))?/g;

/** Reads Spring's annotations from the source, since `preprocess` hides some of their arguments. */
function mappingsOf({ facts }: KotlinWalker, declaration: MaybeNode) {
  const start = declaration?.startIndex ?? 0;
  const header = facts.source.slice(start, field(declaration, 'name')?.startIndex ?? start);
  return Array.from(header.matchAll(mapping), ({ 1: verb = '', 2: list = '', index }) => {
    const written =
      /(?:^|\b(?:value|path)\s*=)\s*((?:\[|arrayOf\()?(?:\s*"[^"]*",?)+|[\w.]+(?=\s*(?:,|$)))/.exec(
        list,
      )?.[1];
    const quoted = Array.from(written?.matchAll(/"([^"]*)"/g) ?? [], ([, path = '']) => path);
    const listed = list.match(/(?<=\bmethod\s*=.*)\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b/g);
    return {
      at: { startIndex: start + index, endIndex: start + index },
      methods: listed ?? [verb === 'Request' ? 'ANY' : verb.toUpperCase()],
      paths: quoted.length > 0 ? quoted : [written ? `<${written}>` : ''],
    };
  });
}

export function addSpringRoutes(walk: KotlinWalker, node: Node, id: SymbolId): void {
  for (const { at, methods, paths } of mappingsOf(walk, node)) {
    const prefixes = mappingsOf(walk, node.parent?.parent)[0]?.paths ?? [''];
    const handler = walk.facts.expr('symbol', id);
    for (const path of prefixes.flatMap((prefix) => paths.map((rest) => joinRoute(prefix, rest))))
      for (const method of methods) walk.facts.route({ framework: 'Spring', method, path, handler }, at);
  }
}

interface Call {
  node: Node;
  name: string;
  target: Expr;
  list: MaybeNode;
  lambda: MaybeNode;
}

const ktorMethod = /^(?:get|post|put|patch|delete|head|options|webSocket|sse)$/;

/** Walks a call by a bare name, and records what it does to Ktor's routes. `walkCall` walks it as any other. */
export function walkKtorCall(
  walk: KotlinWalker,
  { node, name, target, list, lambda }: Call,
  walkCall: () => Expr,
): Expr {
  const { facts, routing } = walk;
  const within = (inner: Routing | undefined) => walk.withRouting(inner, walkCall);
  if (name === 'routing' && lambda && walk.usesKtor) return within({ prefix: '', router: unknown });
  if (!routing) return walkCall();
  const written = children(list)[0]?.text ?? '""';
  const path = joinRoute(routing.prefix, /^".*"$/.test(written) ? written.slice(1, -1) : `<${written}>`);
  if (!lambda) {
    facts.mount({ router: target, prefix: routing.prefix, on: routing.router });
    return walkCall();
  }
  if (!ktorMethod.test(name)) return name === 'route' ? within({ ...routing, prefix: path }) : walkCall();
  const method = /^(?:webSocket|sse)$/.test(name) ? 'GET' : name.toUpperCase();
  const traits = { name: `${method} ${path}`, kind: 'function', entry: true } as const;
  const id = facts.symbol(traits, { whole: node, body: lambda }, facts.newScope());
  facts.route(
    { framework: 'Ktor', method, path, handler: facts.expr('symbol', id), router: routing.router },
    node,
  );
  return facts.within(facts.scope, id, () => within(undefined));
}
