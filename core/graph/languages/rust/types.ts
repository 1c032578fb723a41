import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { ignore, lastValue, literal } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import type { RustWalker } from './walker';

export const boundsIn = (bounds: MaybeNode) => children(bounds).filter(({ type }) => type !== 'lifetime');

export function typeParameters(walk: RustWalker, node: Node): Expr[] {
  const predicates = children(childOfType(node, 'where_clause'));
  const all = children(field(node, 'type_parameters'));
  for (const constant of all.filter(({ type }) => type === 'const_parameter'))
    walk.facts.typeParameter(field(constant, 'name')?.text ?? '');
  return all
    .filter(({ type }) => type === 'type_parameter')
    .map((parameter) => {
      const name = field(parameter, 'name')?.text ?? '';
      const limits = [
        parameter,
        ...predicates.filter((predicate) => field(predicate, 'left')?.text === name),
      ];
      const bounds = limits.flatMap((limit) => boundsIn(field(limit, 'bounds')));
      return walk.facts.typeParameter(name, walk.union(bounds.map((bound) => walk.value(bound))));
    });
}

export const typeRules: NodeRules<RustWalker> = {
  ...forTypes('type_identifier scoped_type_identifier generic_type', (walk: RustWalker, node: Node) =>
    node.text === 'Self'
      ? walk.self
      : node.text === '_'
        ? unknown
        : walk.instance('reference', walk.named(node)),
  ),
  ...forTypes(
    'reference_type pointer_type dynamic_type abstract_type bracketed_type higher_ranked_trait_bound',
    lastValue,
  ),
  ...forTypes('primitive_type unit_type', literal),
  ...forTypes('lifetime label inner_attribute_item', ignore),
  qualified_type: (walk, node) => walk.values(node)[0],
  type_binding: (walk, node) => walk.field(node, 'type'),
  bounded_type: (walk, node) => walk.union(boundsIn(node).map((bound) => walk.value(bound))),
  array_type: (walk, node) => walk.facts.expr('list', walk.field(node, 'element')),
  ...forTypes('tuple_type tuple_expression', (walk: RustWalker, node: Node) =>
    walk.facts.expr('tuple', ...walk.values(node)),
  ),
  function_type: (walk, node) =>
    walk.facts.expr('function', walk.field(node, 'return_type'), ...walk.values(field(node, 'parameters'))),
};
