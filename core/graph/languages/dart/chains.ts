import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { plainName, type QualifiedName } from '../typed-walker';
import { childOfType, children, type MaybeNode } from '../walker';
import type { DartWalker } from './walker';

/** The key under which a setter is bound beside the getter of the same name. */
export const setterKey = (name: string) => `${name}=`;

/** Records a call of the name at `at`, walks its arguments, and returns its result. */
export function callWith(
  walk: DartWalker,
  { target, at, typeArguments }: QualifiedName,
  list: MaybeNode,
): Expr {
  const { facts } = walk;
  const given = children(list);
  walk.recordUse('call', target, at, given.length);
  const callee = typeArguments.length > 0 ? facts.expr('generic', target, ...typeArguments) : target;
  const args: Expr[] = [];
  for (const argument of given) {
    const isNamed = argument.type === 'named_argument';
    const parts = children(argument).slice(isNamed ? 1 : 0);
    const isFunction = parts[0]?.type === 'function_expression';
    args.push(
      walk.chain(isFunction ? walk.argumentType(callee, given.length, args, isNamed) : unknown, parts),
    );
  }
  return facts.expr('call', callee, ...args);
}

/** Returns a chain's steps without the nodes that only wrap them. */
const stepsOf = (nodes: readonly Node[]): Node[] =>
  nodes.flatMap((node) =>
    (node.type.endsWith('selector') && node.type !== 'index_selector') || node.type === 'argument_part'
      ? stepsOf(children(node))
      : node,
  );

function startOf(walk: DartWalker, node: Node): QualifiedName {
  if (node.type === 'identifier') return plainName(walk.lookUp(node.text), node);
  // The grammar also takes the prefix of an import for a type.
  const isPrefix = node.nextSibling?.type === '.' && /^[a-z]/.test(node.text);
  if (node.type === 'type_identifier')
    return plainName(isPrefix ? walk.lookUp(node.text) : walk.facts.type(node.text), node);
  return plainName(walk.value(node));
}

interface Options {
  /** The kind of the last name's use. */
  kind?: 'reference' | 'extends' | 'implements';
  /** The chain is the left side of an assignment. */
  isAssigned?: boolean;
}

function follow(walk: DartWalker, start: QualifiedName, steps: readonly Node[], options: Options): Expr {
  const { facts } = walk;
  let name = start;
  /** Records the pending name as a use that is not a call, and returns its value. */
  const settle = (kind: Options['kind'] = 'reference') => {
    const { target, at, typeArguments } = name;
    // The grammar may read `make<T>(a)` as two comparisons.
    const isCall =
      at?.type === 'identifier' &&
      typeArguments.length === 0 &&
      /^<\w[^;=]*>\(/.test(facts.source.slice(at.endIndex, at.endIndex + 80));
    walk.recordUse(isCall ? 'call' : kind, target, at, isCall ? null : undefined);
    if (at?.type === 'type_identifier' || typeArguments.length > 0)
      return facts.expr('instance', target, ...typeArguments);
    return at && name === start ? walk.afterCasts(at, target) : target;
  };
  for (const step of steps) {
    if (step.type === 'type_arguments') name.typeArguments = walk.values(step);
    else if (step.type === 'arguments') name = plainName(callWith(walk, name, step));
    else if (step.type === 'index_selector') {
      const subject = settle();
      walk.values(step);
      name = plainName(
        walk.ifKnown(
          facts.expr('call', facts.member(subject, 'operator []')),
          facts.expr('element', subject),
        ),
      );
    } else if (step.type === 'cascade_section') {
      name = plainName(settle());
      walkCascade(walk, name.target, step);
    } else if (step.type.endsWith('identifier') && step.text !== 'new') {
      const isPrefix = step.type === 'type_identifier' && /^[a-z]/.test(name.at?.text ?? '');
      const subject = isPrefix ? name.target : settle();
      const isSet = options.isAssigned && step === steps.at(-1);
      const target = isSet
        ? walk.variantOf(subject, setterKey(step.text), step.text)
        : facts.member(subject, step.text);
      name = plainName(target, step);
    }
  }
  return settle(options.kind);
}

function walkCascade(walk: DartWalker, subject: Expr, node: Node): void {
  const parts = node.children;
  const equals = parts.findIndex(({ type }) => type.endsWith('='));
  const named = (nodes: Node[]) => nodes.filter((part) => part.isNamed && !part.isExtra);
  const steps = stepsOf(named(equals < 0 ? parts : parts.slice(0, equals)));
  const target = follow(walk, plainName(subject), steps, { isAssigned: equals >= 0 });
  if (equals >= 0) walk.chain(target, named(parts.slice(equals)));
}

/** Walks a name, a value or a type, with the members, calls, indexes and cascades that follow it. */
export function walkChain(walk: DartWalker, [first, ...rest]: readonly Node[], options: Options = {}): Expr {
  if (!first) return unknown;
  const list = childOfType(rest[0]?.firstNamedChild, 'arguments');
  const test =
    first.type === 'identifier' && /^test(?:Widgets)?$/.test(first.text)
      ? defineTest(walk, first, list)
      : false;
  return test ? unknown : follow(walk, startOf(walk, first), stepsOf(rest), options);
}

/** Declares `test('name', …)` as a symbol, if it is written that way. */
function defineTest(walk: DartWalker, callee: Node, list: MaybeNode): boolean {
  const [name, body] = children(list);
  if (!list || !body || name?.firstNamedChild?.type !== 'string_literal') return false;
  const whole = { startIndex: callee.startIndex, endIndex: list.endIndex };
  const title = name.text.replace(/^r?['"]+|['"]+$/g, '').replace(/['"]\s+['"]/g, '');
  // A test is often named after the function that it calls, and must not hide it.
  const id = walk.facts.symbol(
    { name: title, kind: 'function', test: true },
    { whole, name, body },
    walk.facts.newScope(),
  );
  walk.scoped(() => walk.values(list), id);
  return true;
}
