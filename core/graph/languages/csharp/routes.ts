import type { Node } from 'web-tree-sitter';
import { type Expr, type SymbolId, unknown } from '../../facts';
import { joinRoute, type TypedWalker } from '../typed-walker';
import { childOfType, children, field, type MaybeNode } from '../walker';

const framework = 'ASP.NET';

const firstString = (list: MaybeNode) => /^@?"(.*)"$/.exec(children(list)[0]?.text ?? '')?.[1];

export function attributesOf(node: MaybeNode) {
  return children(node)
    .filter(({ type }) => type === 'attribute_list')
    .flatMap(children)
    .map((at) => ({
      at,
      name: field(at, 'name')?.text.replace(/^.*\.|Attribute$/g, '') ?? '',
      template: firstString(childOfType(at, 'attribute_argument_list')),
    }));
}

const templatesOf = (node: MaybeNode) =>
  attributesOf(node).flatMap(({ name, template }) => (/^Route(Prefix)?$/.test(name) ? (template ?? []) : []));

export function addAttributeRoutes({ facts }: TypedWalker, node: Node, id: SymbolId): void {
  const attributes = attributesOf(node);
  const verbs = attributes.filter(({ name }) => /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/.test(name));
  const orBare = (templates: string[]) => (templates.length > 0 ? templates : ['']);
  const controller = node.parent?.parent;
  const routes = attributes.filter(({ name }) => name === 'Route');
  // Under a controller's `[action]`, a public method needs no attribute.
  const isAction =
    templatesOf(controller).some((template) => template.includes('[action]')) &&
    /\bpublic (?!static|override)/.test(facts.symbolAt(id).signature) &&
    !attributes.some(({ name }) => name === 'NonAction');
  const implied =
    isAction && node.type === 'method_declaration' ? [{ at: node, name: 'Route', template: undefined }] : [];
  for (const { at, name, template } of [verbs, routes, implied].find(({ length }) => length > 0) ?? []) {
    const method = name === 'Route' ? 'ANY' : name.replace('Http', '').toUpperCase();
    const templates = (template === undefined ? orBare(templatesOf(node)) : [template]).flatMap((rest) =>
      /^~?\//.test(rest)
        ? joinRoute(rest.replace('~', ''))
        : orBare(templatesOf(controller)).map((prefix) => joinRoute(prefix, rest)),
    );
    for (const written of templates) {
      const path = written
        .replace('[controller]', field(controller, 'name')?.text.replace(/Controller$/, '') ?? '')
        .replace('[action]', facts.symbolAt(id).name.replace(/Async$/, ''));
      facts.route({ framework, method, path, handler: facts.expr('symbol', id) }, at);
    }
  }
}

/** Returns the initializer of the nearest earlier local with this name. */
function initializerOf(name: Node): MaybeNode {
  for (let at: MaybeNode = name; at; at = at.previousNamedSibling ?? at.parent) {
    const statement = at.type === 'global_statement' ? at.firstNamedChild : at;
    const declarator = childOfType(childOfType(statement, 'variable_declaration'), 'variable_declarator');
    if (declarator && declarator.endIndex < name.startIndex && field(declarator, 'name')?.text === name.text)
      return declarator.lastNamedChild;
  }
  return undefined;
}

function groupPrefix(node: MaybeNode): string {
  if (node?.type === 'identifier') return groupPrefix(initializerOf(node));
  const callee = field(node, 'function');
  if (!callee) return '';
  const own = field(callee, 'name')?.text === 'MapGroup' ? firstString(field(node, 'arguments')) : '';
  return joinRoute(groupPrefix(field(callee, 'expression')), own ?? '');
}

function minimalRouteOf(call: MaybeNode) {
  const callee = field(call, 'function');
  const method = /^Map(Get|Post|Put|Patch|Delete)$/
    .exec(field(callee, 'name')?.text ?? '')?.[1]
    ?.toUpperCase();
  const template = method && firstString(field(call, 'arguments'));
  if (!method || template === undefined) return undefined;
  return { method, path: joinRoute(groupPrefix(field(callee, 'expression')), template) };
}

/** Returns the enclosing method, which stands for the route group that it is passed. */
const routerAround = ({ facts }: TypedWalker) =>
  facts.current === undefined ? unknown : facts.expr('symbol', facts.current);

/**
 * Records `app.MapGet("/path", handler)` as a route, and `group.MapTodos()` or `MapTodos(group)` as a mount
 * under the group.
 */
export function addMinimalRoute(walk: TypedWalker, node: Node, name: Node, target: Expr, result: Expr): void {
  const { facts } = walk;
  const route = minimalRouteOf(node);
  if (route) {
    const handler = facts.facts.expressions[result]?.at(-1) as Expr;
    facts.route({ framework, ...route, handler, router: routerAround(walk) }, name);
  } else if (/^(?!MapGroup$)(Map|Register\w*(Endpoint|Route|Api)|Add\w*(Endpoint|Route))/.test(name.text)) {
    const groups = [
      field(field(node, 'function'), 'expression'),
      children(field(node, 'arguments'))[0]?.lastNamedChild,
    ];
    const prefix = groups.map(groupPrefix).find((path) => path.length > 1) ?? '';
    facts.mount({ router: target, prefix, on: routerAround(walk) });
  }
}

/** Walks a lambda. If it handles a route, it is declared as a symbol named after the route. */
export function asHandler(walk: TypedWalker, node: Node, walkLambda: () => Expr): Expr {
  const route = node.parent?.type === 'argument' && minimalRouteOf(node.parent.parent?.parent);
  if (!route) return walkLambda();
  const traits = { name: `${route.method} ${route.path}`, kind: 'function', entry: true } as const;
  const id = walk.scoped(() => walk.declare(traits, { whole: node, body: node.lastNamedChild }));
  walk.defineValue(id, walkLambda);
  return walk.facts.expr('symbol', id);
}
