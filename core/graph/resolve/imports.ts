import type { Import, Use } from '../graph';
import type { Evaluator } from './evaluator';
import type { CompilationUnit, Declaration } from './unit';

/**
 * Returns the files of the submodules that are imported from a package by name, as in `from package import
 * module`.
 */
function submodulesOf(evaluator: Evaluator, unit: CompilationUnit, specifier: string): string[] {
  if (!evaluator.catalog.modules(unit).submodule) return [];
  const { imported, expressions } = unit.facts;
  return imported.flatMap(({ target }) => {
    const node = expressions.at(target);
    const source = node?.[0] === 'member' ? expressions.at(node[1]) : undefined;
    const value = source?.[0] === 'module' && source[1] === specifier && evaluator.evaluate(unit, target);
    return value && value.kind === 'module' ? value.paths : [];
  });
}

/** Resolves each of a file's imports to the files that it depends on. */
export function importsOf(evaluator: Evaluator, unit: CompilationUnit, uses: () => readonly Use[]): Import[] {
  const { catalog } = evaluator;
  let usedByNamespace: Map<string | undefined, Declaration[]> | undefined;
  return unit.facts.imports.map(({ specifier, line, typeOnly = false }) => {
    const target = catalog.modules(unit).resolveModule(specifier, unit.path);
    const statement = { path: unit.path, specifier, line, typeOnly };
    if (typeof target !== 'object') return { ...statement, targets: [], external: target === 'external' };
    if ('paths' in target) {
      const paths = new Set([...target.paths, ...submodulesOf(evaluator, unit, specifier)]);
      return { ...statement, targets: [...paths].filter(catalog.isSource), external: false };
    }
    // A file that imports a namespace depends only on the files whose symbols it uses. Those are resolved only on demand.
    return {
      ...statement,
      get targets() {
        usedByNamespace ??= Map.groupBy(
          new Set(
            uses().flatMap(({ to, confidence }) =>
              confidence === 'certain' && to.path !== unit.path ? (to as Declaration) : [],
            ),
          ),
          (to) => catalog.namespaceOf(to.unit, to.fact.scope),
        );
        return [...new Set(usedByNamespace.get(target.namespace)?.map(({ path }) => path))];
      },
      external: !catalog.hasNamespace(unit, target.namespace),
    };
  });
}
