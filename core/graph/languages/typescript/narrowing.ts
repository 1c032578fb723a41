import { type Expr, fileScope, type ScopeId } from '../../facts';
import { field, type SyntaxNode, type Walk } from './syntax';
import { named } from './wrappers';

/** A type guard returns a record whose member of this name is the type that it tests for. */
export const guarded = '[is]';

const guardName = /^(?:is|has)[A-Z]/;

type Narrowing = [name: string, type: Expr];

export const operatorOf = ({ facts }: Walk, node: SyntaxNode) =>
  facts.source.slice(field(node, 'left')?.endIndex, field(node, 'right')?.startIndex).trim();

/** Returns the narrowing that a call such as `isCat(pet)` or `pet.isCat()` implies. */
function fromGuard(walk: Walk, call: SyntaxNode): Narrowing[] {
  const { facts } = walk;
  const callee = field(call, 'function');
  const subject = field(call, 'arguments')?.children[0] ?? field(callee, 'object');
  if (subject?.type !== 'identifier' || !guardName.test(walk.text(field(callee, 'property') ?? callee)))
    return [];
  const guard = named(walk, callee);
  if (!guard) return [];
  const type = facts.member(facts.expr('call', guard), guarded);
  return [[walk.text(subject), facts.expr('narrowed', facts.name(walk.text(subject)), type)]];
}

/** Returns the types to which a condition narrows names when it evaluates to `holds`. */
function narrowingsOf(walk: Walk, node: SyntaxNode | undefined, holds: boolean): Narrowing[] {
  switch (node?.type) {
    case 'parenthesized_expression':
      return narrowingsOf(walk, node.children[0], holds);
    case 'unary_expression':
      return walk.facts.source[node.startIndex] === '!'
        ? narrowingsOf(walk, field(node, 'argument'), !holds)
        : [];
    case 'call_expression':
      return holds ? fromGuard(walk, node) : [];
    case 'binary_expression': {
      const [left, right, operator] = [field(node, 'left'), field(node, 'right'), operatorOf(walk, node)];
      if (operator === (holds ? '&&' : '||'))
        return [left, right].flatMap((side) => narrowingsOf(walk, side, holds));
      const type = holds && operator === 'instanceof' && left?.type === 'identifier' && named(walk, right);
      return type ? [[walk.text(left), walk.facts.expr('instance', type)]] : [];
    }
    default:
      return [];
  }
}

/**
 * Checks whether a name is local. Only locals are narrowed, since shadowing any other name would hide the
 * uses of a symbol.
 */
function isLocal({ facts }: Walk, name: string): boolean {
  for (let id: ScopeId = facts.scope; id !== fileScope; id = facts.scopeAt(id).parent ?? fileScope)
    if (facts.scopeAt(id).bindings.some((binding) => binding.name === name)) return true;
  return false;
}

function assume(walk: Walk, condition: SyntaxNode | undefined, holds: boolean): void {
  const { facts } = walk;
  const found = new Map(narrowingsOf(walk, condition, holds).filter(([name]) => isLocal(walk, name)));
  if (found.size > 0) facts.scope = facts.newScope();
  for (const [name, type] of found) facts.bind(name, type);
}

/** Walks code that runs only when the condition evaluates to `holds`. */
export function assuming(
  walk: Walk,
  condition: SyntaxNode | undefined,
  holds: boolean,
  work: () => Expr,
): Expr {
  return walk.facts.within(walk.facts.scope, undefined, () => {
    assume(walk, condition, holds);
    return work();
  });
}

function exitsBlock(node: SyntaxNode | undefined): boolean {
  if (node?.type === 'statement_block') return exitsBlock(node.children.at(-1));
  return /^(?:return|throw|continue|break)_statement$/.test(node?.type ?? '');
}

/**
 * Walks a block. After `if (…) return`, the remaining statements are narrowed by the opposite of the
 * condition.
 */
export function walkStatements(walk: Walk, block: SyntaxNode): void {
  const { facts } = walk;
  const home = facts.scopeAt(facts.scope).bindings;
  for (const statement of block.children) {
    const { bindings } = facts.scopeAt(facts.scope);
    const before = bindings.length;
    walk.value(statement);
    // A declaration after a narrowing still belongs to the whole block.
    if (bindings !== home) home.push(...bindings.slice(before));
    if (statement.type === 'if_statement' && exitsBlock(field(statement, 'consequence')))
      assume(walk, field(statement, 'condition'), false);
  }
}
