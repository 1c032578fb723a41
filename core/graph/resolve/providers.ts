import type { UseFact } from '../facts';
import { familyOf } from '../language';
import { prefer } from '../prefer';
import type { Evaluator } from './evaluator';
import { memoize } from './memoize';
import type { CompilationUnit, Declaration } from './unit';
import { optionsOf, symbolsOf, type Value } from './value';

const declarationsIn = (value: Value) =>
  optionsOf(value).flatMap((option) =>
    option.kind === 'symbol' || option.kind === 'instance' ? option.symbol : [],
  );

/** Returns a function that finds the factories and classes that may supply what a use injects. */
export function providerFinder(evaluator: Evaluator) {
  const providersNamed = memoize((name: string) =>
    evaluator.catalog.unitsWith('provided', name).flatMap((unit) =>
      (unit.facts.providers ?? [])
        .filter((provider) => provider.name === name)
        .flatMap(({ token, provider }) =>
          symbolsOf(evaluator.evaluate(unit, provider)).map((symbol) => ({
            symbol,
            unit,
            tokens: declarationsIn(evaluator.evaluate(unit, token)),
          })),
        ),
    ),
  );

  return (unit: CompilationUnit, use: UseFact): readonly Declaration[] => {
    const [wanted] = declarationsIn(evaluator.evaluate(unit, use.target));
    const isTest = unit.language.isTest(unit.path);
    const fitting = providersNamed(use.name).filter(
      (provider) =>
        familyOf(provider.unit.language) === familyOf(unit.language) &&
        (isTest || !provider.unit.language.isTest(provider.unit.path)) &&
        (wanted ? provider.tokens.includes(wanted) : provider.tokens.length === 0) &&
        provider.symbol !== wanted &&
        provider.symbol !== unit.symbols[use.from ?? -1],
    );
    // A repository may hold several applications, each with its own providers.
    const top = unit.path.split('/')[0];
    return [
      ...new Set(
        prefer(fitting, (provider) => provider.unit.path.split('/')[0] === top).map(({ symbol }) => symbol),
      ),
    ];
  };
}
