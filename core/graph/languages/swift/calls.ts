import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import type { InferringWalker } from '../inferring-walker';
import { childOfType, children, field, type MaybeNode, type NodeRules } from '../walker';
import { nameOf, typeIn, typeName } from './types';

/** Stands for the label of a closure that is a call's only argument. */
export const trailingLabel = '{';

/** Returns the key of the overloads that a call can mean. `label` is its first label, and its last after a comma. */
export const overloadKey = (name: string, label: string) => `${name}(${label}`;

const operation =
  /^(?:(?:additive|multiplicative|comparison|equality|conjunction|disjunction|nil_coalescing|range|infix|ternary|try|await)_expression|bitwise_operation)$/;

const isImplicitMember = (node: MaybeNode) => node?.type === 'prefix_expression' && node.text.startsWith('.');

/**
 * Returns the operand that a call or a dot really follows, after walking the others. The grammar reads `a + b.c()`
 * as if it were `(a + b).c()`.
 */
function lastOperand(walk: InferringWalker, node: MaybeNode): MaybeNode {
  if (!node || !(operation.test(node.type) || (node.type === 'prefix_expression' && !isImplicitMember(node))))
    return node;
  const operands = children(node);
  for (const operand of operands.slice(0, -1)) walk.value(operand);
  return lastOperand(walk, operands.at(-1));
}

/** Splits `subject.name` or `.name`, and walks the subject. */
export function accessOf(
  walk: InferringWalker,
  node: MaybeNode,
): { subject: Expr; at: MaybeNode } | undefined {
  if (isImplicitMember(node)) return { subject: walk.expected, at: field(node, 'target') };
  if (node?.type !== 'navigation_expression') return undefined;
  const subject = walk.value(lastOperand(walk, field(node, 'target')));
  return { subject, at: field(field(node, 'suffix'), 'suffix') };
}

function argumentsOf(suffixes: readonly MaybeNode[]) {
  const all = suffixes.flatMap(children).flatMap((part) => {
    if (part.type === 'value_arguments') return children(part);
    return part.type === 'lambda_literal' ? part : [];
  });
  const labels = all.flatMap((one) =>
    one.type === 'value_argument' ? nameOf(field(one, 'name')) || '_' : [],
  );
  const [first = all.length > 0 ? trailingLabel : ''] = labels;
  return { all, label: labels.length > 1 ? `${first},${labels.at(-1)}` : first };
}

function callWith(walk: InferringWalker, target: Expr, at: MaybeNode, given: readonly Node[]): Expr {
  const { facts } = walk;
  walk.recordUse('call', target, at, given.length);
  const args: Expr[] = [];
  for (const argument of given) {
    const isTrailing = argument.type !== 'value_argument';
    const value = isTrailing ? argument : field(argument, 'value');
    // Only a closure and a member whose type is left out need to know what is expected.
    const needsType = value?.type === 'lambda_literal' || /^\[?\s*\\?\./.test(value?.text ?? '');
    const maySkip = isTrailing || field(argument, 'name') !== undefined;
    args.push(
      walk.expecting(needsType ? walk.argumentType(target, given.length, args, maySkip) : unknown, value),
    );
  }
  return facts.expr('call', target, ...args);
}

/** Records a call of a type, which means one of its initializers if their labels tell which. */
function construct(walk: InferringWalker, type: Expr, at: MaybeNode, suffixes: readonly MaybeNode[]): void {
  const [name, { all, label }] = [nameOf(at), argumentsOf(suffixes)];
  callWith(walk, walk.variantOf(type, overloadKey(name, label), name, walk.holderOf(name, type)), at, all);
  walk.recordUse('reference', type, at);
}

function walkCall(walk: InferringWalker, node: Node): Expr {
  const { facts } = walk;
  let [written, suffix] = children(node);
  const suffixes = [suffix];
  // The grammar may read `f(a) { }` as a call of a call.
  if (written?.type === 'call_expression' && !childOfType(suffix, 'value_arguments')) {
    [written, suffix] = children(written);
    suffixes.unshift(suffix);
  }
  const callee = lastOperand(walk, written);
  const { all, label } = argumentsOf(suffixes);
  if (suffix?.text.startsWith('[')) {
    const subject = walk.expecting(unknown, callee);
    return walk.ifKnown(
      callWith(walk, facts.member(subject, 'subscript'), undefined, all),
      facts.expr('element', subject),
    );
  }
  const access = accessOf(walk, callee);
  const at = access?.at ?? (callee?.type === 'simple_identifier' ? callee : undefined);
  if (!at) {
    const value = walk.expecting(unknown, callee);
    const result = callWith(walk, value, undefined, all);
    return callee?.type.endsWith('_literal') && callee.type !== 'lambda_literal' ? value : result;
  }
  const name = nameOf(at);
  if (name === 'defer') return callWith(walk, unknown, undefined, all);
  if (name === 'init' || name === 'Self') {
    const subject = name === 'init' && access ? access.subject : walk.self;
    callWith(
      walk,
      walk.variantOf(subject, overloadKey('init', label), 'init'),
      name === 'init' ? at : undefined,
      all,
    );
    return facts.expr('instance', subject);
  }
  const plain = access ? facts.member(access.subject, name) : walk.lookUp(name);
  if (/^_?[A-Z]/.test(name)) {
    construct(walk, plain, at, suffixes);
    return facts.expr('call', plain);
  }
  const key = overloadKey(name, label);
  // `super` must stay the direct subject of its member, for that is what rules out overrides.
  if (callee?.text.startsWith('super.')) return callWith(walk, plain, at, all);
  const target = access
    ? walk.variantOf(access.subject, key, name)
    : facts.member(facts.expr('narrowed', walk.holderOf(name, plain), facts.name(key)), name);
  return callWith(walk, target, at, all);
}

function walkClosure(walk: InferringWalker, node: Node): Expr {
  const { facts, expected } = walk;
  const signature = field(node, 'type');
  const parameters = children(childOfType(signature, 'lambda_function_type_parameters'));
  for (const capture of children(field(node, 'captures'))) walk.field(capture, 'value');
  return walk.branch(() => {
    const passed = (position: number) => facts.expr('parameter', expected, position);
    for (const capture of children(field(node, 'captures')))
      if (field(capture, 'value')) facts.bind(nameOf(field(capture, 'name')), unknown);
    for (const [position, parameter] of parameters.entries()) {
      const type = typeIn(parameter);
      const name = children(parameter).findLast((part) => part.type === 'simple_identifier');
      facts.bind(nameOf(name), type ? walk.value(type) : passed(position));
    }
    const shorthand = signature ? [] : new Set(node.text.match(/\$\d/g));
    for (const name of shorthand) facts.bind(name, passed(Number(name.slice(1))));
    const written = children(signature).at(-1)?.type.endsWith('_type') ? typeIn(signature) : undefined;
    const declared = written && walk.value(written);
    const result = walk.expecting(declared ?? unknown, childOfType(node, 'statements'));
    return facts.expr('function', declared ?? result);
  });
}

export const callRules: NodeRules<InferringWalker> = {
  call_expression: walkCall,
  constructor_expression(walk, node) {
    const [type, suffix] = children(node);
    if (type?.type !== 'user_type') return walk.values(node)[0];
    const { target, at, typeArguments } = typeName(walk, type);
    construct(walk, target, at, [suffix]);
    return walk.facts.expr('instance', target, ...typeArguments);
  },
  macro_invocation: (walk, node) => walk.value(childOfType(node, 'call_suffix')),
  value_argument: (walk, node) => walk.field(node, 'value'),
  lambda_literal: walkClosure,
};
