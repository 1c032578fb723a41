import { type Expr, type Expression, fileScope, type ScopeId, unknown } from '../../facts';
import { field, literal, property, type SyntaxNode, type Walk } from './syntax';

const makesRouter = /^(?:express|(?:OpenAPI)?Hono|(?:express\.|require\(.express.\)\.)?Router)$/;
const chains = /^(?:route|use|register|get|post|put|patch|delete|head|options|all|on|onError|notFound)$/;

/** Returns the Express or Hono router that a call creates, or that a chained call returns. */
export function routerFrom(walk: Walk, callee: string, target: Expr): Expr | undefined {
  const { expressions, imports } = walk.facts.facts;
  if (makesRouter.test(callee)) return walk.facts.router();
  const node = expressions[target];
  if (node?.[0] !== 'member' || !chains.test(node[2])) return undefined;
  const returnsItself =
    usesHono(walk) || (node[2] === 'use' && imports.some(({ specifier }) => specifier === 'express'));
  return returnsItself ? routerAt(walk, target) : undefined;
}

export const usesHono = ({ facts }: Walk) =>
  facts.facts.imports.some(({ specifier }) => /(?:^|[/@])hono(?:\/|$)/.test(specifier));

/** Returns the router that Hono's `basePath` creates. */
export function basePathRouter(
  walk: Walk,
  callee: SyntaxNode | undefined,
  target: Expr,
  prefix: SyntaxNode | undefined,
): Expr | undefined {
  if (walk.text(field(callee, 'property')) !== 'basePath') return undefined;
  const router = walk.facts.router();
  walk.facts.mount({ router, prefix: prefixOf(walk, prefix) ?? '', on: routerAt(walk, target) });
  return router;
}

/** Returns the `router` in `router.route('/a').get(…).post`. */
function startOfChain(expressions: readonly Expression[], method: Expr): Expr {
  const node = expressions[method];
  if (node?.[0] !== 'member') return unknown;
  const written = expressions[node[1]];
  // A call that returns its router is the union of its result and that router.
  const receiver = written?.[0] === 'union' ? expressions[written[1] ?? unknown] : written;
  const before = receiver?.[0] === 'call' ? receiver[1] : unknown;
  const link = expressions[before];
  return link?.[0] === 'member' && chains.test(link[2]) ? startOfChain(expressions, before) : node[1];
}

/**
 * Returns the router that a route or mount is added to. A plugin's first parameter is identified by the
 * plugin's scope.
 */
export function routerAt({ facts }: Walk, method: Expr): Expr {
  const router = startOfChain(facts.facts.expressions, method);
  const name = facts.facts.expressions[router];
  if (name?.[0] !== 'name') return router;
  for (let id: ScopeId = facts.scope; id !== fileScope; id = facts.scopeAt(id).parent ?? fileScope) {
    const position = facts.scopeAt(id).bindings.findIndex((binding) => binding.name === name[1]);
    if (position >= 0) return position === 0 ? facts.expr('union', router, facts.expr('record', id)) : router;
  }
  return router;
}

/** Returns the router that the current function adds routes to, if that router is its first parameter. */
export function pluginRouter({ facts }: Walk): Expr | undefined {
  const { routes, mounts = [], expressions } = facts.facts;
  if (routes.length + mounts.length === 0) return undefined;
  return [...routes.map(({ router }) => router), ...mounts.map(({ on }) => on)]
    .map((router) => expressions[router ?? unknown])
    .map((node) => (node?.[0] === 'union' ? node[2] : undefined))
    .find((own) => expressions[own ?? unknown]?.join() === `record,${facts.scope}`);
}

/** Returns a path prefix. A prefix computed at run time is shown as its source code. */
export function prefixOf(walk: Walk, node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'template_string') return walk.text(node).slice(1, -1);
  const isNamed =
    node?.type !== 'call_expression' && /^[\w.]*(?:prefix|path|url|base|root)$/i.test(walk.text(node));
  return literal(walk, node) ?? (isNamed ? `\${${walk.text(node)}}` : undefined);
}

/** Records the mount in `app.use('/api', router)`, `app.route('/api', hono)` or `fastify.register(plugin, { prefix })`. */
export function recordMount(
  walk: Walk,
  callee: SyntaxNode | undefined,
  target: Expr,
  args: readonly SyntaxNode[],
  values: readonly Expr[],
): void {
  const { facts } = walk;
  const name = walk.text(field(callee, 'property'));
  const [first] = values;
  const isNested = name === 'route' && args.length === 2;
  if ((name !== 'use' && name !== 'register' && !isNested) || !first) return;
  const on = routerAt(walk, target);
  if (name !== 'register') {
    const prefix = (args.length > 1 && prefixOf(walk, args[0])) || '';
    for (const router of values.slice(prefix ? 1 : 0)) facts.mount({ router, prefix, on });
    return;
  }
  const given = property(walk, args[1], 'prefix');
  const prefix = given ? (prefixOf(walk, given) ?? `\${${walk.text(given)}}`) : '';
  const plugin = facts.expr('union', first, facts.member(facts.expr('await', first), 'default'));
  facts.mount({ router: facts.expr('parameter', plugin, 0), prefix: prefix.replace(/^(?=\w)/, '/'), on });
}
