import { aliasesIn } from './catalog';
import type { Evaluator } from './evaluator';
import { memoize } from './memoize';
import type { CompilationUnit, Declaration } from './unit';
import { symbolsOf } from './value';

/** A word that stands for an expression with no name of its own. */
interface IndirectName {
  name: string;
  /** What the word holds, if it is bound to that. Otherwise, it may mean any class. */
  symbols?: readonly Declaration[];
}

/**
 * Returns a function that lists the words by which classes are used, though nothing ties those words to their names:
 * `new()` in C#, or the `A` of `const A = require('./a')`.
 */
export function indirectNameFinder(evaluator: Evaluator) {
  function namesIn(unit: CompilationUnit): IndirectName[] {
    const scopes = Array.from({ length: unit.facts.scopes.length }, (_, id) => id);
    return aliasesIn(unit, '').map((name) => {
      const bindings = scopes.flatMap((id) => unit.bindings(id, name)).filter(({ alias }) => alias);
      const symbols = bindings.flatMap(({ value }) => symbolsOf(evaluator.evaluate(unit, value)));
      return bindings.length > 0 ? { name, symbols } : { name };
    });
  }
  const all = memoize<void, IndirectName[]>(() =>
    evaluator.catalog.unitsWith('aliased', '').flatMap(namesIn),
  );
  return (types: readonly Declaration[]): string[] =>
    all().flatMap(({ name, symbols }) =>
      !symbols || symbols.some((one) => types.includes(one)) ? name : [],
    );
}
