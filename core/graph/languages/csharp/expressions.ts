import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import {
  block,
  ignore,
  lastValue,
  literal,
  plainName,
  type QualifiedName,
  type TypedWalker,
} from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { bindParameter, initializerOf } from './declarations';
import { addMinimalRoute, asHandler } from './routes';
import { simpleName, typeName, typeOf } from './types';

function nameOf(walk: TypedWalker, node: MaybeNode): QualifiedName {
  const { facts } = walk;
  if (node?.type === 'identifier' || node?.type === 'generic_name')
    return simpleName(walk, node, (name) => facts.name(name));
  const access =
    node?.type === 'member_access_expression' ? node : childOfType(node, 'member_binding_expression');
  if (!access) return plainName(walk.value(node));
  const of = walk.value(field(node, 'expression') ?? field(node, 'condition'));
  return simpleName(walk, field(access, 'name'), (name) => facts.member(of, name));
}

function reference(walk: TypedWalker, node: Node): Expr {
  if (node.type.startsWith('conditional') && !childOfType(node, 'member_binding_expression'))
    return element(walk, node);
  const { target, at } = nameOf(walk, node);
  return walk.recordUse('reference', target, at);
}

const element = (walk: TypedWalker, node: Node) =>
  walk.facts.expr('element', walk.values(node)[0] ?? unknown);

function bindNames(walk: TypedWalker, pattern: MaybeNode, value: Expr): void {
  if (pattern?.type === 'identifier') walk.facts.bind(pattern.text, value);
  for (const [position, item] of children(pattern).entries())
    bindNames(walk, item, walk.facts.expr('item', value, position));
}

/** Walks an object initializer, whose left-hand names are members of the new object. */
function initialize(walk: TypedWalker, node: Node, object: Expr): Expr {
  for (const entry of children(childOfType(node, 'initializer_expression'))) {
    const name = entry.type === 'assignment_expression' ? field(entry, 'left') : undefined;
    const target = name
      ? walk.recordUse('reference', walk.facts.member(object, name.text), name)
      : walk.facts.expr('element', object);
    walk.expecting(target, name ? field(entry, 'right') : entry);
  }
  return object;
}

function lambda(walk: TypedWalker, node: Node): Expr {
  const list = field(node, 'parameters');
  const parameters = list?.type === 'implicit_parameter' ? [list] : children(list);
  const bind = (parameter: Node, passed: Expr) => bindParameter(walk, parameter, passed);
  return asHandler(walk, node, () => walk.lambda(parameters, bind, node.lastNamedChild));
}

export const expressionRules: NodeRules<TypedWalker> = {
  ...forTypes(
    'block for_statement using_statement catch_clause switch_section switch_expression_arm query_expression',
    block,
  ),
  ...forTypes(
    'string_literal verbatim_string_literal interpolated_string_expression integer_literal real_literal boolean_literal null_literal predefined_type',
    literal,
  ),
  ...forTypes('parenthesized_expression postfix_unary_expression arrow_expression_clause', lastValue),
  ...forTypes('attribute_list goto_statement preproc_region preproc_pragma', ignore),
  ...forTypes('identifier generic_name member_access_expression conditional_access_expression', reference),
  ...forTypes('lambda_expression anonymous_method_expression', lambda),
  ...forTypes(
    'declaration_pattern declaration_expression catch_declaration',
    (walk: TypedWalker, node: Node) => {
      bindNames(walk, field(node, 'name'), typeOf(walk, field(node, 'type')));
    },
  ),
  ...forTypes('qualified_name nullable_type array_type', typeOf),
  this: (walk) => walk.self,
  base: (walk) => walk.facts.expr('super', walk.facts.scope),
  argument: (walk, node) => walk.value(node.lastChild),
  subpattern: (walk, node) => walk.value(node.lastNamedChild),
  element_access_expression: element,
  invocation_expression(walk, node) {
    const { target, at, typeArguments } = nameOf(walk, field(node, 'function'));
    const result = walk.call(target, at, field(node, 'arguments'), typeArguments);
    if (at) addMinimalRoute(walk, node, at, target, result);
    return result;
  },
  object_creation_expression: (walk, node) =>
    initialize(walk, node, walk.construct(typeName(walk, field(node, 'type')), field(node, 'arguments'))),
  implicit_object_creation_expression(walk, node) {
    const type = walk.facts.expr('instance', walk.expected);
    walk.call(type, node.firstChild, childOfType(node, 'argument_list'));
    return initialize(walk, node, type);
  },
  anonymous_object_creation_expression(walk, node) {
    for (const child of children(node)) if (child.nextSibling?.type !== '=') walk.value(child);
  },
  constructor_initializer(walk, node) {
    walk.call(walk.value(node.child(1)), node.child(1), node.lastNamedChild);
  },
  assignment_expression: (walk, node) => walk.expecting(walk.field(node, 'left'), field(node, 'right')),
  variable_declaration(walk, node) {
    const type = field(node, 'type');
    const declared = typeOf(walk, type);
    for (const declarator of children(node).filter((child) => child.type === 'variable_declarator')) {
      const value = walk.expecting(declared, initializerOf(declarator));
      bindNames(walk, declarator.firstNamedChild, type?.type === 'implicit_type' ? value : declared);
    }
  },
  foreach_statement(walk, node) {
    const item = walk.facts.expr('element', walk.field(node, 'right'));
    walk.scoped(() => {
      bindNames(walk, field(node, 'left'), typeOf(walk, field(node, 'type')) || item);
      walk.field(node, 'body');
    });
  },
  from_clause(walk, node) {
    bindNames(walk, field(node, 'name'), walk.facts.expr('element', walk.value(node.lastNamedChild)));
  },
  ...forTypes('cast_expression as_expression', (walk: TypedWalker, node: Node) => {
    walk.value(field(node, 'value') ?? field(node, 'left'));
    return typeOf(walk, field(node, 'type') ?? field(node, 'right'));
  }),
  binary_expression(walk, node) {
    const sides = [walk.field(node, 'left'), walk.field(node, 'right')];
    return field(node, 'operator')?.type === '??' ? walk.union(sides) : unknown;
  },
  conditional_expression: (walk, node) => walk.union(walk.values(node).slice(1)),
  tuple_expression: (walk, node) => walk.facts.expr('tuple', ...walk.values(node)),
  await_expression: (walk, node) => walk.facts.expr('await', walk.value(node.lastNamedChild)),
};
