import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { children, field, type MaybeNode } from '../walker';
import { type GoWalker, unquoted } from './walker';

const frameworks = {
  Gin: 'gin-gonic/gin',
  Echo: 'labstack/echo',
  chi: 'go-chi/chi',
  Fiber: 'gofiber/fiber',
  'gorilla/mux': 'gorilla/mux',
};
const verb = /^(?:get|post|put|patch|delete|head|options|any|all)$/i;
const makesRouter =
  /^(?:gin\.(?:New|Default)|echo\.New|fiber\.New|(?:chi|mux)\.New(?:Router|Mux)|http\.NewServeMux)$/;
const routerType =
  /^\*?(?:gin\.(?:Engine|RouterGroup|IRouter|IRoutes)|echo\.(?:Echo|Group)|chi\.(?:Router|Mux)|fiber\.(?:App|Router)|mux\.Router|http\.ServeMux)$/;

/** A call, with the values of its receiver and arguments. */
interface Call {
  node: Node;
  name: string;
  target: Expr;
  given: readonly Node[];
}

interface Route {
  framework: string;
  methods: string[];
  path: string;
  /** The position of the handler among the arguments. */
  position: number;
}

const frameworkOf = ({ facts }: GoWalker) =>
  Object.entries(frameworks).find(([, path]) =>
    facts.facts.imports.some(({ specifier }) => specifier.includes(path)),
  )?.[0];

/** A prefix that is computed at run time is shown as its source code. */
const prefixOf = (node: MaybeNode) => unquoted(node) ?? `\${${node?.text}}`;

const methodOf = (node: MaybeNode) =>
  (unquoted(node) ?? node?.text.replace('http.Method', '') ?? '').toUpperCase();

function receiverOf({ facts }: GoWalker, { target }: Call): Expr {
  const node = facts.facts.expressions[target];
  return node?.[0] === 'member' ? node[1] : unknown;
}

/** Returns a value that is also a new router, so that its routes can be followed. */
function asRouter(walk: GoWalker, value: Expr, router = walk.facts.router()): Expr {
  const both = walk.union([value, router]);
  walk.routers.add(both);
  return both;
}

/** Gives a parameter of a router's type an identity, on which each caller's argument is mounted. */
export const parameterValue = (walk: GoWalker, type: MaybeNode, value: Expr) =>
  routerType.test(type?.text ?? '') ? asRouter(walk, value) : value;

export function routeOf(walk: GoWalker, { node, name, given }: Call): Route | undefined {
  if (given.length < 2 || !/^[A-Z]/.test(name)) return undefined;
  const [first, last] = [unquoted(given[0]), given.length - 1];
  if (given.length === 2 && (name === 'Handle' || name === 'HandleFunc')) {
    // The pattern of net/http is `[METHOD ][host]/path`, and gorilla/mux adds `.Methods(…)`.
    const [, method = 'ANY', path] = /^(?:([A-Z]+)\s+)?(\S*\/\S*)$/.exec(first ?? '') ?? [];
    const listed =
      field(node.parent, 'field')?.text === 'Methods'
        ? children(field(node.parent?.parent, 'arguments'))
        : [];
    const methods = listed.length > 0 ? listed.map(methodOf) : [method];
    return path ? { framework: frameworkOf(walk) ?? 'net/http', methods, path, position: 1 } : undefined;
  }
  const hasMethod =
    given.length > 2 && /^(?:Handle|Add|Method|MethodFunc)$/.test(name) && verb.test(methodOf(given[0]));
  const path = hasMethod ? unquoted(given[1]) : verb.test(name) ? first : undefined;
  const framework = path === undefined ? undefined : frameworkOf(walk);
  // `Get` is a common name, so only in capitals may its path lack the slash.
  if (
    !framework ||
    path === undefined ||
    !(path.startsWith('/') || hasMethod || name === name.toUpperCase() || name === 'Any')
  )
    return undefined;
  if (/^(?:Gin|Echo)$/.test(framework) && /^(?!Any)[A-Z][a-z]/.test(name) && !hasMethod) return undefined;
  const methods = [hasMethod ? methodOf(given[0]) : name.toUpperCase().replace('ALL', 'ANY')];
  // Echo takes middleware after the handler, and the others before it.
  return {
    framework,
    methods,
    path: path.replace(/^(?=[^/])/, '/'),
    position: framework === 'Echo' ? 1 + Number(hasMethod) : last,
  };
}

/** Declares an inline handler as a symbol named after its route. */
export function declareHandler(walk: GoWalker, node: Node, { methods, path }: Route): Expr {
  const { facts } = walk;
  const spans = { whole: node, body: field(node, 'body') };
  const id = facts.symbol(
    { name: `${methods[0]} ${path}`, kind: 'function', entry: true },
    spans,
    facts.newScope(),
  );
  facts.within(facts.scope, id, () => walk.value(node));
  return facts.expr('symbol', id);
}

function handlerOf(walk: GoWalker, node: MaybeNode, value: Expr, isFunction: boolean): Expr {
  if (node?.type !== 'call_expression') return isFunction ? value : walk.facts.member(value, 'ServeHTTP');
  const callee = field(node, 'function');
  // If a call creates the handler, the called function is reported as the handler.
  const named = /^(?:http\.HandlerFunc|gin\.Wrap[FH]|echo\.WrapHandler)$/.test(callee?.text ?? '')
    ? field(node, 'arguments')?.firstNamedChild
    : callee;
  const [first = '', ...rest] = named?.text.split('.') ?? [];
  return rest.reduce((of, name) => walk.facts.member(of, name), walk.facts.name(first));
}

export function addRoute(
  walk: GoWalker,
  call: Call,
  { framework, methods, path, position }: Route,
  values: readonly Expr[],
): void {
  const isFunction = call.name !== 'Handle' || call.given.length > 2;
  const handler = handlerOf(walk, call.given[position], values[position] ?? unknown, isFunction);
  for (const method of methods)
    walk.facts.route({ framework, method, path, handler, router: receiverOf(walk, call) }, call.node);
}

/** Checks whether an expression is one of this file's routers, or a local that holds one. */
function isRouter(walk: GoWalker, value: Expr): boolean {
  const { facts, routers } = walk;
  const node = facts.facts.expressions[value];
  if (node?.[0] !== 'name') return routers.has(value);
  for (let id: number | undefined = node[2]; id !== undefined; id = facts.scopeAt(id).parent) {
    const binding = facts.scopeAt(id).bindings.find(({ name }) => name === node[1]);
    if (binding) return routers.has(binding.value);
  }
  return false;
}

/** Mounts a router on the variable or field that it is assigned to, or on the function that returns it. */
export function passRouter(walk: GoWalker, router: Expr, to: Expr, isResult: boolean): void {
  if (walk.routers.size > 0 && isRouter(walk, router))
    walk.facts.mount(isResult ? { router, prefix: '', on: to } : { router: to, prefix: '', on: router });
}

/** Records the groups and mounts that a call makes, and returns its result, which may be a router. */
export function withRouters(walk: GoWalker, call: Call, values: readonly Expr[], result: Expr): Expr {
  const { facts } = walk;
  const { node, name, given, target } = call;
  if (/^(?:New|Default)/.test(name) && makesRouter.test(field(node, 'function')?.text ?? ''))
    return asRouter(walk, result);
  const on = receiverOf(walk, call);
  // A file can make a group of a router that it got from elsewhere, without importing the framework.
  const isGroup = name === 'Group' && unquoted(given[0])?.startsWith('/');
  if (
    !isGroup &&
    !(/^(?:Group|Route|Mount|With|Use|PathPrefix|Subrouter)$/.test(name) && frameworkOf(walk))
  ) {
    for (const [position, value] of values.entries())
      if (walk.routers.size > 0) passRouter(walk, value, facts.expr('parameter', target, position), false);
    return result;
  }
  const hasPrefix =
    /^(?:Route|Mount|PathPrefix)$/.test(name) || (name === 'Group' && frameworkOf(walk) !== 'chi');
  const prefix = hasPrefix ? prefixOf(given[0]).replace(/^(?=\w)/, '/') : '';
  const router = facts.router();
  facts.mount({ router, prefix, on });
  const last = values.at(-1) ?? unknown;
  if (name === 'Mount') {
    const made = facts.facts.expressions[last];
    facts.mount({ router: made?.[0] === 'call' ? made[1] : last, prefix: '', on: router });
  } else if (name === 'Route' || (name === 'Group' && !hasPrefix))
    facts.mount({ router: facts.expr('parameter', last, 0), prefix: '', on: router });
  return asRouter(walk, result, router);
}
