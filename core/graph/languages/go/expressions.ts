import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { type GoWalker, unquoted } from './walker';

/** Reads the route of a `Handle` or `HandleFunc` call, whose pattern is `[METHOD ][host]/path`. */
function routeOf(name: string | undefined, given: Node[]) {
  if (given.length !== 2 || (name !== 'Handle' && name !== 'HandleFunc')) return undefined;
  const [, method = 'ANY', path] = /^(?:([A-Z]+)\s+)?(\S*\/\S*)$/.exec(unquoted(given[0]) ?? '') ?? [];
  return path ? { framework: 'net/http', method, path } : undefined;
}

/** Declares an inline handler as a symbol named after its route. */
function declareHandler(walk: GoWalker, node: Node, name: string): Expr {
  const { facts } = walk;
  const spans = { whole: node, body: field(node, 'body') };
  const id = facts.symbol({ name, kind: 'function', entry: true }, spans, facts.newScope());
  facts.within(facts.scope, id, () => walk.value(node));
  return facts.expr('symbol', id);
}

function handlerOf(walk: GoWalker, node: MaybeNode, value: Expr, isFunction: boolean): Expr {
  if (node?.type !== 'call_expression') return isFunction ? value : walk.facts.member(value, 'ServeHTTP');
  const callee = field(node, 'function');
  // If a call creates the handler, the called function is reported as the handler.
  const named = callee?.text === 'http.HandlerFunc' ? field(node, 'arguments')?.firstNamedChild : callee;
  const [first = '', ...rest] = named?.text.split('.') ?? [];
  return rest.reduce((of, name) => walk.facts.member(of, name), walk.facts.name(first));
}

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
  if (at) Object.assign(facts.facts.uses.at(-1) ?? {}, { indexed: true });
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
  const route = routeOf(at?.text, given);
  const values = given.map((argument) =>
    route && argument.type === 'func_literal'
      ? declareHandler(walk, argument, `${route.method} ${route.path}`)
      : walk.value(argument),
  );
  if (/^(new|make|append)$/.test(callee?.text ?? '')) return values[0] ?? unknown;
  if (route) {
    const handler = handlerOf(walk, given[1], values[1] ?? unknown, at?.text === 'HandleFunc');
    walk.facts.route({ ...route, handler }, node);
  }
  const typeArguments = walk.values(field(node, 'type_arguments'));
  const generic = typeArguments.length > 0 ? walk.facts.expr('generic', target, ...typeArguments) : target;
  return walk.facts.expr('call', generic, ...values);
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
  const { target, at } = walk.target(type);
  const value = at ? walk.facts.expr('instance', walk.recordUse('call', target, at)) : target;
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
