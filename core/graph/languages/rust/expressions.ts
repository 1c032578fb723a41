import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { block, lastValue, literal, plainName } from '../typed-walker';
import { children, field, forTypes, type NodeRules } from '../walker';
import { callMacro } from './macros';
import { bindPattern } from './patterns';
import { fieldKey, type RustWalker } from './walker';

/** Each `let` opens a scope that lasts to the end of its block, so that it can shadow an earlier one. */
function bindLet(walk: RustWalker, node: Node): void {
  const declared = walk.field(node, 'type');
  const value = walk.expecting(declared, field(node, 'value'));
  walk.field(node, 'alternative');
  walk.facts.scope = walk.facts.newScope();
  // `Vec<_>` says less than the initializer does.
  const isPartial = /\b_\b/.test(field(node, 'type')?.text ?? '');
  bindPattern(walk, field(node, 'pattern'), isPartial ? walk.union([declared, value]) : declared || value);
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

/** `preprocess` has hidden the `!` of some macros from the grammar. */
const isMacro = ({ facts }: RustWalker, name: Node) => facts.source[name.endIndex] === '!';

function call(walk: RustWalker, node: Node): Expr {
  const written = field(node, 'function');
  const callee = written?.type === 'generic_function' ? written.firstNamedChild : written;
  const method = field(callee, 'field');
  if (written && isMacro(walk, written)) {
    const name = field(written, 'name') ?? written;
    if (name === written) callMacro(walk, name);
    // In `name = value`, the name is the format string's.
    for (const argument of children(field(node, 'arguments')))
      walk.value(argument.type === 'assignment_expression' ? field(argument, 'right') : argument);
    return name.text === 'format' ? walk.external : unknown;
  }
  const { target, at, typeArguments } = method
    ? {
        ...plainName(walk.facts.member(walk.expecting(unknown, field(callee, 'value')), method.text), method),
        typeArguments: walk.values(field(written, 'type_arguments')),
      }
    : walk.named(written);
  const { uses } = walk.facts.facts;
  const next = uses.length;
  const result = walk.call(target, at, field(node, 'arguments'), typeArguments);
  const use = uses[next];
  if (use && callee?.type === 'scoped_identifier') use.unbound = true;
  if (typeArguments[0] && /^(?:collect|parse)$/.test(method?.text ?? ''))
    return method?.text === 'parse'
      ? walk.facts.expr('call', walk.facts.name('Ok'), typeArguments[0])
      : walk.facts.expr('narrowed', result, typeArguments[0]);
  const made = /^([A-Z]\w*)::(?:new|from|default)$/.exec(written?.text ?? '')?.[1];
  if (made && made !== 'Self')
    return walk.facts.expr('made', result, walk.facts.expr('instance', walk.facts.type(made)));
  return written?.text === 'Self' ? target : result;
}

function construct(walk: RustWalker, node: Node): Expr {
  const { facts } = walk;
  const { target, at, typeArguments } = walk.structName(field(node, 'name'));
  const struct = facts.expr('instance', walk.recordUse('call', target, at), ...typeArguments);
  for (const entry of children(field(node, 'body'))) {
    const name =
      field(entry, 'field') ?? (entry.type.startsWith('shorthand') ? entry.lastNamedChild : undefined);
    if (name) walk.recordUse('reference', facts.member(struct, fieldKey(name.text)), name);
    const base =
      /^\.\.\s*Default::default\(\)$/.test(entry.text) &&
      field(field(entry.firstNamedChild, 'function'), 'name');
    if (base) walk.recordUse('call', facts.member(struct, 'default'), base, 0);
    else walk.value(field(entry, 'value') ?? entry);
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
  binary_expression(walk, node) {
    const [left, right] = [field(node, 'left'), field(node, 'right')];
    if (left?.text.endsWith('vec') && isMacro(walk, left)) return walk.value(right);
    const [first] = walk.values(node);
    return /^[-+*/|&]$/.test(field(node, 'operator')?.type ?? '') ? first : walk.external;
  },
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
    const [value, declared] = [
      walk.lambda(parameters ?? [], bind, field(node, 'body')),
      walk.field(node, 'return_type'),
    ];
    return declared ? walk.facts.expr('function', declared) : value;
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
