import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, unknown } from '../../facts';
import { children, field } from '../walker';
import { dotted, urlPattern } from './mounts';
import { addAction, registerViewSet } from './rest-framework';
import { argumentsOf, keyword, lastName, type PythonWalker, textOf } from './walker';

const verbs = /^(get|post|put|patch|delete|head|options|websocket)$/;

function addWebRoute(walk: PythonWalker, call: Node, handler: Expr): void {
  const name = lastName(call);
  const router = field(field(call, 'function'), 'object');
  const path = textOf(argumentsOf(call)[0]) ?? textOf(keyword(call, 'path') ?? keyword(call, 'rule'));
  if (!router || path === undefined || !/^(\/|$)/.test(path)) return;
  const isFlask = name === 'route' || name === 'add_url_rule' || walk.imports('flask');
  const listed = children(keyword(call, 'methods')).flatMap((method) => textOf(method) ?? []);
  const methods = verbs.test(name) ? [name] : listed.length > 0 ? listed : ['GET'];
  const route = { framework: isFlask ? 'Flask' : 'FastAPI', path, handler, router: dotted(walk, router) };
  for (const method of methods) walk.facts.route({ ...route, method: method.toUpperCase() }, call);
}

export function decoratorRoute(walk: PythonWalker, decorator: Node, id: SymbolId): void {
  const name = lastName(decorator);
  const handler = walk.facts.expr('symbol', id);
  const receiver = field(field(decorator, 'function') ?? decorator, 'object')?.text ?? '';
  if (name === 'tool' && (/mcp|server/i.test(receiver) || walk.imports('mcp') || walk.imports('fastmcp'))) {
    const path =
      textOf(keyword(decorator, 'name') ?? argumentsOf(decorator)[0]) ?? walk.facts.symbolAt(id).name;
    walk.facts.route({ framework: 'MCP', method: 'TOOL', path, handler }, decorator);
  } else if (name === 'action') addAction(walk, decorator, id);
  else if (verbs.test(name) || name === 'route' || name === 'api_route')
    addWebRoute(walk, decorator, handler);
}

/** Unwraps the view in `login_required(view)` or `cache_page(60)(view)`. */
function undecorated(view: Node | undefined): Node | undefined {
  const [inner] =
    view?.type === 'call' && !/^(as_view|include)$/.test(lastName(view)) ? argumentsOf(view) : [];
  return inner && /^(identifier|attribute|call)$/.test(inner.type) ? undecorated(inner) : view;
}

/** Records a route that is added by a call. `values` holds the values of the call's arguments. */
export function callRoute(walk: PythonWalker, call: Node, values: Expr[]): void {
  const name = lastName(call);
  if (name === 'register') registerViewSet(walk, call);
  if (!/^(add_url_rule|add_api_route|path|re_path|url)$/.test(name)) return;
  const given = argumentsOf(call);
  const named = given.findIndex((argument) => field(argument, 'name')?.text === 'view_func');
  const position = named >= 0 ? named : name === 'add_url_rule' ? 2 : 1;
  const written = field(given[position], 'value') ?? given[position];
  const view = undecorated(written);
  const viewClass = lastName(view) === 'as_view' ? field(field(view, 'function'), 'object') : undefined;
  const handler = viewClass
    ? walk.target(viewClass).target
    : view === written
      ? (values[position] ?? unknown)
      : dotted(walk, view);
  const pattern = urlPattern(walk, call);
  if (name.startsWith('add_')) addWebRoute(walk, call, handler);
  else if (pattern && view && lastName(view) !== 'include')
    walk.facts.route({ framework: 'Django', method: 'ANY', ...pattern, handler }, call);
}
