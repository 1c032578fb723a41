import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { addRoute, declareHandler, routeOf, withRouters } from './routes';
import type { GoWalker } from './walker';

/**
 * Counts the arguments, or returns `null` if that is impossible. A single call argument may return several
 * values.
 */
function countOf(given: readonly Node[]): number | null {
  const isSpread =
    given.at(-1)?.type === 'variadic_argument' ||
    (given.length === 1 && given[0]?.type === 'call_expression');
  return isSpread ? null : given.length;
}

/**
 * Walks `name[x](…)`. The syntax does not distinguish `Generic[T](x)` from `handlers[i](x)` or from a
 * conversion to a generic type.
 */
function indexedCall(
  walk: GoWalker,
  name: MaybeNode,
  indexes: readonly Node[],
  given: readonly Node[],
): Expr {
  const { facts } = walk;
  const { target: written, at } = walk.target(name);
  const target = name?.type === 'type_identifier' ? facts.name(name.text) : written;
  walk.recordUse('call', target, at, countOf(given));
  if (at) Object.assign(facts.facts.uses.at(-1) ?? {}, { onlyIfFunction: true });
  const typeArguments = indexes.map((index) => facts.expr('instance', walk.value(index)));
  const callees = [facts.expr('generic', target, ...typeArguments), facts.expr('element', target)];
  return facts.expr('call', walk.union(callees), ...given.map((argument) => walk.value(argument)));
}

function conversion(walk: GoWalker, node: Node): Expr | undefined {
  const [type, ...given] = children(node);
  if (type?.type !== 'generic_type') return walk.values(node)[0];
  return indexedCall(walk, field(type, 'type'), children(field(type, 'type_arguments')), given);
}

function call(walk: GoWalker, node: Node): Expr {
  const callee = field(node, 'function');
  const given = children(field(node, 'arguments'));
  if (callee?.type === 'index_expression')
    return indexedCall(walk, field(callee, 'operand'), children(callee).slice(1), given);
  const { target, at } = walk.target(callee);
  walk.recordUse('call', target, at, countOf(given));
  const written = { node, name: at?.text ?? '', target, given };
  const route = routeOf(walk, written);
  const values = given.map((argument, position) =>
    position === route?.position && argument.type === 'func_literal'
      ? declareHandler(walk, argument, route)
      : walk.value(argument),
  );
  if (
    /^(new|make|append|sync\.OnceValues?|(slices|maps)\.(Clone|Delete|Insert|Concat|Compact|Values|Collect|Sorted|Backward|All))$/.test(
      callee?.text ?? '',
    )
  )
    return values[0] ?? unknown;
  if (route) addRoute(walk, written, route, values);
  const typeArguments = walk.values(field(node, 'type_arguments'));
  const generic = typeArguments.length > 0 ? walk.facts.expr('generic', target, ...typeArguments) : target;
  return withRouters(walk, written, values, walk.facts.expr('call', generic, ...values));
}

/** Walks the body of a composite literal. In a struct literal, the keys are references to fields. */
function fill(walk: GoWalker, body: MaybeNode, value: Expr, isMap = false): void {
  for (const item of children(body)) {
    const key = field(item, 'key')?.firstNamedChild;
    if (key?.type === 'identifier' && !isMap)
      walk.recordUse('reference', walk.facts.member(value, key.text), key);
    else walk.value(key);
    const element = (field(item, 'value') ?? item).firstNamedChild;
    if (element?.type === 'literal_value') fill(walk, element, walk.facts.expr('element', value));
    else walk.value(element);
  }
}

function compositeLiteral(walk: GoWalker, node: Node): Expr {
  const type = field(node, 'type');
  const { target, at, typeArguments = [] } = walk.target(type);
  const value = at
    ? walk.facts.expr('instance', walk.recordUse('call', target, at), ...typeArguments)
    : target;
  fill(walk, field(node, 'body'), value, type?.type === 'map_type');
  return value;
}

export const expressionRules: NodeRules<GoWalker> = {
  call_expression: call,
  type_conversion_expression: conversion,
  composite_literal: compositeLiteral,
  ...forTypes('identifier selector_expression', (walk: GoWalker, node: Node) => {
    const { target, at } = walk.target(node);
    return walk.recordUse('reference', target, at);
  }),
  ...forTypes(
    'parenthesized_expression slice_expression',
    (walk: GoWalker, node: Node) => walk.values(node)[0],
  ),
  ...forTypes('interpreted_string_literal raw_string_literal int_literal', (walk: GoWalker) => walk.external),
  type_assertion_expression: (walk, node) => walk.values(node)[1],
  index_expression: (walk, node) => walk.facts.expr('element', walk.values(node)[0] ?? unknown),
  unary_expression(walk, node) {
    const operand = walk.field(node, 'operand');
    return node.firstChild?.type === '<-' ? walk.facts.expr('element', operand) : operand;
  },
};
