import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { lastValue } from '../typed-walker';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { memberOf } from './calls';
import { bindParameters, bindVariables, resultOf } from './declarations';
import { typeIn } from './types';
import { type KotlinWalker, nameOf } from './walker';

const keywords = new Set(['null', 'true', 'false', 'break', 'continue']);

function castTo(walk: KotlinWalker, subject: MaybeNode, type: Expr): void {
  if (subject?.type === 'this_expression') walk.facts.scope = walk.facts.newScope({ wildcards: [type] });
  if (subject) walk.casts.set(subject.text, type);
}

function walkString(walk: KotlinWalker, node: Node): Expr {
  for (const part of children(node)) {
    if (part.type === 'interpolation') walk.values(part);
    // The grammar leaves `$name` in a one-line string as text.
    const name = part.previousSibling?.text === '$' ? /^[a-z_]\w*/i.exec(part.text)?.[0] : undefined;
    const at = name && { startIndex: part.startIndex, endIndex: part.startIndex + name.length };
    if (at && name !== 'this') walk.facts.use('reference', walk.lookUp(name), at);
  }
  return walk.builtIn('String');
}

function walkNavigation(walk: KotlinWalker, node: Node): Expr {
  const [subject, at] = [walk.value(node.firstNamedChild), node.lastNamedChild];
  const isCallable = node.children.some(({ type }) => type === '::');
  if (isCallable && at?.text === 'class') return walk.builtIn('KClass');
  const target = memberOf(walk, subject, nameOf(at));
  return walk.afterCasts(node, walk.recordUse('reference', target, at, isCallable ? null : undefined));
}

function walkIf(walk: KotlinWalker, node: Node): Expr {
  const [condition, then, otherwise] = children(node);
  // After `if (x !is T) return`, the cast holds for the rest of the block.
  if (condition?.text.includes('!is ')) walk.value(condition);
  const first = walk.branch(() => {
    if (!condition?.text.includes('!is ')) walk.value(condition);
    return walk.value(then);
  });
  return otherwise ? walk.union([first, walk.branch(() => walk.value(otherwise))]) : first;
}

function walkWhen(walk: KotlinWalker, node: Node): Expr {
  return walk.branch(() => {
    const header = childOfType(node, 'when_subject');
    const [variable, subject] = [childOfType(header, 'variable_declaration'), children(header).at(-1)];
    bindVariables(walk, variable, walk.value(subject));
    const entries = children(node).filter(({ type }) => type === 'when_entry');
    const results = entries.map((entry) =>
      walk.branch(() => {
        const parts = children(entry);
        const isCast = parts.length === 2 && parts[0]?.text.startsWith('is');
        const values = parts.map((part) => {
          const value = walk.value(part);
          if (isCast && part.type === 'type_test') castTo(walk, variable?.firstNamedChild ?? subject, value);
          return value;
        });
        return values.at(-1) ?? unknown;
      }),
    );
    return walk.union(results.filter((result) => result !== unknown));
  });
}

const operators: Readonly<Record<string, string>> = {
  '+': 'plus',
  '-': 'minus',
  '*': 'times',
  '/': 'div',
  '%': 'rem',
};

function walkBinary(walk: KotlinWalker, node: Node): Expr {
  const [left = unknown, right = unknown] = walk.values(node);
  const operator = field(node, 'operator')?.text ?? '';
  if (operator === '?:') return walk.ifKnown(left, walk.union([left, right]));
  const method = operators[operator];
  return method
    ? walk.ifKnown(walk.facts.expr('call', walk.facts.member(left, method), right), left)
    : walk.external;
}

export const expressionRules: NodeRules<KotlinWalker> = {
  identifier(walk, node) {
    const name = nameOf(node);
    if (keywords.has(name)) return walk.builtIn(name === 'null' ? '$null' : 'Boolean');
    return walk.afterCasts(node, walk.recordUse('reference', walk.lookUp(name), node));
  },
  ...forTypes('string_literal multiline_string_literal', walkString),
  number_literal: (walk, node) => walk.builtIn(/l$/i.test(node.text) ? 'Long' : 'Int'),
  float_literal: (walk, node) => walk.builtIn(/f$/i.test(node.text) ? 'Float' : 'Double'),
  character_literal: (walk) => walk.builtIn('Char'),
  ...forTypes('parenthesized_expression annotated_expression labeled_expression type_test', lastValue),
  block: (walk, node) => walk.branch(() => walk.values(node).at(-1)),
  this_expression: (walk, node) => walk.afterCasts(node, walk.receiver(node.firstNamedChild?.text)),
  super_expression(walk, node) {
    const type = typeIn(node);
    return type ? walk.value(type) : walk.facts.expr('super', walk.facts.scope);
  },
  navigation_expression: walkNavigation,
  callable_reference(walk, node) {
    const [type, at] = [typeIn(node), node.lastChild];
    const subject = type && walk.value(type);
    if (at?.type !== 'identifier') return walk.builtIn('KClass');
    const target = subject === undefined ? walk.lookUp(nameOf(at)) : memberOf(walk, subject, nameOf(at));
    return walk.recordUse('reference', target, at, null);
  },
  index_expression(walk, node) {
    const [subject = unknown, ...keys] = walk.values(node);
    const got = walk.facts.expr('call', walk.facts.member(subject, 'get'), ...keys);
    return walk.ifKnown(got, walk.facts.expr('element', subject));
  },
  unary_expression: (walk, node) => walk.field(node, 'argument'),
  binary_expression: walkBinary,
  ...forTypes('is_expression as_expression', (walk: KotlinWalker, node: Node) => {
    const [, type = unknown] = walk.values(node);
    castTo(walk, field(node, 'left'), type);
    return node.type === 'as_expression' ? type : walk.external;
  }),
  assignment(walk, node) {
    walk.expecting(walk.field(node, 'left'), field(node, 'right'));
  },
  return_expression(walk, node) {
    const last = children(node).at(-1);
    if (last?.id !== field(node, 'label')?.id) walk.value(last);
  },
  if_expression: walkIf,
  when_expression: walkWhen,
  try_expression: (walk, node) => walk.values(node)[0],
  catch_block(walk, node) {
    walk.branch(() => {
      bindVariables(walk, node, unknown);
      walk.value(childOfType(node, 'block'));
    });
  },
  for_statement(walk, node) {
    const parts = children(node);
    const start = parts.findIndex(({ type }) => type.endsWith('variable_declaration'));
    const [variable, source, body] = parts.slice(start);
    const element = walk.facts.expr('element', walk.value(source));
    walk.branch(() => {
      bindVariables(walk, variable, element);
      walk.value(body);
    });
  },
  anonymous_function: (walk, node) =>
    walk.scoped(() => {
      const parameters = bindParameters(walk, node).map(({ value }) => value);
      return walk.facts.expr('function', resultOf(walk, node), ...parameters);
    }),
};
