import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { lastValue, literal, plainName, type QualifiedName } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import type { JavaWalker } from './walker';

export function typeName(walk: JavaWalker, node: MaybeNode): QualifiedName {
  const parts = children(node);
  const last = parts.at(-1);
  if (node?.type === 'annotated_type') return typeName(walk, last);
  if (node?.type === 'generic_type') return { ...typeName(walk, parts[0]), typeArguments: walk.values(last) };
  if (node?.type === 'scoped_type_identifier' && last)
    return plainName(walk.facts.member(typeName(walk, parts[0]).target, last.text), last);
  return node ? plainName(walk.facts.type(node.text), node) : plainName(unknown);
}

export function typeParameters(walk: JavaWalker, node: Node): Expr[] {
  return children(field(node, 'type_parameters')).map((parameter) =>
    walk.facts.typeParameter(
      childOfType(parameter, 'type_identifier')?.text ?? '',
      walk.union(walk.values(childOfType(parameter, 'type_bound'))),
    ),
  );
}

export const typeRules: NodeRules<JavaWalker> = {
  ...forTypes('type_identifier scoped_type_identifier generic_type', (walk: JavaWalker, node: Node) =>
    walk.instance('reference', typeName(walk, node)),
  ),
  ...forTypes('integral_type floating_point_type boolean_type', (walk: JavaWalker, node: Node) =>
    walk.builtIn(`$${node.text}`),
  ),
  void_type: literal,
  ...forTypes('annotated_type wildcard', lastValue),
  array_type: (walk, node) =>
    walk.withDimensions(walk.field(node, 'element'), field(node, 'dimensions')?.text),
  catch_type: (walk, node) => walk.union(walk.values(node)),
};
