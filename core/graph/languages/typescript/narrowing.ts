import { type Expr, fileScope, type ScopeId } from '../../facts';
import { field, type Syntax, type Walk } from './syntax';

/** A guard's result is a record that holds, under this name, the type that it tests for. */
export const guarded = '[is]';

const guardName = /^(?:is|has)[A-Z]/;

type Finding = [name: string, type: Expr];

export const operatorOf = ({ facts }: Walk, node: Syntax) =>
  facts.source.slice(field(node, 'left')?.endIndex, field(node, 'right')?.startIndex).trim();

/** A dotted name, without recording another use of it. */
function pathOf(walk: Walk, node: Syntax | undefined): Expr | undefined {
  if (node?.type === 'identifier') return walk.facts.name(walk.text(node));
  const of = node?.type === 'member_expression' ? pathOf(walk, field(node, 'object')) : undefined;
  return of && walk.facts.member(of, walk.text(field(node, 'property')));
}

/** `isCat(pet)` or `pet.isCat()`. */
function fromGuard(walk: Walk, call: Syntax): Finding[] {
  const { facts } = walk;
  const callee = field(call, 'function');
  const subject = field(call, 'arguments')?.children[0] ?? field(callee, 'object');
  if (subject?.type !== 'identifier' || !guardName.test(walk.text(field(callee, 'property') ?? callee)))
    return [];
  const guard = pathOf(walk, callee);
  if (!guard) return [];
  const type = facts.member(facts.expr('call', guard), guarded);
  return [[walk.text(subject), facts.expr('narrowed', facts.name(walk.text(subject)), type)]];
}

/** What a condition says of the types of names, if it comes out as `holds`. */
function findings(walk: Walk, node: Syntax | undefined, holds: boolean): Finding[] {
  switch (node?.type) {
    case 'parenthesized_expression':
      return findings(walk, node.children[0], holds);
    case 'unary_expression':
      return walk.facts.source[node.startIndex] === '!'
        ? findings(walk, field(node, 'argument'), !holds)
        : [];
    case 'call_expression':
      return holds ? fromGuard(walk, node) : [];
    case 'binary_expression': {
      const [left, right, operator] = [field(node, 'left'), field(node, 'right'), operatorOf(walk, node)];
      if (operator === (holds ? '&&' : '||'))
        return [left, right].flatMap((side) => findings(walk, side, holds));
      const type = holds && operator === 'instanceof' && left?.type === 'identifier' && pathOf(walk, right);
      return type ? [[walk.text(left), walk.facts.expr('instance', type)]] : [];
    }
    default:
      return [];
  }
}

/** Hiding any other name would hide the uses of a symbol. */
function isLocal({ facts }: Walk, name: string): boolean {
  for (let id: ScopeId = facts.scope; id !== fileScope; id = facts.scopeAt(id).parent ?? fileScope)
    if (facts.scopeAt(id).bindings.some((binding) => binding.name === name)) return true;
  return false;
}

function assume(walk: Walk, condition: Syntax | undefined, holds: boolean): void {
  const { facts } = walk;
  const found = new Map(findings(walk, condition, holds).filter(([name]) => isLocal(walk, name)));
  if (found.size > 0) facts.scope = facts.newScope();
  for (const [name, type] of found) facts.bind(name, type);
}

/** Walks what runs only when the condition comes out as `holds`. */
export function assuming(walk: Walk, condition: Syntax | undefined, holds: boolean, work: () => Expr): Expr {
  return walk.facts.within(walk.facts.scope, undefined, () => {
    assume(walk, condition, holds);
    return work();
  });
}

function leaves(node: Syntax | undefined): boolean {
  if (node?.type === 'statement_block') return leaves(node.children.at(-1));
  return /^(?:return|throw|continue|break)_statement$/.test(node?.type ?? '');
}

/** After `if (…) return`, the rest of a block runs only when the condition fails. */
export function walkStatements(walk: Walk, block: Syntax): void {
  const { facts } = walk;
  const home = facts.scopeAt(facts.scope).bindings;
  for (const statement of block.children) {
    const { bindings } = facts.scopeAt(facts.scope);
    const before = bindings.length;
    walk.value(statement);
    // What is declared further down is still the whole block's.
    if (bindings !== home) home.push(...bindings.slice(before));
    if (statement.type === 'if_statement' && leaves(field(statement, 'consequence')))
      assume(walk, field(statement, 'condition'), false);
  }
}
