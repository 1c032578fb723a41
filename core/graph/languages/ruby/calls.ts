import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { aliasMethod, bindParameters, generateMethod } from './definitions';
import { type RubyWalker, textOf } from './walker';

const changesSelf = /^(new|define|define_method|(instance|class|module)_(eval|exec))$/;
const iterates = /^(each|each_with_index|map|flat_map|select|reject|find|any\?|all\?|sort_by)$/;

/**
 * Handles calls that declare something, such as `require` and `attr_reader`. Returns whether this call was
 * one.
 */
function declares(walk: RubyWalker, node: Node, name: string, given: Node[]): boolean {
  const { facts, context } = walk;
  const path = textOf(given.at(-1));
  if (/^(require|require_relative|autoload)$/.test(name) && path) {
    facts.import(name === 'require_relative' ? `./${path}` : path, node);
    return true;
  }
  if (!context.type || context.method) return false;
  if (/^(include|prepend|extend)$/.test(name)) {
    for (const mixin of given.filter(({ type }) => type !== 'self').reverse()) {
      const { target, at } = walk.constant(mixin);
      facts
        .symbolAt(context.type.id)
        .bases?.unshift(facts.expr('instance', walk.recordUse('extends', target, at)));
    }
  } else if (/^attr_(reader|writer|accessor)$/.test(name)) {
    for (const symbol of given.filter(textOf)) {
      const attribute = textOf(symbol) ?? '';
      const value = facts.member(facts.expr('this', context.type.scope), `@${attribute}`);
      if (name !== 'attr_writer') generateMethod(walk, attribute, node, symbol, value);
      if (name !== 'attr_reader') generateMethod(walk, `${attribute}=`, node, symbol, value);
    }
  } else if (name === 'alias_method') aliasMethod(walk, node, given);
  else return false;
  return true;
}

/** Walks a block. A method defined in it belongs to whatever runs the block, not to the enclosing class. */
function walkBlock(walk: RubyWalker, block: MaybeNode, first = unknown, isSelfUnknown = false): void {
  if (!block) return;
  const { facts, context } = walk;
  // A block in a class's body, such as a callback or a test, is often run on an instance.
  const instance = context.type && !context.method ? facts.expr('this', context.type.scope) : undefined;
  const self = instance === undefined ? context.self : walk.union([instance, context.self ?? unknown]);
  const change = isSelfUnknown ? { self: unknown, type: undefined } : { self };
  facts.within(facts.newScope(), undefined, () =>
    walk.at({ ...change, locals: new Map(context.locals) }, () => {
      bindParameters(walk, field(block, 'parameters'), first);
      walk.field(block, 'body');
    }),
  );
}

function superMethod({ facts, context: { type, method } }: RubyWalker): Expr {
  return type && method ? facts.member(facts.expr('super', type.scope), method.name) : unknown;
}

function call(walk: RubyWalker, node: Node): Expr {
  const { facts, context } = walk;
  const [receiver, method] = [field(node, 'receiver'), field(node, 'method')];
  const name = method?.text ?? 'call';
  const given = children(field(node, 'arguments'));
  if (!receiver && declares(walk, node, name, given)) return unknown;
  if (receiver?.type === 'self' && name === 'class' && context.type)
    return facts.expr('symbol', context.type.id);
  const counted = given.filter(({ type }) => type !== 'block_argument');
  const count = counted.some(({ type }) => /splat|forward|pair/.test(type)) ? null : counted.length;
  const values = given.map((argument) => walk.value(argument));
  if (name === 'new') {
    const { target, at } = receiver
      ? walk.constant(receiver)
      : { target: context.self ?? unknown, at: method };
    const isFactory = /^(Class|Module|Struct)$/.test(receiver?.text ?? '');
    walkBlock(walk, field(node, 'block'), unknown, true);
    return isFactory
      ? unknown
      : facts.expr('call', walk.recordUse('call', target, at ?? method, count), ...values);
  }
  const of = walk.value(receiver);
  const target = receiver
    ? facts.member(of, name)
    : name === 'super'
      ? superMethod(walk)
      : walk.ownMethod(name);
  walk.recordUse('call', target, method, count);
  const yielded = iterates.test(name) ? facts.expr('element', of) : name === 'tap' ? of : unknown;
  walkBlock(walk, field(node, 'block'), yielded, changesSelf.test(name));
  if (/^(dup|clone|freeze|tap)$/.test(name)) return of;
  return facts.expr('call', target, ...values, ...(field(node, 'block') ? [unknown] : []));
}

export const callRules: NodeRules<RubyWalker> = {
  call,
  identifier(walk, node) {
    const { facts, context } = walk;
    if (context.locals.has(node.text)) return facts.name(node.text);
    const target = node.text === 'new' ? (context.self ?? unknown) : walk.ownMethod(node.text);
    return facts.expr('call', walk.recordUse('call', target, node, 0));
  },
  super: (walk, node) => walk.facts.expr('call', walk.recordUse('call', superMethod(walk), node, null)),
  ...forTypes('lambda block do_block', (walk: RubyWalker, node: Node) => walkBlock(walk, node)),
};
