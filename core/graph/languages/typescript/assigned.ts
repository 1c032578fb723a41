import { type Expr, type ScopeId, type SymbolId, unknown } from '../../facts';
import { declareFunction, isInFunction } from './functions';
import { field, isFunction, type SyntaxNode, type Walk } from './syntax';

/** Returns the symbol that a name refers to, if the file has already declared it. */
function declaredAs({ facts }: Walk, name: string): SymbolId | undefined {
  for (let id: ScopeId | undefined = facts.scope; id !== undefined; id = facts.scopeAt(id).parent) {
    const binding = facts.scopeAt(id).bindings.find((one) => one.name === name);
    const node = binding && facts.facts.expressions[binding.value];
    if (node) return node[0] === 'symbol' ? node[1] : undefined;
  }
  return undefined;
}

function membersOf({ facts }: Walk, owner: SymbolId): ScopeId {
  const symbol = facts.symbolAt(owner);
  if (symbol.members !== undefined) return symbol.members;
  const scope = facts.newScope({ owner });
  if (symbol.kind !== 'variable') return scope;
  const [record, held] = [facts.expr('record', scope), facts.facts.expressions[symbol.value ?? unknown]];
  // The members are added to the object itself, since `module.exports` may refer to it too.
  if (held?.[0] === 'record') facts.wildcard(record, held[1]);
  else symbol.value = facts.expr('union', symbol.value ?? unknown, record);
  return scope;
}

/**
 * Declares the method that `app.init = function …` or `Type.prototype.run = function …` creates. Returns
 * `undefined` for any other assignment.
 */
export function declareAssigned(walk: Walk, node: SyntaxNode): Expr | undefined {
  const { facts } = walk;
  const [left, value] = [field(node, 'left'), field(node, 'right')];
  if (left?.type !== 'member_expression' || !value || !isFunction(value)) return undefined;
  const [, holder = '', prototype] = /^([\w$]+)(\.prototype)?$/.exec(walk.text(field(left, 'object'))) ?? [];
  const owner = declaredAs(walk, holder);
  if (owner === undefined) return undefined;
  const symbol = facts.symbolAt(owner);
  // In another scope, the assignment only replaces a method temporarily, as a test's mock does.
  if (symbol.scope !== facts.scope) return undefined;
  if (prototype && symbol.kind === 'function') symbol.kind = 'class';
  const [name, self] = [field(left, 'property'), facts.expr('symbol', owner)];
  return facts.within(membersOf(walk, owner), undefined, () =>
    declareFunction(
      walk,
      value,
      {
        name: walk.text(name),
        kind: 'method',
        static: !prototype && symbol.kind === 'class' ? true : undefined,
      },
      { whole: node, name, self: prototype ? facts.expr('instance', self) : self },
    ),
  );
}

/**
 * Declares the function of `helpers.each = function …` inside another function, which is how a script that predates
 * modules writes its parts. The object is not known, so the name is bound nowhere.
 */
export function declareAssignedInFunction(walk: Walk, node: SyntaxNode, expected: Expr): Expr | undefined {
  const [left, value] = [field(node, 'left'), field(node, 'right')];
  const name =
    left?.type === 'member_expression' && field(left, 'object')?.type !== 'this' && field(left, 'property');
  if (!name || value?.type !== 'function_expression' || !isInFunction(walk)) return undefined;
  return walk.facts.within(walk.facts.newScope(), undefined, () =>
    declareFunction(walk, value, { name: walk.text(name), kind: 'method' }, { whole: node, name, expected }),
  );
}
