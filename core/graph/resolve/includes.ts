import type { Catalog } from './catalog';
import { remember } from './memoize';
import { type Declaration, hasMembers, type Unit } from './unit';

/** What a file can see in a language whose files take in each other's text. */
export function includesOf(catalog: Catalog) {
  const included = remember((unit: Unit) =>
    unit.facts.imports.flatMap(({ specifier }) => {
      const target = catalog.modules(unit).resolveModule(specifier, unit.path);
      const paths = typeof target === 'object' && 'paths' in target ? target.paths : [];
      return paths.flatMap((path) => catalog.unitAt(path) ?? []);
    }),
  );
  const seenFrom = remember((start: Unit) => {
    const seen = new Set([start]);
    for (const unit of seen) for (const header of included(unit)) seen.add(header);
    return seen;
  });

  return {
    /** The symbols that are in sight, and the definitions that a prototype in sight is linked to. */
    visible(unit: Unit, symbols: readonly Declaration[]): Declaration[] {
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
    /** A header's `static` symbols belong to each file that includes it. */
    statics: (unit: Unit, name: string) =>
      catalog.symbolsNamed(name).filter((symbol) => symbol.fact.fileOnly && seenFrom(unit).has(symbol.unit)),
  };
}
