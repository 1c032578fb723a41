import { reachable } from '../reachable';
import type { Catalog } from './catalog';
import { memoize } from './memoize';
import { type CompilationUnit, type Declaration, hasMembers } from './unit';

/** Returns visibility rules for languages with textual includes, such as C and C++. */
export function includesOf(catalog: Catalog) {
  const included = memoize((unit: CompilationUnit) =>
    unit.facts.imports.flatMap(({ specifier }) => {
      const target = catalog.modules(unit).resolveModule(specifier, unit.path);
      const paths = typeof target === 'object' && 'paths' in target ? target.paths : [];
      return catalog.unitsAt(paths);
    }),
  );
  const seenFrom = memoize((start: CompilationUnit) => reachable([start], included));

  return {
    /** Keeps the symbols that a file includes, and the definitions of the prototypes that it includes. */
    visible(unit: CompilationUnit, symbols: readonly Declaration[]): Declaration[] {
      const seen = seenFrom(unit);
      const prototypes = symbols.filter((symbol) => symbol.fact.declarationOnly && seen.has(symbol.unit));
      return symbols.filter(
        (symbol) =>
          seen.has(symbol.unit) ||
          (!symbol.fact.declarationOnly &&
            !hasMembers(symbol) &&
            prototypes.some(({ arity }) => arity?.max === symbol.arity?.max)),
      );
    },
    /**
     * Returns the `static` symbols of this name in a file's headers, which belong to each file that includes
     * them.
     */
    statics: (unit: CompilationUnit, name: string) =>
      catalog.symbolsNamed(name).filter((symbol) => symbol.fact.fileOnly && seenFrom(unit).has(symbol.unit)),
  };
}
