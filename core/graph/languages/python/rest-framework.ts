import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, type SymbolId } from '../../facts';
import { children, field, type MaybeNode } from '../walker';
import { dotted } from './mounts';
import { argumentsOf, keyword, lastName, type PythonWalker, textOf } from './walker';

const framework = 'Django REST framework';

/** The routes that a router makes for a view set, each with the mixin that supplies its action. */
const actions = [
  ['GET', '', 'list', 'List'],
  ['POST', '', 'create', 'Create'],
  ['GET', '/{pk}', 'retrieve', 'Retrieve'],
  ['PUT', '/{pk}', 'update', 'Update'],
  ['PATCH', '/{pk}', 'partial_update', 'Update'],
  ['DELETE', '/{pk}', 'destroy', 'Destroy'],
] as const;

/** Records the routes of `router.register('users', UserViewSet)`. */
export function registerViewSet(walk: PythonWalker, call: Node): void {
  const { facts } = walk;
  const [first, second] = argumentsOf(call);
  const [prefix, receiver] = [
    textOf(keyword(call, 'prefix') ?? first),
    field(field(call, 'function'), 'object'),
  ];
  if (prefix === undefined || !(/router/i.test(receiver?.text ?? '') || walk.imports('rest_framework')))
    return;
  const [viewSet, router] = [dotted(walk, keyword(call, 'viewset') ?? second), dotted(walk, receiver)];
  const start = prefix ? `/${prefix}` : '';
  const end = /trailing_slash\s*=\s*False/.test(facts.source) ? '' : '/';
  facts.mount({ router: viewSet, prefix: start, on: router });
  for (const [method, detail, action, mixin] of actions) {
    const suppliedBy = [
      'ModelViewSet',
      `${mixin}ModelMixin`,
      ...(method === 'GET' ? ['ReadOnlyModelViewSet'] : []),
    ];
    const handler = facts.member(viewSet, action);
    facts.route({ framework, method, path: start + detail + end || '/', handler, router, suppliedBy }, call);
  }
}

/** Records the route of a view set's method that has `@action(…)`. */
export function addAction({ facts }: PythonWalker, decorator: Node, id: SymbolId): void {
  const { name, parent } = facts.symbolAt(id);
  const detail = keyword(decorator, 'detail');
  if (parent === undefined || !detail) return;
  const path = `${detail.type === 'true' ? '/{pk}' : ''}/${textOf(keyword(decorator, 'url_path')) ?? name}/`;
  const listed = children(keyword(decorator, 'methods')).map((method) =>
    (textOf(method) ?? lastName(method)).toUpperCase(),
  );
  const [handler, router] = [facts.expr('symbol', id), facts.expr('symbol', parent)];
  for (const method of listed.length > 0 ? listed : ['GET'])
    facts.route({ framework, method, path, handler, router }, decorator);
}

/** Mounts the routers in `urlpatterns = router.urls`, or in a sum or a list with `*router.urls`, on their file. */
export function mountRouterUrls(walk: PythonWalker, node: MaybeNode): void {
  const on: Expr = walk.facts.expr('record', fileScope);
  if (node?.type === 'attribute' && lastName(node) === 'urls')
    walk.facts.mount({ router: dotted(walk, field(node, 'object')), prefix: '', on });
  else if (node?.type !== 'call') for (const part of children(node)) mountRouterUrls(walk, part);
}
