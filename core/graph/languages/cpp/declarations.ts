import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, unknown } from '../../facts';
import { ignore } from '../typed-walker';
import { arityOf, children, field, forTypes, type MaybeNode, type NodeRules } from '../walker';
import { defineFunction, hasSpecifier } from './functions';
import { declaredValue, typeOf } from './types';
import { type CppWalker, readDeclarator } from './walker';

const initialOf = (whole: Node, declarator: Node) =>
  field(declarator, 'value') ?? field(whole, 'default_value') ?? field(whole, 'value');

export function bindLocal(walk: CppWalker, node: MaybeNode, type: Expr, initial: Expr): void {
  const declarator = readDeclarator(node);
  const { name, isFunction } = declarator;
  const value = isFunction ? type : declaredValue(walk, type || initial, declarator);
  if (name?.type === 'identifier') walk.facts.bind(name.text, value);
  for (const [position, item] of children(name).entries())
    walk.facts.bind(item.text, walk.facts.expr('item', value, position));
}

/**
 * Binds the local variables of a declaration. The grammar parses `Lock lock(mutex)` as a function prototype.
 */
function defineLocals(walk: CppWalker, node: Node): void {
  const written = field(node, 'type');
  const declarators = node.childrenForFieldName('declarator');
  const listOf = (declarator: Node) => {
    const list = field(declarator, 'parameters') ?? field(declarator, 'value');
    const isDirect = field(declarator, 'declarator')?.type === 'identifier';
    return isDirect && /^(argument|parameter)_list$/.test(list?.type ?? '') ? list : undefined;
  };
  const canConstruct = /^(type_identifier|template_type|qualified_identifier)$/.test(written?.type ?? '');
  for (const declarator of declarators) {
    const list = canConstruct ? listOf(declarator) : undefined;
    const type = list ? walk.construct(walk.named(written), list) : typeOf(walk, written);
    bindLocal(walk, declarator, type, list ? unknown : walk.value(initialOf(node, declarator)));
  }
}

function defineVariables(walk: CppWalker, whole: Node): void {
  const written = field(whole, 'type');
  const defined = field(written, 'body') ? walk.value(written) : undefined;
  for (const node of whole.childrenForFieldName('declarator')) {
    const declarator = readDeclarator(node);
    const isAlias = whole.type === 'type_definition';
    if (declarator.isFunction && !isAlias) {
      // Outside a class, a function declarator with no type is a macro call.
      if (written || walk.inClass) defineFunction(walk, whole, declarator);
      continue;
    }
    const { name, scope } = walk.declarationTarget(declarator.name);
    const typeName =
      field(written, 'name') ??
      (defined !== undefined && node.equals(field(whole, 'declarator') ?? node) ? node : undefined);
    if (!name || (isAlias && typeName?.text === name.text)) continue;
    const kind = isAlias ? 'type' : whole.type === 'field_declaration' ? 'field' : 'variable';
    const fileOnly = kind === 'variable' && (hasSpecifier(whole, 'static') || walk.inUnnamedNamespace);
    const body = initialOf(whole, node);
    const traits = { fileOnly, exported: !fileOnly, declarationOnly: hasSpecifier(whole, 'extern') };
    walk.defineValue(walk.declare({ name: name.text, kind, ...traits }, { whole, name, body }, scope), () => {
      const initial = walk.value(body);
      return declaredValue(walk, defined ?? (typeOf(walk, written) || initial), declarator);
    });
  }
}

/**
 * Checks whether a macro is defined under `#ifndef name`, or after an `#undef name` that only some builds
 * reach.
 */
function isConditionalFallback({ parent, previousNamedSibling }: Node, name: string): boolean {
  if (!parent?.type.startsWith('preproc_')) return false;
  return field(parent, 'name')?.text === name || previousNamedSibling?.text.trim() === `#undef ${name}`;
}

function defineMacro(walk: CppWalker, whole: Node): void {
  const { facts } = walk;
  const [name, list, body] = [field(whole, 'name'), field(whole, 'parameters'), field(whole, 'value')];
  if (!name || (!list && !body)) return;
  const parameters = list?.children.filter(({ type }) => type === 'identifier' || type === '...') ?? [];
  const arity = list && arityOf(parameters.map(({ type }) => (type === '...' ? 'rest' : 'required')));
  const id = walk.declare(
    {
      name: name.text,
      kind: list ? 'function' : 'variable',
      arity,
      exported: true,
      conditionalFallback: isConditionalFallback(whole, name.text),
    },
    { whole, name, body },
    fileScope,
  );
  if (!body) return;
  walk.scoped(() => {
    for (const { text } of parameters) facts.bind(text, unknown);
    // The grammar treats the body as plain text. Strings are matched only to skip them.
    for (const { 1: callee, index } of body.text.matchAll(
      /"(?:\\.|[^"\\])*"|(?<![\w.>:#])([A-Za-z_]\w*)\s*\(/g,
    )) {
      const startIndex = body.startIndex + index;
      if (callee)
        facts.use('call', facts.name(callee), { startIndex, endIndex: startIndex + callee.length }, null);
    }
  }, id);
}

const segments = (node: MaybeNode) => node?.text.split('::').map((name) => name.trim()) ?? [];

export const declarationRules: NodeRules<CppWalker> = {
  translation_unit(walk, node) {
    walk.facts.scopeAt(fileScope).namespace = '';
    walk.values(node);
  },
  preproc_include(walk, node) {
    const path = field(node, 'path');
    if (path && path.type !== 'identifier') walk.facts.import(path.text, node);
  },
  ...forTypes('preproc_def preproc_function_def', defineMacro),
  ...forTypes('preproc_call preproc_defined', ignore),
  namespace_definition(walk, node) {
    const { inUnnamedNamespace } = walk;
    const name = field(node, 'name');
    walk.inUnnamedNamespace ||= !name;
    walk.facts.within(walk.facts.scope, undefined, () => {
      if (node.firstChild?.type !== 'inline') walk.enterNamespace(segments(name));
      walk.field(node, 'body');
    });
    walk.inUnnamedNamespace = inUnnamedNamespace;
  },
  namespace_alias_definition(walk, node) {
    const [first = '', ...rest] = segments(node.lastNamedChild);
    walk.facts.alias(field(node, 'name')?.text ?? '', walk.path(walk.facts.type(first), rest));
  },
  using_declaration(walk, node) {
    const { target, at } = walk.named(node.lastNamedChild);
    if (node.child(1)?.type === 'namespace') walk.facts.wildcard(target);
    else if (at && !walk.inClass) walk.facts.alias(at.text, walk.recordUse('import', target, at));
  },
  alias_declaration(walk, whole) {
    const name = field(whole, 'name');
    const id = walk.declare({ name: name?.text ?? '', kind: 'type', exported: true }, { whole, name });
    walk.defineValue(id, () => {
      walk.facts.symbolAt(id).typeParameters = walk.typeParameters();
      return walk.field(whole, 'type');
    });
  },
  template_declaration(walk, node) {
    walk.templateParameters = field(node, 'parameters');
    walk.value(node.lastNamedChild);
    walk.templateParameters = undefined;
  },
  declaration: (walk, node) => (walk.inFunction ? defineLocals(walk, node) : defineVariables(walk, node)),
  ...forTypes('field_declaration type_definition', defineVariables),
};
