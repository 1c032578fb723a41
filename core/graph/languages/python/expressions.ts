import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, unknown } from '../../facts';
import { children, field, forTypes, type NodeRules } from '../walker';
import { annotated } from './annotations';
import { createdRouter, recordMount } from './mounts';
import { assuming } from './narrowing';
import { callRoute } from './routes';
import { lastName, type PythonWalker, textOf } from './walker';
import { injectedBy } from './wrappers';

/** Returns the result of a built-in function that passes its argument's values through, such as `sorted`. */
function builtInResult({ facts }: PythonWalker, name: string, values: Expr[]): Expr | undefined {
  const [first] = values;
  if (first === undefined) return undefined;
  const element = (of: Expr) => facts.expr('element', of);
  if (/^(list|set|tuple|sorted|reversed|iter)$/.test(name)) return facts.expr('list', element(first));
  if (name === 'next') return element(first);
  if (name === 'enumerate')
    return facts.expr('list', facts.expr('tuple', facts.expr('external'), element(first)));
  if (name === 'zip') return facts.expr('list', facts.expr('tuple', ...values.map(element)));
  if (name === 'filter') return facts.expr('list', element(values[1] ?? unknown));
  if (/^(min|max)$/.test(name)) return element(first);
  if (/^(copy|deepcopy|replace)$/.test(name)) return first;
  return name === 'getattr' ? unknown : undefined;
}

function call(walk: PythonWalker, node: Node): Expr {
  const { facts, frame } = walk;
  const [callee, list] = [field(node, 'function'), field(node, 'arguments')];
  const given = list?.type === 'argument_list' ? children(list) : list ? [list] : [];
  if (callee?.text === 'super' && frame.receiver) return facts.expr('super', frame.receiver.scope);
  if (lastName(callee) === 'cast' && given.length === 2) {
    walk.value(given[1]);
    return annotated(walk, given[0]);
  }
  const { target, at } = walk.target(
    callee?.type === 'subscript' && /^[A-Z]/.test(lastName(callee)) ? field(callee, 'value') : callee,
  );
  // `Base.method(self, …)` passes the receiver, which an arity does not count.
  const isUncounted =
    given.some(({ type }) => type.endsWith('splat')) ||
    (given[0]?.text === frame.receiver?.name && /^[A-Z_]/.test(lastName(field(callee, 'object'))));
  const isOwnClass = callee?.text === 'cls' && frame.receiver?.name === 'cls';
  const called = isOwnClass && frame.receiver ? facts.expr('this', frame.receiver.scope) : target;
  walk.recordUse('call', called, at, isUncounted ? null : given.length);
  if (callee?.text === 'hasattr') facts.probe(textOf(given[1]));
  const provider = injectedBy(node);
  const values: Expr[] = [];
  for (const argument of given) {
    walk.expected =
      argument.type === 'lambda' ? facts.expr('argument', target, given.length, ...values) : unknown;
    values.push(walk.value(argument));
    if (provider && values.length === 1) Object.assign(facts.facts.uses.at(-1) ?? {}, { kind: 'call' });
    const key =
      argument.type === 'keyword_argument' && /^_?[A-Z]/.test(at?.text ?? '') && field(argument, 'name');
    if (key) facts.use('reference', facts.member(target, key.text), key).keyword = true;
  }
  if (provider) return facts.expr('call', values[0] ?? unknown);
  // A module that writes to `globals()` may have any name.
  if (
    callee?.text === 'globals' &&
    !/^globals\(\)(?:\.get|\)|,|\s*$)/.test(facts.source.slice(node.startIndex, node.endIndex + 4))
  )
    facts.wildcard(unknown, fileScope);
  callRoute(walk, node, values);
  recordMount(walk, node, values);
  const isPlain = callee?.type === 'identifier' || /^(copy|dataclasses)\./.test(callee?.text ?? '');
  const builtIn = isPlain ? builtInResult(walk, lastName(callee), values) : undefined;
  if (lastName(callee) === '__new__' && values[0]) return facts.expr('instance', values[0]);
  const result = builtIn ?? facts.expr('call', target, ...values);
  const router = createdRouter(walk, node);
  return router ? walk.union([result, router]) : result;
}

function reference(walk: PythonWalker, node: Node): Expr {
  const { target, at } = walk.target(node);
  return walk.recordUse('reference', target, at);
}

function comprehension(walk: PythonWalker, node: Node): Expr {
  const { facts, frame } = walk;
  walk.frame = { ...frame, scope: facts.newScope(), fixedNames: new Set() };
  const [element = unknown] = facts.within(walk.frame.scope, undefined, () => walk.values(node));
  walk.frame = frame;
  return facts.expr('list', element);
}

function subscript(walk: PythonWalker, node: Node): Expr {
  const [of = unknown] = walk.values(node);
  const index = field(node, 'subscript');
  if (index?.type === 'slice') return of;
  return index?.type === 'integer'
    ? walk.facts.expr('item', of, Number(index.text) || 0)
    : walk.facts.expr('element', of);
}

const operators: Record<string, string> = {
  '+': '__add__',
  '-': '__sub__',
  '*': '__mul__',
  '/': '__truediv__',
  '|': '__or__',
  '&': '__and__',
};

function alternatives(walk: PythonWalker, options: (Node | undefined)[]): Expr {
  return walk.union(options.filter((option) => option?.type !== 'none').map((option) => walk.value(option)));
}

export const expressionRules: NodeRules<PythonWalker> = {
  call,
  subscript,
  ...forTypes('identifier attribute', reference),
  ...forTypes(
    'list_comprehension set_comprehension generator_expression dictionary_comprehension',
    comprehension,
  ),
  ...forTypes(
    'string concatenated_string integer float true false dictionary comparison_operator not_operator',
    (walk: PythonWalker, node: Node) => walk.literal(node),
  ),
  ...forTypes('list set', (walk: PythonWalker, node: Node) =>
    walk.facts.expr('list', walk.union(walk.values(node))),
  ),
  ...forTypes('tuple expression_list', (walk: PythonWalker, node: Node) =>
    walk.facts.expr('tuple', ...walk.values(node)),
  ),
  ...forTypes('parenthesized_expression await', (walk: PythonWalker, node: Node) => walk.values(node)[0]),
  keyword_argument: (walk, node) => walk.field(node, 'value'),
  boolean_operator(walk, node) {
    const [left, right] = children(node);
    const first = alternatives(walk, [left]);
    const second = assuming(walk, left, field(node, 'operator')?.type === 'and', () =>
      alternatives(walk, [right]),
    );
    return right?.type === 'none' ? first : walk.union([first, second]);
  },
  binary_operator(walk, node) {
    const [left = unknown, right = unknown] = walk.values(node);
    const method = operators[field(node, 'operator')?.type ?? ''];
    const isList = walk.facts.facts.expressions[left]?.[0] === 'list';
    return isList || !method ? left : walk.facts.expr('call', walk.facts.member(left, method), right);
  },
  conditional_expression(walk, node) {
    const [chosen, condition, otherwise] = children(node);
    walk.value(condition);
    const options = [chosen, otherwise].flatMap((option) =>
      option?.type === 'none' ? [] : assuming(walk, condition, option === chosen, () => walk.value(option)),
    );
    return walk.union(options);
  },
};
