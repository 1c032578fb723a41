import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import type { InferringWalker } from '../inferring-walker';
import { ignore, lastValue } from '../typed-walker';
import { children, field, forTypes, type NodeRules } from '../walker';
import { accessOf } from './calls';
import { nameOf } from './types';

function walkAccess(walk: InferringWalker, node: Node): Expr | undefined {
  const access = accessOf(walk, node);
  if (!access) return walk.values(node).at(-1);
  const [{ subject, at }, name] = [access, nameOf(access.at)];
  if (name === 'self') return subject;
  if (at?.type === 'integer_literal') return walk.facts.expr('item', subject, Number(name));
  return walk.recordUse('reference', walk.facts.member(subject, name), at);
}

/** Walks two operands. The first gives the second its type, as in `state == .idle`. */
function walkOperands(walk: InferringWalker, node: Node): Expr {
  const [first, ...rest] = children(node);
  const left = walk.expecting(unknown, first);
  for (const operand of rest) walk.expecting(left, operand);
  return left;
}

export const expressionRules: NodeRules<InferringWalker> = {
  simple_identifier(walk, node) {
    const name = nameOf(node);
    // `$name` and `_name` are the projection and the storage of the wrapped property `name`.
    if (/^\$\D/.test(name) || name === '_') return walk.external;
    return name === 'Self' ? walk.self : walk.recordUse('reference', walk.lookUp(name), node);
  },
  self_expression: (walk) => walk.self,
  super_expression: (walk) => walk.facts.expr('super', walk.facts.scope),
  ...forTypes('navigation_expression prefix_expression', walkAccess),
  ...forTypes(
    'line_string_literal multi_line_string_literal raw_string_literal',
    (walk: InferringWalker, node: Node) => {
      walk.values(node);
      return walk.builtIn('String');
    },
  ),
  interpolated_expression: (walk, node) => walk.expecting(unknown, field(node, 'value')),
  integer_literal: (walk) => walk.builtIn('Int'),
  ...forTypes('real_literal boolean_literal', (walk: InferringWalker) => walk.external),
  ...forTypes(
    'directive diagnostic operator_declaration precedence_group_declaration availability_condition',
    ignore,
  ),
  ...forTypes('try_expression await_expression as_expression directly_assignable_expression', lastValue),
  ...forTypes(
    'assignment equality_expression comparison_expression nil_coalescing_expression additive_expression',
    walkOperands,
  ),
  statements: (walk, node) => walk.branch(() => walk.values(node).at(-1)),
  control_transfer_statement: (walk, node) => walk.field(node, 'result'),
  postfix_expression: (walk, node) => walk.field(node, 'target'),
  ternary_expression: (walk, node) => walk.union(walk.values(node).slice(1)),
  key_path_expression: (walk, node) => walk.values(node)[0] ?? walk.facts.expr('parameter', walk.expected, 0),
  tuple_expression(walk, node) {
    const items = node.childrenForFieldName('value').map((item) => walk.value(item));
    return items.length === 1 ? items[0] : walk.facts.expr('tuple', ...items);
  },
  array_literal(walk, node) {
    const wanted = walk.facts.expr('element', walk.expected);
    const [first = unknown] = children(node).map((item) => walk.expecting(wanted, item));
    return walk.facts.expr('list', walk.facts.expr('instance', first));
  },
  dictionary_literal: (walk, node) => walk.builtIn('Dictionary', ...walk.values(node).slice(0, 2)),
  attribute(walk, node) {
    // An attribute in lower case, such as `@available`, is built in, and its arguments are not code.
    if (/^@[A-Z]/.test(node.text))
      for (const part of children(node)) if (part.nextSibling?.type !== ':') walk.expecting(unknown, part);
  },
};
