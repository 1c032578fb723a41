import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { field, forTypes, type NodeRules } from '../walker';
import type { JavaWalker } from './walker';

function binary(walk: JavaWalker, node: Node): Expr {
  const [left = unknown, right = unknown] = walk.values(node);
  const operator = field(node, 'operator')?.type ?? '';
  const [text, int] = [walk.builtIn('String'), walk.builtIn('$int')];
  if (/^(?:[<>]=?|[=!]=|&&|\|\|)$/.test(operator)) return walk.builtIn('$boolean');
  // A union fits only what each of its types fits, which is how numbers are promoted.
  if (/^[-*/%]$/.test(operator)) return walk.union([left, right, int]);
  if (operator !== '+') return operator.length > 1 ? walk.union([left, int]) : walk.external;
  if (left === text || right === text) return text;
  return walk.facts.expr('sum', left, right);
}

const literalOf = (type: string) => (walk: JavaWalker) => walk.builtIn(type);

/** The rules for literals and operators, whose types decide among overloads. */
export const operatorRules: NodeRules<JavaWalker> = {
  string_literal: literalOf('String'),
  character_literal: literalOf('$char'),
  null_literal: literalOf('$null'),
  ...forTypes('true false', literalOf('$boolean')),
  ...forTypes(
    'decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal',
    (walk: JavaWalker, node: Node) => walk.builtIn(/l$/i.test(node.text) ? '$long' : '$int'),
  ),
  ...forTypes('decimal_floating_point_literal hex_floating_point_literal', (walk: JavaWalker, node: Node) =>
    walk.builtIn(/f$/i.test(node.text) ? '$float' : '$double'),
  ),
  class_literal: (walk, node) => walk.builtIn('Class', walk.value(node.firstNamedChild)),
  unary_expression: (walk, node) => walk.field(node, 'operand'),
  binary_expression: binary,
};
