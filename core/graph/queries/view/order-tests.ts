import { fullName, type ReachingTest } from '../../../schemas/graph';
import { baseName } from '../../../schemas/paths';
import { partsOf, stem, tokensOf } from '../../find/terms';

const wordsOf = (text: string) => new Set(tokensOf(text).flatMap(partsOf).map(stem));

/**
 * Orders a symbol's tests for a reader: certain before possible, direct before indirect, and then those that are named
 * after it. Hundreds may pass through a function, and the nearest of them are seldom the ones that are about it.
 */
export function orderTests(
  symbol: Parameters<typeof fullName>[0],
  tests: readonly ReachingTest[],
): ReachingTest[] {
  const [own, all] = [wordsOf(symbol.name), wordsOf(fullName(symbol))];
  const shared = tests.map(({ name = '', path }) => wordsOf(`${name} ${baseName(path)}`).intersection(all));
  const counts = Map.groupBy(
    shared.flatMap((words) => [...words]),
    (word) => word,
  );
  // A word that few of the tests have says more, and a word of the symbol's type says less than one of its own.
  const weightOf = (word: string) =>
    Math.log(1 + tests.length / (counts.get(word)?.length ?? 1)) * (own.has(word) ? 1 : 0.25);
  return tests
    .map((test, index) => ({
      test,
      likeness: [...(shared[index] ?? [])].reduce((sum, word) => sum + weightOf(word), 0),
    }))
    .sort(
      (one, other) =>
        one.test.confidence.localeCompare(other.test.confidence) ||
        Number(one.test.distance > 1) - Number(other.test.distance > 1) ||
        other.likeness - one.likeness,
    )
    .map(({ test }) => test);
}
