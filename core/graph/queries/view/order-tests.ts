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
  // A word of the symbol's type says less than one of its own, and a test's name less than its file's.
  const shared = (text: string) =>
    [...wordsOf(text).intersection(all)].reduce((sum, word) => sum + (own.has(word) ? 1 : 0.1), 0);
  return tests
    .map((test) => ({ test, likeness: shared(test.name ?? '') + 1.5 * shared(baseName(test.path)) }))
    .sort(
      (one, other) =>
        one.test.confidence.localeCompare(other.test.confidence) ||
        Number(one.test.distance > 1) - Number(other.test.distance > 1) ||
        other.likeness - one.likeness,
    )
    .map(({ test }) => test);
}
