import type { Node } from 'web-tree-sitter';
import { fileScope } from '../../facts';
import type { TypedWalker } from '../typed-walker';
import { field, type NodeRules } from '../walker';
import { typeName } from './types';

/** A pseudo-specifier for everything that a project's `global using` directives import. */
export const globalUsings = 'global using';

const segments = (node: Node) => field(node, 'name')?.text.split('.') ?? [];

function addUsing(walk: TypedWalker, node: Node): void {
  const { facts } = walk;
  const [alias, used] = [field(node, 'name'), node.lastNamedChild];
  const has = (keyword: string) => node.children.some(({ type }) => type === keyword);
  const scope = has('global') ? facts.facts.exports : facts.scope;
  // The directives of one scope do not see each other.
  const outer = facts.newScope({ parent: undefined, namespace: facts.scopeAt(facts.scope).namespace ?? '' });
  const { target, at } = facts.within(outer, undefined, () => typeName(walk, used));
  if (alias) facts.alias(alias.text, target, scope);
  else if (has('static')) facts.wildcard(walk.recordUse('import', target, at), scope);
  else facts.wildcard(facts.import(used?.text.replace('global::', '') ?? '', node), scope);
}

export const namespaceRules: NodeRules<TypedWalker> = {
  compilation_unit(walk, node) {
    const { facts } = walk;
    const shared = facts.newScope({ parent: undefined });
    const project = facts.newScope({ parent: shared, wildcards: [facts.expr('module', globalUsings)] });
    facts.facts.exports = shared;
    Object.assign(facts.scopeAt(fileScope), { namespace: '', parent: project });
    walk.values(node);
  },
  using_directive: addUsing,
  file_scoped_namespace_declaration: (walk, node) => walk.enterNamespace(segments(node)),
  namespace_declaration(walk, node) {
    walk.facts.within(walk.facts.scope, undefined, () => {
      walk.enterNamespace(segments(node));
      walk.field(node, 'body');
    });
  },
};
