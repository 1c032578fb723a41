import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, unknown } from '../../facts';
import { childOfType, children, field, type MaybeNode } from '../walker';
import { attributesOf } from './imports';
import type { RustWalker } from './walker';

const verb = /^(?:get|post|put|patch|delete|head|options|any)$/;
const routeAttribute =
  /#\[(?:\w+::)?(get|post|put|patch|delete|head|options|route)\(\s*"([^"?]*)[^"]*"([^\]]*)/g;
const frameworks = {
  axum: /\baxum(?:_extra)?::/,
  'actix-web': /\bactix_web::/,
  Rocket: /\brocket::|\broutes!/,
};
const known = new WeakMap<RustWalker, string | undefined>();

function frameworkOf(walk: RustWalker): string | undefined {
  if (!known.has(walk))
    known.set(walk, Object.entries(frameworks).find(([, sign]) => sign.test(walk.facts.source))?.[0]);
  return known.get(walk);
}

/** Checks whether a web framework may call this function, and so extract its arguments from a request. */
export const isHandler = (walk: RustWalker, node: Node) =>
  attributesOf(node).search(routeAttribute) >= 0 ||
  (childOfType(node, 'function_modifiers')?.text.includes('async') === true &&
    /^(?:axum|actix-web)$/.test(frameworkOf(walk) ?? ''));

const prefixOf = (node: MaybeNode) =>
  node?.type === 'string_literal'
    ? node.text.slice(1, -1)
    : `\${${node?.text.replace(/^&/, '').replace(/\s+/g, ' ')}}`;

interface Link {
  name: string;
  args: Node[];
  at: Node;
}

/** Splits `start.a(…).b(…)` into its start and its calls. A start such as `web::scope(…)` is also the first call. */
function linksOf(node: Node): { start: Node; links: Link[] } {
  const inner = /^(?:reference|try|await|parenthesized)_expression$/.test(node.type)
    ? node.lastNamedChild
    : undefined;
  if (inner) return linksOf(inner);
  const written = field(node, 'function');
  const callee = written?.type === 'generic_function' ? written.firstNamedChild : written;
  if (!callee) return { start: node, links: [] };
  const [receiver, at] = [field(callee, 'value'), field(callee, 'field') ?? field(callee, 'name') ?? callee];
  const before = receiver ? linksOf(receiver) : { start: callee, links: [] };
  return {
    start: before.start,
    links: [...before.links, { name: at.text, args: children(field(node, 'arguments')), at }],
  };
}

/** Reads the routers that one function builds. The function itself stands for those that it does not nest in another. */
class RouterReader {
  readonly #locals = new Map<string, Expr>();

  constructor(
    readonly walk: RustWalker,
    readonly framework: string,
  ) {}

  /** Reads code whose routes and services belong to `router`. With `isPart`, its value is one of them. */
  read(node: Node, router: Expr, isPart = false): void {
    const { facts } = this.walk;
    const value =
      node.type === 'let_declaration' || node.type === 'assignment_expression'
        ? node.lastNamedChild
        : undefined;
    const name = (field(node, 'pattern') ?? field(node, 'left'))?.text ?? '';
    if (
      value &&
      /\b(?:route|nest|service|mount|merge|scope|routes)\b|\b(?:Router|App)::new/.test(value.text)
    ) {
      const own = this.#locals.get(linksOf(value).start.text === name ? name : '') ?? facts.router();
      this.read(value, own);
      this.#locals.set(name, own);
    } else if (node.type === 'macro_invocation' && field(node, 'macro')?.text.endsWith('routes')) {
      for (const path of childOfType(node, 'token_tree')?.text.match(/[\w:]+/g) ?? [])
        this.#mount(this.#named(path), '', router);
    } else if (/^(?:call_expression|identifier|scoped_identifier)$/.test(node.type) || isPart)
      this.#readChain(node, router, isPart);
    else if (node.type !== 'function_item') for (const child of children(node)) this.read(child, router);
  }

  #named(path: string): Expr {
    const names = path.replace(/::<.*>/s, '').split('::');
    if (!names.every((name) => /^\w+$/.test(name))) return unknown;
    return names.length > 1 ? this.walk.qualifier(names) : this.walk.facts.name(path);
  }

  #mount(router: Expr, prefix: string, on: Expr): Expr {
    if (router && router !== on) this.walk.facts.mount({ router, prefix, on });
    return router;
  }

  #readChain(node: Node, outer: Expr, isPart: boolean): void {
    const { facts } = this.walk;
    const { start, links } = linksOf(node);
    const [first] = links;
    const local = this.#locals.get(start.text);
    const isName = start.type.endsWith('identifier');
    let router = local ?? outer;
    if (local && node.parent?.type !== 'expression_statement') this.#mount(local, '', outer);
    else if (/(?:^|::)(?:scope|resource)$/.test(start.text))
      router = this.#mount(facts.router(), prefixOf(first?.args[0]), outer);
    else if (isName && !local && (isPart || links.some(({ name }) => /^(?:route|nest|merge)$/.test(name))))
      this.#mount(this.#named(start.text), '', outer);
    else if (!isName && start.type !== 'call_expression') this.read(start, outer);
    for (const link of links) this.#readLink(link, router);
  }

  #readLink({ name, args, at }: Link, router: Expr): void {
    const [first, second] = args;
    if (name === 'route' && first)
      this.#addRoutes(second ?? first, second ? prefixOf(first) : '', router, at);
    else if (name === 'to' && first) this.#addRoute('ANY', '', first, router, at);
    else if (/^(?:nest|nest_service|mount)$/.test(name) && second)
      this.read(second, this.#mount(this.walk.facts.router(), prefixOf(first), router), true);
    else
      for (const arg of args)
        this.read(arg, router, /^(?:service|merge|configure|append|extend)$/.test(name));
  }

  /** Reads axum's `get(list).post(add)`, or actix-web's `web::get().to(list)`. */
  #addRoutes(methods: Node, path: string, router: Expr, at: Node): void {
    let method = 'ANY';
    for (const {
      name,
      args: [handler],
    } of linksOf(methods).links) {
      if (verb.test(name)) method = name.toUpperCase();
      if (handler && (verb.test(name) || name === 'to')) this.#addRoute(method, path, handler, router, at);
    }
  }

  #addRoute(method: string, path: string, handler: Node, router: Expr, at: Node): void {
    const { framework, walk } = this;
    walk.facts.route(
      { framework, method, path, handler: this.#named(linksOf(handler).start.text), router },
      at,
    );
  }
}

/** Records the routes of axum, actix-web and Rocket that a function handles or builds. */
export function addRoutes(walk: RustWalker, node: Node, id: SymbolId): void {
  const { facts } = walk;
  const [framework, self, body] = [frameworkOf(walk), facts.expr('symbol', id), field(node, 'body')];
  for (const [, name = '', path = '', rest = ''] of attributesOf(node).matchAll(routeAttribute)) {
    const methods =
      name === 'route' ? (rest.match(/(?<=method\s*=\s*"?)[A-Z]+/g) ?? ['ANY']) : [name.toUpperCase()];
    for (const method of methods)
      facts.route({ framework: framework ?? 'Rocket', method, path, handler: self, router: self }, node);
  }
  if (framework && body && /\.(?:route|nest|service|mount|merge|configure)\(|\broutes!/.test(body.text))
    new RouterReader(walk, framework).read(body, self);
}
