import { type Expr, fileScope } from '../../facts';
import { declareFunction } from './functions';
import { decoratorsOf } from './nest';
import {
  child,
  field,
  isFunction,
  literal,
  nameOf,
  type SyntaxNode,
  type SyntaxRules,
  type Walk,
} from './syntax';
import { recordWrapped, wrappedIn } from './wrappers';

/**
 * Declares a symbol for `export default memo(View)`. Without one, nothing would link its importers to `View`.
 */
function declareResult(walk: Walk, value: SyntaxNode, whole: SyntaxNode): Expr {
  const { facts } = walk;
  const id = facts.symbol({ name: 'default', kind: 'variable' }, { whole, body: value }, facts.newScope());
  facts.symbolAt(id).value = facts.within(facts.scope, id, () => walk.value(value));
  recordWrapped(walk, id, value);
  return facts.expr('symbol', id);
}

/** CommonJS also exports the members of its value, so there only a known wrapper gets a symbol. */
function isWrapping(walk: Walk, value: SyntaxNode, whole: SyntaxNode): boolean {
  const call = /^(?:as|satisfies)_expression$/.test(value.type) ? value.children[0] : value;
  return (
    call?.type === 'call_expression' &&
    (whole.type === 'export_statement' || wrappedIn(walk, call)?.isKnown === true)
  );
}

function exportValue(walk: Walk, name: string, value: SyntaxNode, whole: SyntaxNode): Expr {
  const { facts } = walk;
  const traits = { name: walk.text(field(value, 'name')) || name, kind: 'function', exported: true } as const;
  const exported = isFunction(value)
    ? facts.within(facts.newScope(), undefined, () =>
        declareFunction(walk, value, traits, { whole, name: field(value, 'name') }),
      )
    : name === 'default' && isWrapping(walk, value, whole)
      ? declareResult(walk, value, whole)
      : walk.value(value);
  facts.alias(name, exported, walk.exports);
  return exported;
}

/**
 * Walks an assignment to `module.exports` or to one of its members. Returns `undefined` for any other
 * assignment.
 */
export function exportCommonJs(walk: Walk, node: SyntaxNode): Expr | undefined {
  const [match, name] =
    /^(?:module\.exports|(?:module\.)?exports\.(\w+))$/.exec(walk.text(field(node, 'left'))) ?? [];
  const value = field(node, 'right');
  if (!match || !value) return undefined;
  const exported = exportValue(walk, name ?? 'default', value, node);
  if (!name) walk.facts.wildcard(exported, walk.exports);
  const isBound = walk.facts.scopeAt(fileScope).bindings.some((binding) => binding.name === 'exports');
  if (!isBound) walk.facts.bind('exports', walk.facts.expr('record', walk.exports), fileScope);
  return exported;
}

function moduleOf(walk: Walk, node: SyntaxNode, specifiers: readonly SyntaxNode[]): Expr | undefined {
  const specifier = literal(
    walk,
    field(node, 'source') ?? field(child(node, 'import_require_clause'), 'source'),
  );
  const typeOnly =
    child(node, 'type') || (specifiers.length > 0 && specifiers.every((part) => child(part, 'type')));
  return specifier === undefined ? undefined : walk.facts.import(specifier, node, Boolean(typeOnly));
}

function linkSpecifiers(
  walk: Walk,
  specifiers: readonly SyntaxNode[],
  module: Expr | undefined,
  scope: number,
): void {
  const { facts } = walk;
  for (const specifier of specifiers) {
    const name = field(specifier, 'name') ?? specifier;
    const target =
      module === undefined ? facts.name(nameOf(walk, name)) : facts.member(module, nameOf(walk, name));
    facts.use('import', target, name);
    facts.alias(nameOf(walk, field(specifier, 'alias') ?? name), target, scope);
  }
}

export const imports: SyntaxRules = {
  import_statement(walk, node) {
    const { facts } = walk;
    const clause = child(node, 'import_clause') ?? child(node, 'import_require_clause');
    const [main, all] = [child(clause, 'identifier'), child(clause, 'namespace_import')];
    const specifiers = child(clause, 'named_imports')?.children ?? [];
    const module = moduleOf(walk, node, main ? [] : specifiers);
    if (module === undefined) return undefined;
    linkSpecifiers(walk, specifiers, module, facts.scope);
    if (all) facts.bind(walk.text(all.children[0]), module);
    if (main) {
      const target = facts.member(module, 'default');
      facts.use('import', target, main);
      facts.alias(
        walk.text(main),
        clause?.type === 'import_clause' ? target : facts.expr('union', module, target),
      );
    }
    return undefined;
  },

  export_statement(walk, node) {
    const { facts } = walk;
    const [clause, all, declaration] = [
      child(node, 'export_clause'),
      child(node, 'namespace_export'),
      field(node, 'declaration'),
    ];
    const module = moduleOf(walk, node, clause?.children ?? []);
    const isTop = facts.scope === fileScope;
    if (clause) linkSpecifiers(walk, clause.children, module, walk.exports);
    else if (module !== undefined && all) facts.bind(nameOf(walk, all.children[0]), module, walk.exports);
    else if (module !== undefined) facts.wildcard(module, walk.exports);
    else if (declaration) {
      const { bindings } = facts.scopeAt(facts.scope);
      const before = bindings.length;
      walk.exportDecorators = decoratorsOf(node);
      for (const part of node.children) walk.value(part);
      for (const { name, value } of isTop ? bindings.slice(before) : [])
        facts.alias(child(node, 'default') ? 'default' : name, value, walk.exports);
    } else exportValue(walk, 'default', node.children.at(-1) ?? node, node);
    return undefined;
  },
};

export function markExported({ facts, exports }: Walk): void {
  const { symbols, expressions } = facts.facts;
  const nodes = facts.scopeAt(exports).bindings.map(({ value }) => expressions[value]);
  const keys = new Set(
    nodes.map((node) => (node?.[0] === 'symbol' || node?.[0] === 'name' ? node[1] : undefined)),
  );
  const isScript = facts.facts.imports.length === 0 && nodes.length === 0;
  for (const [id, symbol] of symbols.entries()) {
    if (isScript && symbol.scope === fileScope) symbol.global = true;
    const isMember =
      facts.scopeAt(symbol.scope).owner !== undefined && !/^(?:private\b|#)/.test(symbol.signature);
    if (
      keys.has(id) ||
      (symbol.scope === fileScope && keys.has(symbol.name)) ||
      (isMember && symbols[symbol.parent ?? -1]?.exported)
    )
      symbol.exported = true;
    if (symbol.scope === fileScope && symbol.name === 'main' && symbol.kind === 'function')
      symbol.entry = true;
  }
}
