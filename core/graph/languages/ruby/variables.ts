import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import type { RubyWalker } from './walker';

function assignInstanceVariable(walk: RubyWalker, name: Node, value: Expr | undefined, whole: Node): void {
  const { facts, context } = walk;
  if (!context.type) return;
  const { id, scope } = context.type;
  const known = facts.facts.symbols.findLast((symbol) => symbol.scope === scope && symbol.name === name.text);
  if (known) known.value = walk.union([known.value, value].filter((option) => option !== undefined));
  else
    facts.within(scope, id, () =>
      facts.symbol({ name: name.text, kind: 'field', value }, { whole, name, body: field(whole, 'right') }),
    );
}

/** Binds an assignment's target. `value` is `undefined` for `nil`, which says nothing about the type. */
function assign(walk: RubyWalker, target: MaybeNode, value: Expr | undefined, whole: Node): void {
  const { facts } = walk;
  switch (target?.type) {
    case 'identifier':
      walk.bindLocal(target.text, value);
      break;
    case 'instance_variable':
      assignInstanceVariable(walk, target, value, whole);
      break;
    case 'constant':
      facts.symbol(
        { name: target.text, kind: 'variable', value, exported: true },
        { whole, name: target, body: field(whole, 'right') },
      );
      break;
    case 'call': {
      const method = field(target, 'method');
      walk.recordUse('call', facts.member(walk.field(target, 'receiver'), `${method?.text}=`), method, 1);
      break;
    }
    case 'left_assignment_list':
    case 'destructured_left_assignment':
    case 'rest_assignment':
    case 'exception_variable':
      for (const item of children(target)) assign(walk, item, unknown, whole);
      break;
    default:
      walk.value(target);
  }
}

function assignment(walk: RubyWalker, node: Node): Expr | undefined {
  const right = field(node, 'right');
  const value = right?.type === 'nil' ? undefined : walk.value(right);
  assign(walk, field(node, 'left'), value, node);
  return value;
}

export const variableRules: NodeRules<RubyWalker> = {
  ...forTypes('assignment operator_assignment', assignment),
  ...forTypes('constant scope_resolution', (walk: RubyWalker, node: Node) => {
    const { target, at } = walk.constant(node);
    return walk.recordUse('reference', target, at);
  }),
  ...forTypes('string simple_symbol integer float regex true false', (walk: RubyWalker, node: Node) =>
    walk.literal(node),
  ),
  self: (walk) => walk.context.self,
  instance_variable: (walk, node) =>
    walk.context.type &&
    walk.recordUse('reference', walk.facts.member(walk.context.self ?? unknown, node.text), node),
  array: (walk, node) => walk.facts.expr('list', walk.union(walk.values(node))),
  exception_variable: (walk, node) => assign(walk, node, unknown, node),
  conditional: (walk, node) => walk.union(walk.values(node).slice(1)),
  binary(walk, node) {
    const operands = walk.values(node);
    return field(node, 'operator')?.type === '||' ? walk.union(operands) : unknown;
  },
  for(walk, node) {
    assign(walk, field(node, 'pattern'), unknown, node);
    walk.field(node, 'value');
    walk.field(node, 'body');
  },
};
