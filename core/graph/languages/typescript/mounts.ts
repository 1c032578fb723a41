import { type Expr, fileScope, type ScopeId, unknown } from '../../facts';
import { field, literal, property, type Syntax, type Walk } from './syntax';

const makesRouter = /^(?:express|(?:express\.|require\(.express.\)\.)?Router)$/;

/** A value for a call that makes an Express router or application. */
export const madeRouter = ({ facts }: Walk, callee: string) =>
  makesRouter.test(callee) ? facts.router() : undefined;

/** What a route or a mount is added to. A plugin's first parameter is known by the plugin's scope. */
export function routerAt(walk: Walk, callee: Syntax | undefined, target: Expr): Expr {
  const { facts } = walk;
  let node = facts.facts.expressions[target];
  let router = unknown;
  // Back along `router.route('/a').get(…).post`.
  for (let at = callee; node?.[0] === 'member' && at; at = field(field(at, 'object'), 'function')) {
    router = node[1];
    const call = facts.facts.expressions[router];
    node = call?.[0] === 'call' ? facts.facts.expressions[call[1]] : undefined;
  }
  const name = facts.facts.expressions[router];
  if (name?.[0] !== 'name') return router;
  for (let id: ScopeId = facts.scope; id !== fileScope; id = facts.scopeAt(id).parent ?? fileScope) {
    const position = facts.scopeAt(id).bindings.findIndex((binding) => binding.name === name[1]);
    if (position >= 0)
      return position === 0 ? facts.expr('either', router, facts.expr('record', id)) : router;
  }
  return router;
}

/** The router that a function adds routes to, if that is its first parameter. */
export function pluginRouter({ facts }: Walk): Expr | undefined {
  const { routes, mounts = [], expressions } = facts.facts;
  if (routes.length + mounts.length === 0) return undefined;
  return [...routes.map(({ router }) => router), ...mounts.map(({ on }) => on)]
    .map((router) => expressions[router ?? unknown])
    .map((node) => (node?.[0] === 'either' ? node[2] : undefined))
    .find((own) => expressions[own ?? unknown]?.join() === `record,${facts.scope}`);
}

/** One that is worked out at run time is shown as its code. */
function prefixOf(walk: Walk, node: Syntax | undefined): string | undefined {
  if (node?.type === 'template_string') return walk.text(node).slice(1, -1);
  const isNamed =
    node?.type !== 'call_expression' && /^[\w.]*(?:prefix|path|url|base|root)$/i.test(walk.text(node));
  return literal(walk, node) ?? (isNamed ? `\${${walk.text(node)}}` : undefined);
}

/** `app.use('/api', router)` and `fastify.register(plugin, { prefix })`. */
export function noteMount(
  walk: Walk,
  callee: Syntax | undefined,
  target: Expr,
  args: readonly Syntax[],
  values: readonly Expr[],
): void {
  const { facts } = walk;
  const name = walk.text(field(callee, 'property'));
  const [first] = values;
  if ((name !== 'use' && name !== 'register') || !first) return;
  const on = routerAt(walk, callee, target);
  if (name === 'use') {
    const prefix = (args.length > 1 && prefixOf(walk, args[0])) || '';
    for (const router of values.slice(prefix ? 1 : 0)) facts.mount({ router, prefix, on });
    return;
  }
  const given = property(walk, args[1], 'prefix');
  const prefix = given ? (prefixOf(walk, given) ?? `\${${walk.text(given)}}`) : '';
  const plugin = facts.expr('either', first, facts.member(first, 'default'));
  facts.mount({ router: facts.expr('parameter', plugin, 0), prefix: prefix.replace(/^(?=\w)/, '/'), on });
}
