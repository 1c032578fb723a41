import { type Expr, type Facts, type RouteFact, unknown } from '../../facts';
import { declareFunction } from './functions';
import { routerAt } from './mounts';
import { field, isFunction, literal, property, type Syntax, type Walk } from './syntax';

const httpMethod = /^(?:get|post|put|patch|delete|head|options|all)$/i;
const serverName = /(?:app|router|routes?|server|fastify)$/i;

function frameworkOf({ facts: { facts } }: Walk, receiver: string): string | undefined {
  const imports = (name: string) => facts.imports.some(({ specifier }) => specifier.includes(name));
  if (imports('fastify') || /fastify/i.test(receiver)) return 'fastify';
  return imports('express') || serverName.test(receiver) ? 'express' : undefined;
}

/** The path of `app.route('/path').get(…).post(…)`. */
function chainedPath(walk: Walk, receiver: Syntax | undefined): string | undefined {
  const callee = receiver?.type === 'call_expression' ? field(receiver, 'function') : undefined;
  if (!callee) return undefined;
  if (walk.text(field(callee, 'property')) !== 'route') return chainedPath(walk, field(callee, 'object'));
  return literal(walk, field(receiver, 'arguments')?.children[0]);
}

function describe(walk: Walk, callee: Syntax | undefined, args: readonly Syntax[]) {
  const [name, receiver, last] = [walk.text(field(callee, 'property')), field(callee, 'object'), args.at(-1)];
  const first = literal(walk, args[0]);
  if ((name === 'tool' || name === 'registerTool') && first && args.length > 1)
    return { framework: 'mcp', method: 'TOOL', path: first, handler: last };
  if (name === 'route' && last?.type === 'object') {
    const path = literal(walk, property(walk, last, 'url') ?? property(walk, last, 'path'));
    const method = literal(walk, property(walk, last, 'method'))?.toUpperCase() ?? 'ANY';
    return path && { framework: 'fastify', method, path, handler: property(walk, last, 'handler') };
  }
  if (!httpMethod.test(name)) return undefined;
  const path =
    chainedPath(walk, receiver) ?? (args.length > 1 && /^[/*]/.test(first ?? '') ? first : undefined);
  const handler = last?.type === 'object' ? property(walk, last, 'handler') : last;
  const framework =
    path &&
    handler &&
    !handler.type.endsWith('string') &&
    frameworkOf(walk, walk.text(receiver).split('.route(')[0] ?? '');
  return (
    path && framework && { framework, method: name === 'all' ? 'ANY' : name.toUpperCase(), path, handler }
  );
}

/** If the call defines a route or an MCP tool, records it and walks its arguments. */
export function noteRoute(
  walk: Walk,
  node: Syntax,
  target: Expr,
  args: readonly Syntax[],
  walkArgument: (arg: Syntax, position: number) => Expr,
): boolean {
  const { facts } = walk;
  const callee = field(node, 'function');
  const found = describe(walk, callee, args);
  if (!found) return false;
  const { handler: written, ...route } = found;
  let handler = unknown;
  for (const [position, arg] of args.entries()) {
    if (arg === written && isFunction(arg)) {
      const traits = { name: `${route.method} ${route.path}`, kind: 'function', entry: true } as const;
      handler = facts.within(facts.newScope(), undefined, () => declareFunction(walk, arg, traits));
      continue;
    }
    const value = walkArgument(arg, position);
    if (arg === written) handler = value;
    else if (arg.type === 'object' && !handler) handler = facts.member(value, 'handler');
  }
  facts.route(
    { ...route, handler, router: route.method === 'TOOL' ? undefined : routerAt(walk, target) },
    field(callee, 'property') ?? node,
  );
  return true;
}

/** Next.js serves a file at a path that follows from its folder. */
export function nextRoutes(path: string, { scopes, exports, expressions, symbols }: Facts): RouteFact[] {
  const app = /(?:^|\/)app((?:\/[^/]+)*)\/(route|page)\.[jt]sx?$/.exec(path);
  const pages = /(?:^|\/)pages(\/api(?:\/.+?)??)(?:\/index)?\.[jt]sx?$/.exec(path);
  const url = app ? app[1]?.replace(/\/(?:\([^/]*\)|@[^/]*)/g, '') || '/' : pages?.[1];
  if (!url) return [];
  return (scopes[exports]?.bindings ?? []).flatMap(({ name, value }) => {
    const isHandler =
      app?.[2] === 'route' ? httpMethod.test(name) && name === name.toUpperCase() : name === 'default';
    const node = expressions[value];
    const line =
      (node?.[0] === 'symbol' ? symbols[node[1]] : symbols.find((symbol) => symbol.name === node?.[1]))
        ?.line ?? 1;
    const method = name !== 'default' ? name : app ? 'GET' : 'ANY';
    return isHandler ? { framework: 'next', method, path: url, line, handler: value } : [];
  });
}
