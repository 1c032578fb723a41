import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import type { InferringWalker } from '../inferring-walker';
import { lastValue, plainName, type QualifiedName } from '../typed-walker';
import { childOfType, children, forTypes, type MaybeNode, type NodeRules } from '../walker';

/** Returns a name without the backticks that let it be a keyword. */
export const nameOf = (node: MaybeNode) => node?.text.replaceAll('`', '') ?? '';

export const isType = ({ type }: Node) => type.endsWith('_type') || type === 'metatype';

/** Returns the type among a node's children. The grammar gives it the same field as the node's name. */
export const typeIn = (node: MaybeNode) => children(node).findLast(isType);

export function typeName(walk: InferringWalker, node: MaybeNode): QualifiedName {
  let name = plainName(unknown);
  for (const part of children(node)) {
    const text = nameOf(part);
    if (part.type === 'type_arguments') name.typeArguments = walk.values(part);
    else if (!name.at) name = plainName(text === 'Self' ? walk.self : walk.facts.type(text), part);
    else if (text !== 'Type' && text !== 'Protocol')
      name = plainName(walk.facts.member(name.target, text), part);
  }
  return name;
}

export function typeParameters(walk: InferringWalker, node: Node): Expr[] {
  const constraints = children(childOfType(node, 'type_constraints')).flatMap(children);
  const parameters = children(childOfType(node, 'type_parameters')).filter(
    ({ type }) => type === 'type_parameter',
  );
  return parameters.map((parameter) => {
    const name = nameOf(parameter.firstNamedChild);
    const bounds = [parameter, ...constraints.filter((other) => other.firstNamedChild?.text === name)];
    const types = bounds.flatMap((bound) => typeIn(bound) ?? []);
    return walk.facts.typeParameter(name, walk.union(types.map((type) => walk.value(type))));
  });
}

const itemsOf = (walk: InferringWalker, tuple: Node) =>
  children(tuple).map((item) => walk.value(typeIn(item)));

export const typeRules: NodeRules<InferringWalker> = {
  user_type(walk, node) {
    if (node.text === 'Self') return walk.self;
    const name = typeName(walk, node);
    const type = walk.instance('reference', name);
    return name.at?.text === 'Optional' ? name.typeArguments[0] : type;
  },
  ...forTypes('type_annotation optional_type opaque_type existential_type metatype', lastValue),
  protocol_composition_type: (walk, node) => walk.union(walk.values(node)),
  array_type: (walk, node) => walk.facts.expr('list', walk.value(typeIn(node))),
  dictionary_type: (walk, node) => walk.builtIn('Dictionary', ...walk.values(node)),
  tuple_type(walk, node) {
    const items = itemsOf(walk, node);
    return items.length === 1 ? items[0] : walk.facts.expr('tuple', ...items);
  },
  function_type(walk, node) {
    const list = node.firstNamedChild;
    const parameters = list?.type === 'tuple_type' ? itemsOf(walk, list) : [walk.value(list)];
    return walk.facts.expr('function', walk.value(typeIn(node)), ...parameters);
  },
};
