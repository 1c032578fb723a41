import { type Expr, unknown } from '../../facts';
import { declareFunction } from './functions';
import { prefixOf, routerAt, usesHono } from './mounts';
import { field, isFunction, literal, property, type SyntaxNode, type Walk } from './syntax';
import { named } from './wrappers';

const httpMethod = /^(?:get|post|put|patch|delete|head|options|all)$/i;
const serverName = /(?:app|router|routes?|server|fastify)$/i;
const clientName = /(?:axios|https?|client|cache|redis|request|agent|\bky|\bgot)$/i;
const wrapperName = /async|wrap|catch|^with|\bhandle(?:r|Errors?)?$/i;

function frameworkOf(walk: Walk, receiver: string): string | undefined {
  const { facts } = walk.facts;
  if (clientName.test(receiver)) return undefined;
  if (usesHono(walk)) return 'hono';
  const imports = (name: string) => facts.imports.some(({ specifier }) => specifier.includes(name));
  if (imports('fastify') || /fastify/i.test(receiver)) return 'fastify';
  return imports('express') || serverName.test(receiver) ? 'express' : undefined;
}

/** Returns the path in `app.route('/path').get(…).post(…)`. */
function chainedPath(walk: Walk, receiver: SyntaxNode | undefined): string | undefined {
  const callee = receiver?.type === 'call_expression' ? field(receiver, 'function') : undefined;
  if (!callee) return undefined;
  if (walk.text(field(callee, 'property')) !== 'route') return chainedPath(walk, field(callee, 'object'));
  const args = field(receiver, 'arguments')?.children ?? [];
  return args.length === 1 ? literal(walk, args[0]) : undefined;
}

const itemsOf = (node: SyntaxNode | undefined) => (node?.type === 'array' ? node.children : [node]);

/**
 * Returns a route's paths. A path computed at run time is shown as its source code, and accepted only if the
 * receiver is named like a server.
 */
function pathsIn(walk: Walk, node: SyntaxNode | undefined, receiver: SyntaxNode | undefined): string[] {
  return itemsOf(node).flatMap((item) => {
    const path = serverName.test(walk.text(receiver)) ? prefixOf(walk, item) : literal(walk, item);
    return path !== undefined && /^(?:[/*]|\$\{)/.test(path) ? path : [];
  });
}

function describe(walk: Walk, callee: SyntaxNode | undefined, args: readonly SyntaxNode[]) {
  const [name, receiver, last] = [walk.text(field(callee, 'property')), field(callee, 'object'), args.at(-1)];
  const first = literal(walk, args[0]);
  if ((name === 'tool' || name === 'registerTool') && first && args.length > 1)
    return { framework: 'mcp', methods: ['TOOL'], paths: [first], handler: last };
  if (name === 'route' && last?.type === 'object') {
    const paths = pathsIn(walk, property(walk, last, 'url') ?? property(walk, last, 'path'), receiver);
    const methods = itemsOf(property(walk, last, 'method')).map(
      (method) => literal(walk, method)?.toUpperCase() ?? 'ANY',
    );
    return { framework: 'fastify', methods, paths, handler: property(walk, last, 'handler') };
  }
  if (name === 'on' && args.length > 2 && usesHono(walk)) {
    const methods = itemsOf(args[0]).flatMap((method) => literal(walk, method)?.toUpperCase() ?? []);
    return { framework: 'hono', methods, paths: pathsIn(walk, args[1], receiver), handler: last };
  }
  if (!httpMethod.test(name)) return undefined;
  const chained = chainedPath(walk, receiver);
  const paths = chained ? [chained] : args.length > 1 ? pathsIn(walk, args[0], receiver) : [];
  const handler = last?.type === 'object' ? property(walk, last, 'handler') : last;
  if (paths.length === 0 || !handler || handler.type.endsWith('string')) return undefined;
  const framework = frameworkOf(walk, walk.text(receiver).split('.route(')[0] ?? '');
  return framework && { framework, methods: [name === 'all' ? 'ANY' : name.toUpperCase()], paths, handler };
}

/**
 * Unwraps the handler from `[auth, handle]`, `asyncHandler(handle)` or `handle.bind(this)`. For a call of a
 * factory, the factory is the handler.
 */
function innermost(walk: Walk, node: SyntaxNode | undefined): SyntaxNode | undefined {
  if (node?.type === 'array') return innermost(walk, node.children.at(-1));
  if (node?.type !== 'call_expression') return node;
  const callee = field(node, 'function');
  if (walk.text(field(callee, 'property')) === 'bind') return field(callee, 'object');
  const inner = innermost(walk, field(node, 'arguments')?.children.at(-1));
  return isFunction(inner) || wrapperName.test(walk.text(callee)) ? inner : callee;
}

function without(node: SyntaxNode, part: SyntaxNode): SyntaxNode {
  return { ...node, children: node.children.flatMap((one) => (one === part ? [] : without(one, part))) };
}

interface ArgumentWalk {
  walkArgument(arg: SyntaxNode, position: number): Expr;
  expectedAt(position: number): Expr;
}

/** If the call defines a route or an MCP tool, records it and walks its arguments. */
export function recordRoute(
  walk: Walk,
  node: SyntaxNode,
  target: Expr,
  args: readonly SyntaxNode[],
  { walkArgument, expectedAt }: ArgumentWalk,
): boolean {
  const { facts } = walk;
  const callee = field(node, 'function');
  const found = describe(walk, callee, args);
  if (!found || found.paths.length === 0) return false;
  const { framework, methods, paths } = found;
  const written = innermost(walk, found.handler);
  let handler = unknown;
  for (const [position, arg] of args.entries()) {
    if (arg !== found.handler || !written) {
      const value = walkArgument(arg, position);
      if (arg.type === 'object' && !handler) handler = facts.member(value, 'handler');
    } else if (isFunction(written)) {
      const traits = { name: `${methods[0]} ${paths[0]}`, kind: 'function', entry: true } as const;
      const expected = arg === written ? expectedAt(position) : unknown;
      handler = facts.within(facts.newScope(), undefined, () =>
        declareFunction(walk, written, traits, { expected }),
      );
      if (arg !== written) walk.value(without(arg, written));
    } else {
      const value = walkArgument(arg, position);
      handler = arg === written ? value : named(walk, written);
    }
  }
  const router = framework === 'mcp' ? undefined : routerAt(walk, target);
  for (const path of paths)
    for (const method of methods)
      facts.route({ framework, method, path, handler, router }, field(callee, 'property') ?? node);
  return true;
}

/** Records an object literal that describes a tool for the MCP SDK's low-level server. */
export function recordListedTool(walk: Walk, object: SyntaxNode): void {
  if (!walk.facts.facts.imports.some(({ specifier }) => specifier.startsWith('@modelcontextprotocol/')))
    return;
  const path = literal(walk, property(walk, object, 'name'));
  if (path && property(walk, object, 'inputSchema'))
    walk.facts.route({ framework: 'mcp', method: 'TOOL', path, handler: unknown }, object);
}
