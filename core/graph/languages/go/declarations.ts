import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, type ScopeId, type SymbolId, type SymbolKind, unknown } from '../../facts';
import { arityOf, childOfType, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { readSignature } from './types';
import { type GoWalker, unquoted } from './walker';

function declare(walk: GoWalker, kind: SymbolKind, whole: Node, name: MaybeNode, body?: MaybeNode): SymbolId {
  const text = name?.text ?? '';
  return walk.facts.symbol({ name: text, kind, exported: /^\p{Lu}/u.test(text) }, { whole, name, body });
}

/**
 * Guesses a package's name from its path: by convention the last folder, without a version or a `go-` prefix.
 */
const packageName = (path: string) =>
  path
    .replace(/[./]v\d+$/, '')
    .replace(/^.*\/(go-)?/, '')
    .replace(/[-.]go$/, '');

function importPackage({ facts }: GoWalker, node: Node): void {
  const path = unquoted(field(node, 'path')) ?? '';
  const module = facts.import(path, node);
  const name = field(node, 'name')?.text ?? packageName(path);
  if (name === '.') facts.wildcard(module);
  else facts.alias(name, module);
}

function typeParameters(walk: GoWalker, node: Node): Expr[] {
  return children(field(node, 'type_parameters')).flatMap((declaration) => {
    const bound = walk.field(declaration, 'type');
    return declaration.childrenForFieldName('name').map((name) => walk.facts.typeParameter(name.text, bound));
  });
}

function walkFunction(walk: GoWalker, node: Node) {
  const signature = readSignature(walk, node);
  walk.facts.within(walk.facts.newScope(), undefined, () => {
    for (const { name, value } of [...signature.parameters, ...signature.results])
      if (name) walk.facts.bind(name, value);
    walk.field(node, 'body');
  });
  return signature;
}

/**
 * Declares a function or method. Its body sees the file's names, but not the members of its receiver's type.
 */
function defineFunction(
  walk: GoWalker,
  node: Node,
  kind: SymbolKind,
  receiver?: { name: MaybeNode; value: Expr },
) {
  const { facts } = walk;
  const id = declare(walk, kind, node, field(node, 'name'), field(node, 'body'));
  const symbol = facts.symbolAt(id);
  facts.within(facts.newScope({ parent: fileScope }), id, () => {
    if (receiver?.name) facts.bind(receiver.name.text, receiver.value);
    symbol.typeParameters = typeParameters(walk, node);
    const { parameters, value } = walkFunction(walk, node);
    symbol.value = value;
    symbol.arity = arityOf(parameters.map(({ isRest }) => (isRest ? 'rest' : 'required')));
  });
  symbol.entry = kind === 'function' && symbol.name === 'main';
  symbol.test = /^func (Test|Benchmark|Fuzz)\w*\(\w+ \*testing\./.test(symbol.signature);
}

function defineMethod(walk: GoWalker, node: Node): void {
  const { facts } = walk;
  const receiver = field(node, 'receiver')?.firstNamedChild;
  const type = facts.type(/[\p{L}\p{N}_]+/u.exec(field(receiver, 'type')?.text ?? '')?.[0] ?? '');
  const value = facts.expr('instance', type);
  facts.within(facts.newScope({ extension: { type } }), undefined, () =>
    defineFunction(walk, node, 'method', { name: field(receiver, 'name'), value }),
  );
}

/** Declares the members of a struct or an interface, and returns the types that it embeds. */
function defineMembers(walk: GoWalker, type: Node, scope: ScopeId): Expr[] {
  const { facts } = walk;
  const inside = <Result>(work: () => Result) => facts.within(scope, undefined, work);
  return children(childOfType(type, 'field_declaration_list') ?? type).flatMap((member) => {
    const names = member.childrenForFieldName('name');
    if (member.type === 'method_elem') inside(() => defineFunction(walk, member, 'method'));
    else if (names.length > 0) {
      const value = walk.field(member, 'type');
      for (const name of names)
        facts.symbolAt(inside(() => declare(walk, 'field', member, name))).value = value;
    } else {
      const { target, at } = walk.target(field(member, 'type') ?? member.firstNamedChild);
      const embedded = facts.expr('instance', walk.recordUse('extends', target, at));
      if (at && type.type === 'struct_type') facts.bind(at.text, embedded, scope);
      return embedded;
    }
    return [];
  });
}

function defineType(walk: GoWalker, node: Node): void {
  const { facts } = walk;
  const type = field(node, 'type');
  const hasMembers = type?.type === 'struct_type' || type?.type === 'interface_type';
  const kind =
    type?.type === 'interface_type'
      ? 'interface'
      : node.type === 'type_alias' && !hasMembers
        ? 'type'
        : 'class';
  const id = declare(walk, kind, node, field(node, 'name'), hasMembers ? type.child(1) : undefined);
  const symbol = facts.symbolAt(id);
  facts.within(facts.newScope(), id, () => {
    symbol.typeParameters = typeParameters(walk, node);
    if (hasMembers) symbol.bases = defineMembers(walk, type, facts.newScope({ owner: id }));
    else if (kind === 'type') symbol.value = walk.value(type);
    else facts.bind('[]', facts.expr('element', walk.value(type)), facts.newScope({ owner: id }));
  });
}

function unnamedType(walk: GoWalker, node: Node): Expr {
  if (node.text === 'interface{}') return unknown;
  const scope = walk.facts.newScope();
  const embedded = defineMembers(walk, node, scope);
  return walk.union([walk.facts.expr('record', scope), ...embedded]);
}

function defineVariables(walk: GoWalker, node: Node): void {
  const { facts } = walk;
  const names = node.childrenForFieldName('name').filter((name) => name.isNamed);
  const [type, list] = [field(node, 'type'), field(node, 'value')];
  const ids =
    facts.scope === fileScope ? names.map((name) => declare(walk, 'variable', node, name, list)) : [];
  const values = facts.within(facts.scope, ids[0], () => {
    const [declared, given] = [walk.value(type), walk.spread(list, names.length)];
    return type ? names.map(() => declared) : given;
  });
  if (ids.length === 0) walk.declareLocals(names, values);
  for (const [position, id] of ids.entries()) facts.symbolAt(id).value = values[position];
}

export const declarationRules: NodeRules<GoWalker> = {
  package_clause: () => {},
  import_spec: importPackage,
  function_declaration: (walk, node) => defineFunction(walk, node, 'function'),
  method_declaration: defineMethod,
  func_literal: (walk, node) => walkFunction(walk, node).value,
  ...forTypes('type_spec type_alias', defineType),
  ...forTypes('struct_type interface_type', unnamedType),
  ...forTypes('var_spec const_spec', defineVariables),
};
