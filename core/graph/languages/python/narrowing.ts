import { type Expr, fileScope } from '../../facts';
import { children, field, type MaybeNode } from '../walker';
import { dotted } from './mounts';
import { argumentsOf, type PythonWalker } from './walker';

/** Returns the types that `isinstance` gives to locals when a condition evaluates to `holds`. */
function narrowingsOf(walk: PythonWalker, node: MaybeNode, holds: boolean): [name: string, type: Expr][] {
  if (node?.type === 'parenthesized_expression') return narrowingsOf(walk, node.firstNamedChild, holds);
  if (node?.type === 'not_operator') return narrowingsOf(walk, node.firstNamedChild, !holds);
  if (node?.type === 'boolean_operator')
    return field(node, 'operator')?.type === (holds ? 'and' : 'or')
      ? children(node).flatMap((side) => narrowingsOf(walk, side, holds))
      : [];
  const [subject, type] = field(node, 'function')?.text === 'isinstance' ? argumentsOf(node) : [];
  const { facts, frame } = walk;
  if (!subject || frame.scope === fileScope || walk.inClass || !walk.isBound(subject.text, frame.scope))
    return [];
  const types = (type?.type === 'tuple' ? children(type) : [type]).map((one) =>
    facts.expr('instance', dotted(walk, one)),
  );
  return [
    [subject.text, facts.expr(holds ? 'narrowed' : 'excluded', facts.name(subject.text), walk.union(types))],
  ];
}

/** Narrows locals for the rest of the block, and returns their names. */
export function assume(walk: PythonWalker, condition: MaybeNode, holds: boolean): string[] {
  const { facts } = walk;
  const found = new Map(narrowingsOf(walk, condition, holds));
  if (found.size > 0) facts.scope = facts.newScope();
  for (const [name, type] of found) facts.bind(name, type);
  return [...found.keys()];
}

/** Walks code that runs only when the condition evaluates to `holds`. What it assigns outlasts the narrowing. */
export function assuming<Result>(
  walk: PythonWalker,
  condition: MaybeNode,
  holds: boolean,
  work: () => Result,
): Result {
  const { facts } = walk;
  const before = facts.scope;
  const names = assume(walk, condition, holds);
  const inside = facts.scope;
  const result = work();
  const after = facts.scope;
  if (after === inside) facts.scope = before;
  else if (names.length > 0) {
    facts.scope = facts.newScope();
    for (const name of names)
      for (const scope of walk.isBound(name, after) ? [before, after] : [before])
        facts.bind(name, facts.expr('name', name, scope));
  }
  return result;
}
