import type { Node } from 'web-tree-sitter';
import type { Expr, SymbolId } from '../../facts';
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
  for (const { at, name, template } of verbs.length > 0
    ? verbs
    : attributes.filter(({ name }) => name === 'Route')) {
    const controller = node.parent?.parent;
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

/** The initializer of the nearest local of this name that is declared before it. */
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

/** `app.MapGet("/path", handler)`. A lambda has no symbol, so its route has no handler. */
export function addMinimalRoute({ facts }: TypedWalker, node: Node, name: Node, result: Expr): void {
  const method = /^Map(Get|Post|Put|Patch|Delete)$/.exec(name.text)?.[1]?.toUpperCase();
  const template = method && firstString(field(node, 'arguments'));
  if (!method || template === undefined) return;
  const path = joinRoute(groupPrefix(field(field(node, 'function'), 'expression')), template);
  facts.route({ framework, method, path, handler: facts.facts.expressions[result]?.at(-1) as Expr }, name);
}
