import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { ignore, lastValue, plainName, type QualifiedName } from '../typed-walker';
import { childOfType, children, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { type KotlinWalker, nameOf, receiverKey } from './walker';

export const isType = ({ type }: Node) => type.endsWith('_type');

export const typeIn = (node: MaybeNode) => children(node).findLast(isType);

export function typeName(walk: KotlinWalker, node: MaybeNode): QualifiedName {
  let name = plainName(unknown);
  for (const part of children(node)) {
    if (part.type === 'type_arguments') name.typeArguments = walk.values(part);
    else if (part.type !== 'identifier') walk.value(part);
    else if (name.at) name = plainName(walk.facts.member(name.target, nameOf(part)), part);
    else name = plainName(walk.facts.type(nameOf(part)), part);
  }
  return name;
}

export function typeParameters(walk: KotlinWalker, node: Node): Expr[] {
  const constraints = children(childOfType(node, 'type_constraints'));
  return children(childOfType(node, 'type_parameters')).map((parameter) => {
    const name = nameOf(childOfType(parameter, 'identifier'));
    const bounds = [parameter, ...constraints.filter((other) => nameOf(other.firstNamedChild) === name)];
    const types = bounds.flatMap((bound) => typeIn(bound) ?? []);
    return walk.facts.typeParameter(name, walk.union(types.map((type) => walk.value(type))));
  });
}

/** Returns the type that a function, a property or a function type is declared on, as in `String.shout`. */
export function receiverTypeOf(node: Node): Node | undefined {
  const first = children(node).find((part) => !/modifiers$|^type_parameters$/.test(part.type));
  return first && isType(first) ? first : undefined;
}

function functionType(walk: KotlinWalker, node: Node): Expr {
  const { facts } = walk;
  const parameters = children(childOfType(node, 'function_type_parameters')).map((parameter) =>
    walk.value(parameter.type === 'parameter' ? typeIn(parameter) : parameter),
  );
  const signature = facts.expr('function', walk.value(typeIn(node)), ...parameters);
  const receiver = receiverTypeOf(node);
  if (!receiver) return signature;
  const holder = facts.newScope();
  facts.bind(receiverKey, walk.value(receiver), holder);
  return walk.union([signature, facts.expr('record', holder)]);
}

export const typeRules: NodeRules<KotlinWalker> = {
  user_type: (walk, node) => walk.instance('reference', typeName(walk, node)),
  ...forTypes('nullable_type parenthesized_type type_projection', lastValue),
  non_nullable_type: (walk, node) => walk.union(walk.values(node)),
  function_type: functionType,
  use_site_target: ignore,
};
