import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { typeOf } from './types';
import { isName, type PhpWalker } from './walker';

function countArguments(walk: PhpWalker, call: Node): number | null {
  const given = children(childOfType(call, 'arguments'));
  for (const argument of given) walk.value(argument.lastNamedChild);
  return given.some(({ text }) => text.startsWith('...')) ? null : given.length;
}

function called(walk: PhpWalker, call: Node, target: Expr, at: MaybeNode): Expr {
  // `name(...)` creates a closure instead of calling.
  if (field(call, 'arguments')?.text === '(...)') return walk.recordUse('reference', target, at);
  return walk.facts.expr('call', walk.recordUse('call', target, at, countArguments(walk, call)));
}

function receiverOf(walk: PhpWalker, node: Node): Expr {
  const object = field(node, 'object');
  return object ? walk.value(object) : walk.useClass('reference', node.firstNamedChild);
}

function methodCall(walk: PhpWalker, node: Node): Expr {
  const [receiver, name] = [receiverOf(walk, node), field(node, 'name')];
  if (name?.type === 'name') return called(walk, node, walk.facts.member(receiver, name.text), name);
  walk.value(name);
  return called(walk, node, unknown, undefined);
}

function functionCall(walk: PhpWalker, node: Node): Expr {
  const callee = field(node, 'function');
  if (!callee || !isName(callee)) return called(walk, node, walk.value(callee), undefined);
  return called(walk, node, walk.functionNamed(callee.text), callee.lastNamedChild ?? callee);
}

function property(walk: PhpWalker, node: Node): Expr {
  const [receiver, name] = [receiverOf(walk, node), node.lastNamedChild];
  const isOnObject = node.type.includes('member');
  if (!name || (isOnObject && name.type !== 'name')) return unknown;
  if (name.text === 'class' && !isOnObject) return receiver;
  return walk.recordUse(
    'reference',
    walk.facts.member(receiver, isOnObject ? `$${name.text}` : name.text),
    name,
  );
}

/** Gives a property with no declared type the type of the value assigned to it. */
function inferProperty(walk: PhpWalker, target: Node, value: Expr): void {
  if (field(target, 'object')?.text !== '$this') return;
  const name = `$${field(target, 'name')?.text}`;
  const symbol = walk.facts.facts.symbols.findLast(
    (one) => one.name === name && one.scope === walk.classScope,
  );
  if (symbol) symbol.value ??= value;
}

function assign(walk: PhpWalker, target: MaybeNode, value: Expr): void {
  if (target?.type === 'variable_name') walk.facts.bind(target.text, value);
  else if (target?.type === 'by_ref') assign(walk, target.firstNamedChild, value);
  else if (target?.type === 'pair') {
    assign(walk, target.firstNamedChild, walk.external);
    assign(walk, target.lastNamedChild, value);
  } else if (target?.type === 'list_literal')
    for (const item of children(target)) assign(walk, item, unknown);
  else if (target) {
    inferProperty(walk, target, value);
    walk.value(target);
  }
}

function assignment(walk: PhpWalker, node: Node): Expr {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  const given = walk.value(right);
  const value = typeOf(walk, undefined, node.parent ?? node, 'var', left?.text) ?? given;
  if (right?.type !== 'null') assign(walk, left, value);
  return value;
}

function binary(walk: PhpWalker, node: Node): Expr {
  const operator = field(node, 'operator')?.type;
  const left = walk.field(node, 'left');
  const right =
    operator === 'instanceof' ? walk.useClass('reference', field(node, 'right')) : walk.field(node, 'right');
  return operator === '??' ? walk.union([left, right]) : walk.external;
}

/** Walks an array literal. `[$object, 'method']` is a callable, and so a reference to the method. */
function array(walk: PhpWalker, node: Node): Expr {
  const items = children(node).map((item) => walk.values(item).at(-1) ?? unknown);
  const [first, second] = children(node);
  const method =
    second?.firstNamedChild?.type === 'string' ? second.firstNamedChild.firstNamedChild : undefined;
  if (
    method &&
    /^\w+$/.test(method.text) &&
    items.length === 2 &&
    /^\$this$|::class$/.test(first?.text ?? '')
  )
    walk.recordUse('reference', walk.facts.member(items[0] ?? unknown, method.text), method);
  return walk.facts.expr('list', walk.union(items));
}

export const expressionRules: NodeRules<PhpWalker> = {
  ...forTypes('member_call_expression nullsafe_member_call_expression scoped_call_expression', methodCall),
  ...forTypes(
    'member_access_expression nullsafe_member_access_expression scoped_property_access_expression class_constant_access_expression',
    property,
  ),
  ...forTypes(
    'parenthesized_expression clone_expression',
    (walk: PhpWalker, node: Node) => walk.values(node)[0],
  ),
  ...forTypes('string encapsed_string integer boolean', (walk: PhpWalker, node: Node) => walk.literal(node)),
  function_call_expression: functionCall,
  assignment_expression: assignment,
  binary_expression: binary,
  array_creation_expression: array,
  name: (walk, node) => walk.recordUse('reference', walk.functionNamed(node.text), node),
  qualified_name: (walk, node) => walk.useClass('reference', node),
  attribute: (walk, node) => walk.useClass('call', node.firstNamedChild, countArguments(walk, node)),
  variable_name: (walk, node) => (node.text === '$this' ? walk.self : walk.facts.name(node.text)),
  subscript_expression: (walk, node) => walk.facts.expr('element', walk.values(node)[0] ?? unknown),
  conditional_expression: (walk, node) => walk.union(walk.values(node).slice(-2)),
  object_creation_expression(walk, node) {
    const name = node.firstNamedChild;
    const type = walk.useClass('call', name, countArguments(walk, node));
    if (name?.type === 'anonymous_class') return type;
    return isName(name) ? walk.facts.expr('instance', type) : unknown;
  },
  foreach_statement(walk, node) {
    const [subject, target, ...body] = children(node);
    assign(walk, target, walk.facts.expr('element', walk.value(subject)));
    for (const statement of body) walk.value(statement);
  },
  catch_clause(walk, node) {
    assign(walk, field(node, 'name'), walk.field(node, 'type'));
    walk.field(node, 'body');
  },
  return_statement(walk, { firstNamedChild: result }) {
    if (result && result.type !== 'null') walk.results.push(walk.value(result));
  },
};
