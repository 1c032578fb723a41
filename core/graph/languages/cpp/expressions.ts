import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { block, lastValue, literal, type QualifiedName } from '../typed-walker';
import { field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { bindLocal } from './declarations';
import { typeOf } from './types';
import type { CppWalker } from './walker';

const pointee = (walk: CppWalker, pointer: Expr) =>
  walk.union([pointer, walk.facts.expr('call', walk.facts.member(pointer, 'operator->'))]);

function nameOf(walk: CppWalker, node: MaybeNode): QualifiedName {
  if (node?.type !== 'field_expression') return walk.named(node);
  const of = walk.field(node, 'argument');
  return walk.named(field(node, 'field'), field(node, 'operator')?.type === '->' ? pointee(walk, of) : of);
}

export const expressionRules: NodeRules<CppWalker> = {
  ...forTypes(
    'compound_statement for_statement if_statement while_statement switch_statement catch_clause',
    block,
  ),
  ...forTypes(
    'number_literal string_literal raw_string_literal concatenated_string char_literal true false null sizeof_expression',
    literal,
  ),
  ...forTypes('parenthesized_expression assignment_expression', lastValue),
  ...forTypes(
    'identifier qualified_identifier template_function field_expression',
    (walk: CppWalker, node: Node) => {
      const { target, at } = nameOf(walk, node);
      return walk.recordUse('reference', target, at);
    },
  ),
  ...forTypes('cast_expression compound_literal_expression', (walk: CppWalker, node: Node) => {
    walk.field(node, 'value');
    return typeOf(walk, field(node, 'type'));
  }),
  this: (walk) => walk.self,
  call_expression(walk, node) {
    const { target, at, typeArguments } = nameOf(walk, field(node, 'function'));
    const result = walk.call(target, at, field(node, 'arguments'), typeArguments);
    return /^(static|dynamic|reinterpret|const)_cast$/.test(at?.text ?? '') ? typeArguments[0] : result;
  },
  new_expression: (walk, node) => walk.construct(walk.named(field(node, 'type')), field(node, 'arguments')),
  pointer_expression: (walk, node) => pointee(walk, walk.field(node, 'argument')),
  subscript_expression: (walk, node) => walk.facts.expr('element', walk.values(node)[0] ?? unknown),
  conditional_expression: (walk, node) => walk.union(walk.values(node).slice(1)),
  for_range_loop(walk, node) {
    const item = walk.facts.expr('element', walk.field(node, 'right'));
    walk.scoped(() => {
      bindLocal(walk, field(node, 'declarator'), typeOf(walk, field(node, 'type')), item);
      walk.field(node, 'body');
    });
  },
};
