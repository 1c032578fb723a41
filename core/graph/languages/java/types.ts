import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { lastValue, literal, plainName, type QualifiedName, type TypedWalker } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';

export function typeName(walk: TypedWalker, node: MaybeNode): QualifiedName {
  const parts = children(node);
  const last = parts.at(-1);
  if (node?.type === 'generic_type') return { ...typeName(walk, parts[0]), typeArguments: walk.values(last) };
  if (node?.type === 'scoped_type_identifier' && last)
    return plainName(walk.facts.member(typeName(walk, parts[0]).target, last.text), last);
  return node ? plainName(walk.facts.type(node.text), node) : plainName(unknown);
}

export function typeParameters(walk: TypedWalker, node: Node): Expr[] {
  return children(field(node, 'type_parameters')).map((parameter) =>
    walk.facts.typeParameter(
      childOfType(parameter, 'type_identifier')?.text ?? '',
      walk.union(walk.values(childOfType(parameter, 'type_bound'))),
    ),
  );
}

function namedType(walk: TypedWalker, node: Node): Expr {
  const named = typeName(walk, node);
  const instance = walk.instance('reference', named);
  const functional = /^(?:Bi)?(?:Consumer|Predicate|(Function))$/.exec(named.at?.text ?? '');
  if (!functional) return instance;
  const returns = functional[1] ? (named.typeArguments.at(-1) ?? unknown) : walk.external;
  return walk.union([instance, walk.facts.expr('function', returns, ...named.typeArguments)]);
}

export const typeRules: NodeRules<TypedWalker> = {
  ...forTypes('type_identifier scoped_type_identifier generic_type', namedType),
  ...forTypes('void_type integral_type floating_point_type boolean_type', literal),
  ...forTypes('annotated_type wildcard', lastValue),
  array_type: (walk, node) => walk.facts.expr('list', walk.field(node, 'element')),
  catch_type: (walk, node) => walk.union(walk.values(node)),
};
