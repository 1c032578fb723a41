import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { ignore, lastValue, literal } from '../typed-walker';
import { childOfType, children, field, forTypes, type NodeRules } from '../walker';
import { setterKey, walkChain } from './chains';
import { afterEquals, bindParameters, walkBody } from './functions';
import { chainsOf, type DartWalker, isType } from './walker';

const isPattern = ({ type }: Node) => type.endsWith('_pattern');

/** Binds the variables of a pattern that is matched against `subject`. With `binds`, a bare name declares one. */
function bindPattern(walk: DartWalker, node: Node, subject: Expr, binds: boolean): Expr {
  const { facts } = walk;
  const parts = children(node);
  const value = walk.typeAmong(parts) ?? subject;
  const isName = node.type === 'variable_pattern' || (binds && node.type === 'constant_pattern');
  if (isName || node.text === '_') walk.bindLocal(parts.at(-1)?.text ?? '', value);
  else if (node.type === 'constant_pattern') walk.values(node);
  for (const [position, part] of parts.filter(isPattern).entries()) {
    const colon = part.previousSibling?.type === ':' ? part.previousSibling : undefined;
    const key =
      colon?.previousSibling?.type === 'identifier'
        ? colon.previousSibling
        : part.descendantsOfType('identifier').at(-1);
    let inner = node.type === 'record_pattern' ? facts.member(value, `$${position + 1}`) : value;
    if (node.type === 'list_pattern') inner = facts.expr('element', value);
    if (colon) inner = walk.recordUse('reference', facts.member(value, key?.text ?? ''), key);
    bindPattern(walk, part, inner, binds);
  }
  return value;
}

/** Walks parts among which patterns are matched against the first value, or against `given`. */
function walkMatch(walk: DartWalker, parts: readonly Node[], given?: { value: Expr; text: string }): Expr {
  let subject = given;
  let last = unknown;
  for (const chain of chainsOf(parts)) {
    const [first] = chain;
    if (first && isPattern(first)) {
      const type = bindPattern(walk, first, subject?.value ?? unknown, false);
      if (subject && type !== subject.value) walk.casts.set(subject.text, type);
    } else last = walkChain(walk, chain);
    subject ??= { value: last, text: chain.length === 1 ? (first?.text ?? '') : '' };
  }
  return last;
}

function walkIf(walk: DartWalker, node: Node): Expr {
  const parts = children(node);
  const otherwise = node.childrenForFieldName('alternative').filter(({ isNamed }) => isNamed);
  const first = () => walkMatch(walk, parts.slice(0, parts.length - otherwise.length));
  // After `if (x is! T) return`, the cast holds for the rest of the block.
  const value = parts[0]?.text.includes(' is! ') ? first() : walk.branch(first);
  return otherwise.length > 0 ? walk.union([value, walk.chain(walk.expected, otherwise)]) : value;
}

function walkSwitch(walk: DartWalker, node: Node): Expr {
  const [condition, ...rest] = children(node);
  const subject = { value: walk.value(condition), text: condition?.text.slice(1, -1) ?? '' };
  const cases = rest.flatMap((part) => (part.type === 'switch_block' ? children(part) : part));
  return walk.union(cases.map((entry) => walk.branch(() => walkMatch(walk, children(entry), subject))));
}

function walkLoopHeader(walk: DartWalker, node: Node): void {
  const source = node.childrenForFieldName('value');
  if (source.length === 0) {
    walk.values(node);
    return;
  }
  const element = walk.facts.expr('element', walk.chain(unknown, source));
  const parts = children(node).slice(0, -source.length);
  const [name, pattern] = [field(node, 'name'), parts.find(isPattern)];
  if (pattern) bindPattern(walk, pattern, element, true);
  else walk.bindLocal(name?.text ?? '', walk.typeAmong(parts) ?? element);
}

function defineLocals(walk: DartWalker, node: Node): void {
  const declared = walk.typeAmong(children(node));
  for (const variable of [node, ...children(node).filter(({ type }) => type === 'initialized_identifier')]) {
    const initial = afterEquals(variable).filter(({ type }) => type !== 'initialized_identifier');
    const value = walk.chain(declared ?? unknown, initial);
    walk.bindLocal(childOfType(variable, 'identifier')?.text ?? '', declared ?? value);
  }
}

function walkAssigned(walk: DartWalker, node: Node): Expr {
  const { facts } = walk;
  const [name, ...rest] = children(node);
  if (!name || rest.length > 0 || !facts.source.includes(`set ${name.text}(`))
    return walkChain(walk, children(node), { isAssigned: true });
  const holder = facts.expr(
    'narrowed',
    walk.holderOf(name.text, walk.lookUp(name.text)),
    facts.name(setterKey(name.text)),
  );
  return walk.recordUse('reference', facts.member(holder, name.text), name);
}

function walkCollection(walk: DartWalker, node: Node): Expr {
  const written = childOfType(node, 'type_arguments');
  const items = children(node).filter(({ type }) => type !== 'type_arguments' && type !== 'const_builtin');
  const [first = unknown] = walk.chains(items);
  const types = written ? walk.values(written) : [first];
  if (node.type === 'list_literal') return walk.builtIn('List', ...types);
  if (types.length > 1) return walk.builtIn('Map', ...types);
  return items[0]?.type === 'pair' ? walk.builtIn('Map', unknown, first) : walk.builtIn('Set', ...types);
}

function walkCast(walk: DartWalker, node: Node): Expr {
  const type = walk.values(node).at(-1) ?? unknown;
  const parts = children(node);
  if (parts.length === 2 && parts[0]) walk.casts.set(parts[0].text, type);
  return node.type === 'type_cast_expression' ? type : walk.external;
}

/** Walks an operator's operands, and returns the result of the first one's method for that operator. */
function walkOperator(walk: DartWalker, node: Node): Expr {
  const [left = unknown] = walk.values(node);
  const operator = node.children.find((part) => !part.isNamed || part.type.endsWith('_operator'));
  const result = walk.facts.expr('call', walk.facts.member(left, `operator ${operator?.text}`));
  return walk.ifKnown(result, left);
}

export const expressionRules: NodeRules<DartWalker> = {
  this: (walk) => walk.self,
  super: (walk) => walk.facts.expr('super', walk.facts.scope),
  string_literal(walk, node) {
    walk.values(node);
    return walk.builtIn('String');
  },
  identifier_dollar_escaped: (walk, node) => walk.recordUse('reference', walk.lookUp(node.text), node),
  decimal_integer_literal: (walk) => walk.builtIn('int'),
  ...forTypes('decimal_floating_point_literal true false null_literal void_type', literal),
  ...forTypes('label break_statement continue_statement symbol_literal', ignore),
  ...forTypes(
    'parenthesized_expression unary_expression argument type_test type_cast pair new_expression const_object_expression constructor_invocation',
    lastValue,
  ),
  ...forTypes('block for_statement for_element', (walk: DartWalker, node: Node) =>
    walk.branch(() => walk.values(node).at(-1)),
  ),
  for_loop_parts: walkLoopHeader,
  ...forTypes('if_statement if_element conditional_expression', walkIf),
  ...forTypes('switch_statement switch_expression', walkSwitch),
  ...forTypes('type_test_expression type_cast_expression', walkCast),
  ...forTypes('list_literal set_or_map_literal', walkCollection),
  ...forTypes(
    'additive_expression multiplicative_expression bitwise_and_expression bitwise_or_expression',
    walkOperator,
  ),
  if_null_expression: (walk, node) => walk.union(walk.values(node)),
  await_expression: (walk, node) => walk.facts.expr('await', walk.values(node).at(-1) ?? unknown),
  spread_element: (walk, node) => walk.facts.expr('element', walk.values(node).at(-1) ?? unknown),
  ...forTypes('record_literal record_type', (walk: DartWalker, node: Node) => {
    const fields = walk.values(node);
    return walk.builtIn(`Record${fields.length}`, ...fields);
  }),
  record_field: lastValue,
  return_statement: (walk, node) => walk.chain(walk.result.type, children(node)),
  assignable_expression: walkAssigned,
  ...forTypes(
    'assignment_expression assignment_expression_without_cascade',
    (walk: DartWalker, node: Node) => {
      const [left, ...right] = children(node);
      return walk.chain(walk.value(left), right);
    },
  ),
  initialized_variable_definition: defineLocals,
  pattern_variable_declaration(walk, node) {
    const [value, pattern] = [walk.chain(unknown, afterEquals(node)), children(node).find(isPattern)];
    if (pattern) bindPattern(walk, pattern, value, true);
  },
  try_statement(walk, node) {
    walk.branch(() => {
      let caught = unknown;
      for (const chain of chainsOf(children(node))) {
        const [error, trace] = chain[0]?.type === 'catch_clause' ? children(chain[0].firstNamedChild) : [];
        if (error) walk.bindLocal(error.text, caught);
        if (trace) walk.bindLocal(trace.text, walk.external);
        const value = error ? unknown : walkChain(walk, chain);
        caught = isType(chain) ? value : unknown;
      }
    });
  },
  function_expression: (walk, node) =>
    walk.branch(() => {
      bindParameters(walk, field(node, 'parameters'), walk.expected);
      return walk.facts.expr('function', walkBody(walk, field(node, 'body'), unknown));
    }),
  function_type(walk, node) {
    const list = children(childOfType(node, 'parameter_type_list'));
    const parameters = list.flatMap((part) =>
      part.type === 'optional_parameter_types' ? children(part.firstNamedChild) : part,
    );
    const returns = walk.typeAmong(children(node)) ?? unknown;
    return walk.facts.expr('function', returns, ...parameters.map((parameter) => walk.value(parameter)));
  },
  ...forTypes('normal_parameter_type record_type_named_field', lastValue),
  ...forTypes('typed_identifier record_type_field', (walk: DartWalker, node: Node) =>
    walk.typeAmong(children(node)),
  ),
};
