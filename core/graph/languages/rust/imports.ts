import type { Node } from 'web-tree-sitter';
import { fileScope } from '../../facts';
import { children, field, type MaybeNode, type NodeRules } from '../walker';
import type { RustWalker } from './walker';

function addUse(walk: RustWalker, node: MaybeNode, prefix: readonly string[]): void {
  const { facts } = walk;
  if (!node) return;
  const joined = (path: MaybeNode) => [...prefix, ...(path?.text.replace(/\s/g, '').split('::') ?? [])];
  if (node.type.endsWith('use_list')) {
    for (const item of children(field(node, 'list') ?? node)) addUse(walk, item, joined(field(node, 'path')));
    return;
  }
  const isGlob = node.type === 'use_wildcard';
  const path = isGlob || node.type === 'use_as_clause' ? node.firstNamedChild : node;
  const names = joined(path).filter((name, position) => name !== 'self' || position === 0);
  const [first = '', ...rest] = names;
  if (first !== 'self' && (first !== 'super' || walk.modules.length === 0))
    facts.import(names.join('::'), node);
  if (isGlob) {
    facts.wildcard(walk.qualifier(names));
    return;
  }
  const name = field(node, 'alias')?.text ?? names.at(-1) ?? '';
  // In `use log::log`, the first segment must not find the name that is being bound.
  const target =
    name === first || (rest.length === 0 && /^(?!crate$|self$|super$)[a-z]/.test(first))
      ? walk.path(facts.expr('module', first), rest)
      : walk.qualifier(names);
  facts.alias(
    name,
    walk.recordUse('import', target, path?.type === 'self' ? undefined : (field(path, 'name') ?? path)),
  );
}

function defineModule(walk: RustWalker, node: Node): void {
  const { facts, modules } = walk;
  const [name, body] = [field(node, 'name')?.text ?? '', field(node, 'body')];
  if (!body) {
    const path = /\bpath\s*=\s*"(.+?\.rs)"/.exec(attributesOf(node))?.[1];
    facts.alias(
      name,
      facts.expr('module', `./${path ?? [...modules.map((outer) => outer.name), name].join('/')}`),
    );
    return;
  }
  const scope = facts.newScope({ parent: walk.prelude });
  const firstSymbol = facts.facts.symbols.length;
  facts.alias(name, facts.expr('record', scope));
  modules.push({ name, scope });
  facts.within(scope, undefined, () => walk.values(body));
  modules.pop();
  if (attributesOf(node).includes('cfg(test)'))
    for (const symbol of facts.facts.symbols.slice(firstSymbol)) symbol.test = true;
}

export function attributesOf(item: Node): string {
  const before = item.previousNamedSibling;
  return before && (before.type === 'attribute_item' || before.isExtra)
    ? attributesOf(before) + (before.isExtra ? '' : before.text)
    : '';
}

export const importRules: NodeRules<RustWalker> = {
  source_file(walk, node) {
    walk.facts.scopeAt(fileScope).parent = walk.prelude;
    walk.values(node);
  },
  mod_item: defineModule,
  use_declaration: (walk, node) => addUse(walk, field(node, 'argument'), []),
  extern_crate_declaration(walk, node) {
    const alias = field(node, 'alias');
    if (alias) walk.facts.alias(alias.text, walk.qualifier(['', field(node, 'name')?.text ?? '']));
  },
};
