import type { Node } from 'web-tree-sitter';
import { fileScope } from '../../facts';
import { childOfType, children, field, type NodeRules } from '../walker';
import type { PhpWalker } from './walker';

/** Enters a namespace. Without braces, it lasts until the next namespace declaration. */
function enterNamespace(walk: PhpWalker, node: Node): void {
  walk.namespace = field(node, 'name')?.text.split('\\') ?? [];
  walk.imported = new Map();
  walk.namespaceScope = walk.facts.newScope({ parent: fileScope, namespace: walk.namespace.join('.') });
  walk.facts.scope = walk.namespaceScope;
  walk.field(node, 'body');
}

function importNames(walk: PhpWalker, node: Node): void {
  const prefix = childOfType(node, 'namespace_name')?.text ?? '';
  for (const clause of children(field(node, 'body') ?? node)) {
    const name = clause.firstNamedChild;
    if (!name) continue;
    const names = `${prefix}\\${name.text}`.split('\\').filter(Boolean);
    walk.imported.set((field(clause, 'alias')?.text ?? names.at(-1) ?? '').toLowerCase(), names);
    walk.facts.import(names.join('\\'), clause);
    walk.recordUse('import', walk.qualified(names), name.lastNamedChild ?? name);
  }
}

export const namespaceRules: NodeRules<PhpWalker> = {
  namespace_definition: enterNamespace,
  namespace_use_declaration: importNames,
};
