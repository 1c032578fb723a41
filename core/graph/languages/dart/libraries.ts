import { posix } from 'node:path';
import type { Node } from 'web-tree-sitter';
import type { FactBuilder } from '../../fact-builder';
import { fileScope } from '../../facts';
import type { ModuleResolver, Project, ResolvedModule } from '../../language';
import { ignore } from '../typed-walker';
import { childOfType, children, type MaybeNode, type NodeRules } from '../walker';
import type { DartWalker } from './walker';

/** The name under which a library offers its whole scope, imports included, to its parts. */
const scopeKey = '<library>';
/** Marks the specifier of a library that a part names by its dotted name. */
const byName = 'library:';

/** Returns the URIs in a directive. A conditional import has one for each platform. */
const urisIn = (node: MaybeNode) =>
  node?.descendantsOfType('uri').map(({ text }) => text.replace(/^r?['"]|['"]$/g, '')) ?? [];

function addDirective(walk: DartWalker, node: Node): void {
  const { facts } = walk;
  const specification = node.descendantsOfType(['import_specification', 'library_export'])[0];
  const scope = specification?.type === 'library_export' ? facts.facts.exports : fileScope;
  const module = walk.union(urisIn(specification).map((uri) => facts.import(uri, node)));
  const prefix = childOfType(specification, 'identifier');
  const shown = children(specification).filter(
    ({ type, text }) => type === 'combinator' && text.startsWith('show'),
  );
  if (prefix) facts.bind(prefix.text, module);
  else if (shown.length === 0) facts.wildcard(module, scope);
  for (const name of shown.flatMap(children)) {
    const target = walk.recordUse('import', facts.member(module, name.text), name);
    if (!prefix) facts.alias(name.text, target, scope);
  }
}

export const libraryRules: NodeRules<DartWalker> = {
  library_name: ignore,
  import_or_export: addDirective,
  part_directive({ facts }, node) {
    const part = facts.import(urisIn(node)[0] ?? '', node);
    for (const scope of [fileScope, facts.facts.exports]) facts.wildcard(part, scope);
  },
  part_of_directive({ facts }, node) {
    // A part and its library are one unit, so this is not an import that could close a cycle.
    const library = facts.import(urisIn(node)[0] ?? `${byName}${node.lastNamedChild?.text}`, node, true);
    facts.wildcard(facts.member(library, scopeKey));
  },
};

/** Offers a file's own declarations to its importers, who must not see what it imports. */
export function exportDeclarations(facts: FactBuilder): void {
  const { exports, expressions } = facts.facts;
  const own = facts
    .scopeAt(fileScope)
    .bindings.filter(({ alias, value }) => !alias && expressions[value]?.[0] !== 'module');
  facts.scopeAt(exports).bindings.push(...own);
  facts.bind(scopeKey, facts.expr('record', fileScope), exports);
}

export function modules({ paths, manifests }: Project): ModuleResolver {
  // Of two packages with the same name, the deeper one is probably a fixture or an example.
  const packages = new Map(
    [...manifests]
      .filter(([path]) => posix.basename(path) === 'pubspec.yaml')
      .sort(([one], [other]) => other.length - one.length)
      .map(([path, text]) => [/^name:\s*['"]?(\w+)/m.exec(text)?.[1], posix.dirname(path)]),
  );

  function firstOf(...candidates: string[]): ResolvedModule {
    const path = candidates.find((candidate) => paths.has(candidate));
    // Files that a build generates, such as `user.g.dart`, are often not committed.
    return path ? { paths: [path] } : /\.\w+\.dart$/.test(candidates[0] ?? '') ? 'external' : undefined;
  }

  return {
    resolveModule(uri, fromPath) {
      const folder = posix.dirname(fromPath);
      if (uri.startsWith(byName)) {
        const file = `${uri.split(/[.:]/).at(-1)}.dart`;
        return firstOf(...['.', '..', '../..'].map((up) => posix.join(folder, up, file)));
      }
      if (!uri.includes(':')) return firstOf(posix.join(folder, uri));
      const [, name = '', path = ''] = /^package:(\w+)\/(.*)/.exec(uri) ?? [];
      const root = packages.get(name);
      return root ? firstOf(posix.join(root, 'lib', path)) : 'external';
    },
  };
}
