import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { block, lastValue, literal, plainName } from '../typed-walker';
import { children, field, forTypes, type NodeRules } from '../walker';
import { bindPattern } from './patterns';
import { fieldKey, type RustWalker } from './walker';

/** Each `let` opens a scope that lasts to the end of its block, so that it can shadow an earlier one. */
function bindLet(walk: RustWalker, node: Node): void {
  const declared = walk.field(node, 'type');
  const value = walk.expecting(declared, field(node, 'value'));
  walk.field(node, 'alternative');
  walk.facts.scope = walk.facts.newScope();
  bindPattern(walk, field(node, 'pattern'), declared || value);
}

function walkBlock(walk: RustWalker, node: Node): Expr {
  const { facts } = walk;
  return walk.scoped(() => {
    const { scope } = facts;
    const values = children(node).map((statement) =>
      /_item$|^use_|^macro_def/.test(statement.type)
        ? facts.within(scope, undefined, () => walk.value(statement))
        : walk.value(statement),
    );
    return values.at(-1) ?? unknown;
  });
}

function call(walk: RustWalker, node: Node): Expr {
  const written = field(node, 'function');
  const callee = written?.type === 'generic_function' ? written.firstNamedChild : written;
  const method = field(callee, 'field');
  const { target, at, typeArguments } = method
    ? plainName(walk.facts.member(walk.field(callee, 'value'), method.text), method)
    : walk.named(written);
  if (method) walk.values(field(written, 'type_arguments'));
  const { uses } = walk.facts.facts;
  const next = uses.length;
  const result = walk.call(target, at, field(node, 'arguments'), typeArguments);
  const use = uses[next];
  if (use && callee?.type === 'scoped_identifier') use.unbound = true;
  return written?.text === 'Self' ? target : result;
}

function construct(walk: RustWalker, node: Node): Expr {
  const { facts } = walk;
  const { target, at, typeArguments } = walk.named(field(node, 'name'));
  const struct = facts.expr('instance', walk.recordUse('call', target, at), ...typeArguments);
  for (const entry of children(field(node, 'body'))) {
    const name =
      field(entry, 'field') ?? (entry.type.startsWith('shorthand') ? entry.lastNamedChild : undefined);
    if (name) walk.recordUse('reference', facts.member(struct, fieldKey(name.text)), name);
    walk.value(field(entry, 'value') ?? entry);
  }
  return struct;
}

export const expressionRules: NodeRules<RustWalker> = {
  block: walkBlock,
  ...forTypes('while_expression unsafe_block', block),
  ...forTypes('let_declaration let_condition', bindLet),
  ...forTypes(
    'parenthesized_expression reference_expression unary_expression type_cast_expression else_clause expression_statement await_expression',
    lastValue,
  ),
  ...forTypes(
    'string_literal raw_string_literal char_literal integer_literal float_literal boolean_literal range_expression',
    literal,
  ),
  ...forTypes('identifier scoped_identifier generic_function', (walk: RustWalker, node: Node) => {
    const { target, at } = walk.named(node);
    return walk.recordUse('reference', target, at);
  }),
  self: (walk) => walk.self,
  call_expression: call,
  struct_expression: construct,
  field_expression(walk, node) {
    const [of, name] = [walk.field(node, 'value'), field(node, 'field')];
    const member = walk.facts.member(of, fieldKey(name?.text ?? ''));
    if (name?.type !== 'integer_literal') return walk.recordUse('reference', member, name);
    return walk.union([member, walk.facts.expr('item', of, Number(name.text))]);
  },
  try_expression: (walk, node) => walk.method(walk.value(node.firstNamedChild), 'unwrap'),
  index_expression(walk, node) {
    const [of = unknown] = walk.values(node);
    return node.lastNamedChild?.type === 'range_expression' ? of : walk.facts.expr('element', of);
  },
  array_expression: (walk, node) => walk.facts.expr('list', walk.values(node)[0] ?? unknown),
  closure_expression(walk, node) {
    const bind = (parameter: Node, passed: Expr) =>
      parameter.type === 'parameter'
        ? bindPattern(walk, field(parameter, 'pattern'), walk.field(parameter, 'type'))
        : bindPattern(walk, parameter, passed);
    const parameters = field(node, 'parameters')?.children.filter(
      (item) => item.isNamed || item.type === '_',
    );
    return walk.lambda(parameters ?? [], bind, field(node, 'body'));
  },
  if_expression(walk, node) {
    const then = walk.scoped(() => {
      walk.field(node, 'condition');
      return walk.field(node, 'consequence');
    });
    return walk.union([then, walk.field(node, 'alternative')]);
  },
  for_expression(walk, node) {
    const item = walk.facts.expr('element', walk.field(node, 'value'));
    walk.scoped(() => {
      bindPattern(walk, field(node, 'pattern'), item);
      walk.field(node, 'body');
    });
  },
  match_expression(walk, node) {
    const subject = walk.field(node, 'value');
    const arms = children(field(node, 'body')).map((arm) =>
      walk.scoped(() => {
        const pattern = field(arm, 'pattern');
        bindPattern(walk, pattern?.firstChild, subject);
        walk.field(pattern, 'condition');
        return walk.field(arm, 'value');
      }),
    );
    return walk.union(arms);
  },
};
