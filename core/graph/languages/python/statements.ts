import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { annotated } from './annotations';
import { assume, assuming } from './narrowing';
import { mountRouterUrls } from './rest-framework';
import { keyword, lastName, type PythonWalker } from './walker';
import { recordWrapped } from './wrappers';

const importedNames = (node: Node) =>
  node
    .childrenForFieldName('name')
    .map((item) => ({ name: field(item, 'name') ?? item, alias: field(item, 'alias') }));

function importFrom({ facts, declarationScope }: PythonWalker, node: Node): void {
  const module = facts.import(field(node, 'module_name')?.text ?? '', node, isForTypesOnly(node));
  if (childOfType(node, 'wildcard_import')) facts.wildcard(module);
  for (const { name, alias } of importedNames(node)) {
    const member = facts.member(module, name.text);
    facts.alias((alias ?? name).text, member, declarationScope);
    facts.use('import', member, name);
  }
}

function importModules({ facts, declarationScope }: PythonWalker, node: Node): void {
  for (const { name, alias } of importedNames(node)) {
    const module = facts.import(name.text, name, isForTypesOnly(node));
    const top = name.firstNamedChild?.text ?? '';
    facts.alias(alias?.text ?? top, alias ? module : facts.expr('module', top), declarationScope);
  }
}

const isForTypesOnly = (statement: Node) =>
  field(statement.parent?.parent, 'condition')?.text.endsWith('TYPE_CHECKING');

/**
 * Returns an assignment's value. A type alias or a type variable evaluates to a value of the type that it
 * names.
 */
function assigned(walk: PythonWalker, right: Node, type: MaybeNode): Expr {
  if (lastName(right) === 'TypeVar') return annotated(walk, keyword(right, 'bound'));
  const isAlias =
    type?.text.endsWith('TypeAlias') || (right.type === 'subscript' && /^[A-Z][a-z]/.test(lastName(right)));
  return isAlias ? annotated(walk, right) : walk.value(right);
}

function assignment(walk: PythonWalker, node: Node) {
  const [left, type, right] = [field(node, 'left'), field(node, 'type'), field(node, 'right')];
  const value = !right || right.type === 'none' ? undefined : assigned(walk, right, type);
  if (type && !/\b(TypeAlias|Final)$/.test(type.text)) walk.assign(left, annotated(walk, type), node, true);
  else walk.assign(left, value, node);
  if (left && lastName(right) === 'TypeVar') walk.typeVariables.set(left.text, value ?? unknown);
  if (left?.text === 'urlpatterns') mountRouterUrls(walk, right);
  const variable = left ? walk.variable(left.text) : undefined;
  if (variable !== undefined && right) recordWrapped(walk, variable, right);
  return value;
}

/** Binds the name in `with … as name`, `except … as name` and `case … as name`. */
function asPattern(walk: PythonWalker, node: Node): void {
  const { facts } = walk;
  const subject = node.firstNamedChild;
  const clause = node.parent;
  if (clause?.type === 'with_item') {
    const enter = clause.parent?.parent?.firstChild?.type === 'async' ? '__aenter__' : '__enter__';
    walk.assign(node.lastNamedChild, facts.expr('call', facts.member(walk.value(subject), enter)), node);
  } else {
    const types = subject?.type === 'tuple' ? children(subject) : [subject];
    walk.assign(node.lastNamedChild, walk.union(types.map((type) => annotated(walk, type))), node);
  }
}

function loop(walk: PythonWalker, node: Node): void {
  walk.assign(field(node, 'left'), walk.facts.expr('element', walk.field(node, 'right')), node);
  walk.field(node, 'body');
  walk.field(node, 'alternative');
}

/**
 * Walks a block. It may not have run, so afterwards each local that it assigned has the union of the old and
 * new values.
 */
function block(walk: PythonWalker, node: Node): void {
  const { facts } = walk;
  const before = facts.scope;
  walk.values(node);
  const after = facts.scope;
  if (after === before || node.parent?.type === 'with_statement') return;
  facts.scope = facts.newScope({ parent: before });
  for (let scope = after; scope > before; scope = facts.scopeAt(scope).parent ?? before)
    for (const { name } of facts.scopeAt(scope).bindings)
      if (!walk.isBound(name))
        facts.bind(name, walk.union([before, after].map((at) => facts.expr('name', name, at))));
}

/** Walks the `elif` and `else` clauses, each of which runs only if the conditions before it failed. */
function walkAlternatives(walk: PythonWalker, failed: MaybeNode, [next, ...rest]: Node[]): void {
  if (!next) return;
  assuming(walk, failed, false, () => {
    walk.value(next);
    walkAlternatives(walk, field(next, 'condition'), rest);
  });
}

/** Walks an `if`. The functions called under `if __name__ == '__main__'` are marked as entry points. */
function conditional(walk: PythonWalker, node: Node): void {
  const { uses, symbols } = walk.facts.facts;
  const [before, condition, consequence] = [
    uses.length,
    field(node, 'condition'),
    field(node, 'consequence'),
  ];
  walk.value(condition);
  assuming(walk, condition, true, () => walk.value(consequence));
  walkAlternatives(walk, condition, node.childrenForFieldName('alternative'));
  if (
    node.type === 'if_statement' &&
    /^(?:return|raise|continue|break)_/.test(children(consequence).at(-1)?.type ?? '')
  )
    assume(walk, condition, false);
  if (!/^__name__\s*==\s*.__main__.$/.test(field(node, 'condition')?.text ?? '')) return;
  const called = new Set(uses.slice(before).flatMap((use) => (use.kind === 'call' ? use.name : [])));
  for (const symbol of symbols)
    if (symbol.kind === 'function' && called.has(symbol.name)) symbol.entry = true;
}

export const statementRules: NodeRules<PythonWalker> = {
  import_statement: importModules,
  import_from_statement: importFrom,
  future_import_statement: () => {},
  assignment,
  augmented_assignment(walk, node) {
    walk.values(node);
    if (field(node, 'left')?.text === 'urlpatterns') mountRouterUrls(walk, field(node, 'right'));
  },
  block,
  as_pattern: asPattern,
  ...forTypes('if_statement elif_clause', conditional),
  assert_statement(walk, node) {
    walk.values(node);
    assume(walk, node.firstNamedChild, true);
  },
  type_alias_statement(walk, node) {
    const [name, ...parameters] = node.firstNamedChild?.descendantsOfType('identifier') ?? [];
    for (const { text } of parameters) walk.facts.probe(text);
    walk.assign(name, annotated(walk, node.lastNamedChild), node);
  },
  splat_pattern: (walk, node) => walk.assign(node.firstNamedChild ?? undefined, unknown, node),
  ...forTypes('for_statement for_in_clause', loop),
  ...forTypes('global_statement nonlocal_statement', (walk: PythonWalker, node: Node) => {
    for (const name of children(node)) walk.frame.fixedNames.add(name.text);
    if (node.type === 'global_statement')
      walk.frame.globalNames = new Set([
        ...(walk.frame.globalNames ?? []),
        ...children(node).map(({ text }) => text),
      ]);
  }),
  named_expression(walk, node) {
    const value = walk.field(node, 'value');
    walk.assign(field(node, 'name'), value, node);
    return value;
  },
  return_statement(walk, { firstNamedChild: result }) {
    if (result && result.type !== 'none') walk.frame.results.push(walk.value(result));
  },
  yield(walk, node) {
    const value = walk.value(node.firstNamedChild);
    walk.frame.yields.push(node.child(1)?.type === 'from' ? walk.facts.expr('element', value) : value);
  },
  keyword_pattern: (walk, node) => walk.value(node.namedChild(1)),
  /** This node is reached only in a `case` pattern, where a bare name captures a value. */
  dotted_name(walk, node) {
    const [first, ...rest] = children(node);
    if (rest.length === 0 && node.parent?.type !== 'class_pattern') walk.assign(first, unknown, node);
    else
      rest.reduce(
        (of, name) => walk.recordUse('reference', walk.facts.member(of, name.text), name),
        walk.value(first),
      );
  },
};
