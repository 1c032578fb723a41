import type { Node } from 'web-tree-sitter';
import {
  callKey,
  delegateKey,
  type Expr,
  fileScope,
  type ScopeId,
  type SymbolId,
  type SymbolKind,
  unknown,
} from '../../facts';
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
  receiver?: { name: MaybeNode; value: Expr; outer: ScopeId },
) {
  const { facts } = walk;
  const id = declare(walk, kind, node, field(node, 'name'), field(node, 'body'));
  // A method of an interface also sees that interface's type parameters.
  const parent = receiver?.outer ?? facts.scopeAt(facts.scope).parent ?? fileScope;
  const symbol = facts.symbolAt(id);
  facts.within(facts.newScope({ parent }), id, () => {
    if (receiver?.name) facts.bind(receiver.name.text, receiver.value);
    symbol.typeParameters = typeParameters(walk, node);
    const { parameters, value } = walkFunction(walk, node);
    symbol.value = value;
    symbol.arity = arityOf(parameters.map(({ isRest }) => (isRest ? 'rest' : 'required')));
  });
  symbol.entry = kind === 'function' && symbol.name === 'main';
  symbol.test = /^func (Test|Benchmark|Fuzz)\w*\(\w+ \*testing\./.test(symbol.signature);
}

/** Returns the member under which a generic type keeps a type parameter, so that its methods find the constraint. */
const boundKey = (position: number) => `[${position}]`;

function defineMethod(walk: GoWalker, node: Node): void {
  const { facts } = walk;
  const receiver = field(node, 'receiver')?.firstNamedChild;
  const type = facts.type(/[\p{L}\p{N}_]+/u.exec(field(receiver, 'type')?.text ?? '')?.[0] ?? '');
  const outer = facts.newScope();
  // A receiver such as `*Stack[T]` names the type's parameters anew.
  const names = /\[(.*)\]/.exec(field(receiver, 'type')?.text ?? '')?.[1]?.split(/\s*,\s*/) ?? [];
  const typeArguments = facts.within(outer, undefined, () =>
    names.map((name, position) =>
      facts.typeParameter(name, facts.member(facts.expr('instance', type), boundKey(position))),
    ),
  );
  const value = facts.expr('instance', type, ...typeArguments);
  facts.within(facts.newScope({ extension: { type, typeArguments } }), undefined, () =>
    defineFunction(walk, node, 'method', { name: field(receiver, 'name'), value, outer }),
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
      const { target, at, typeArguments = [] } = walk.target(field(member, 'type') ?? member.firstNamedChild);
      const embedded = facts.expr('instance', walk.recordUse('extends', target, at), ...typeArguments);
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
    if (kind === 'type') {
      symbol.value = walk.value(type);
      return;
    }
    const members = facts.newScope({ owner: id });
    for (const [position, parameter] of symbol.typeParameters.entries())
      facts.alias(boundKey(position), parameter, members);
    if (hasMembers) symbol.bases = defineMembers(walk, type, members);
    else if (type?.type === 'function_type') facts.bind(callKey, walk.value(type), members);
    else {
      const underlying = walk.value(type);
      facts.bind('[]', facts.expr('element', underlying), members);
      // A type that is defined from a struct or an interface has that one's members.
      if (/^(?:type_identifier|qualified_type|generic_type|map_type)$/.test(type?.type ?? ''))
        facts.bind(delegateKey, underlying, members);
    }
  });
}

function unnamedType(walk: GoWalker, node: Node): Expr {
  if (node.text === 'interface{}') return unknown;
  const scope = walk.facts.newScope();
  const embedded = defineMembers(walk, node, scope);
  return walk.union([walk.facts.expr('record', scope), ...embedded]);
}

/** A constant with no value repeats the type of the last one in its group that has a value. */
function repeated(walk: GoWalker, node: Node): Expr {
  const previous =
    node.type === 'const_spec'
      ? walk.facts.facts.symbols.findLast(({ value }) => value !== undefined)
      : undefined;
  return (previous?.kind === 'variable' && previous.value) || unknown;
}

function defineVariables(walk: GoWalker, node: Node): void {
  const { facts } = walk;
  const names = node.childrenForFieldName('name').filter((name) => name.isNamed);
  const [type, list] = [field(node, 'type'), field(node, 'value')];
  const ids =
    facts.scope === fileScope ? names.map((name) => declare(walk, 'variable', node, name, list)) : [];
  const values = facts.within(facts.scope, ids[0], () => {
    const [declared, given] = [walk.value(type), walk.spread(list, names.length)];
    return type ? names.map(() => declared) : list ? given : names.map(() => repeated(walk, node));
  });
  if (ids.length === 0) walk.declareLocals(names, values);
  for (const [position, id] of ids.entries()) {
    const value = values[position] ?? unknown;
    facts.symbolAt(id).value = value;
    if (!type && /^(?:identifier|selector_expression)$/.test(children(list)[position]?.type ?? ''))
      facts.wraps(id, value);
  }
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
