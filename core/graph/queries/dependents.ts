import type { ReachingTest } from '../../schemas/graph';
import type { Confidence, Graph, GraphSymbol, Use } from '../graph';
import { uniqueBy } from './results';
import { isInTest, isType, outsideUsesOf } from './symbols';

interface Distance {
  /** The number of steps from the starting symbols. A direct use has depth 1. */
  depth: number;
  confidence: Confidence;
}

interface Dependents {
  /** The dependent symbols, without those that the search started from. */
  symbols: Map<GraphSymbol, Distance>;
  /** Every use that was followed, with certain uses first and then the nearest first. */
  uses: (Distance & { use: Use })[];
  /** Checks whether a longer search would have found more. */
  goesOn(): boolean;
}

/**
 * Returns a symbol with the functions and variables that enclose it, since a nested function runs as part of
 * them.
 */
function withEnclosingFunctions(symbol: GraphSymbol | undefined): GraphSymbol[] {
  if (!symbol) return [];
  return symbol.parent && !isType(symbol.parent)
    ? [symbol, ...withEnclosingFunctions(symbol.parent)]
    : [symbol];
}

/**
 * Finds what depends on some symbols, breadth first, up to a depth or until `limit` symbols are found. A
 * possible use is followed only as the first step, because a chain of guesses soon reaches everything.
 */
export function walkDependents(
  graph: Graph,
  starts: readonly GraphSymbol[],
  maxDepth: number,
  limit = Infinity,
): Dependents {
  const seen = new Set(starts);
  const unfollowed: (readonly GraphSymbol[])[] = [];
  const isNew = ({ from, confidence }: Use) => confidence === 'certain' && !(from && seen.has(from));
  const found: Dependents = {
    symbols: new Map(),
    uses: [],
    goesOn: () => unfollowed.flat().some((symbol) => outsideUsesOf(graph, symbol).some(isNew)),
  };
  for (const confidence of ['certain', 'possible'] as const) {
    let frontier = starts;
    for (
      let depth = 1;
      depth <= maxDepth && frontier.length > 0 && (depth === 1 || found.symbols.size < limit);
      depth++
    ) {
      const wanted = depth === 1 ? confidence : 'certain';
      const uses = frontier
        .flatMap((symbol) => outsideUsesOf(graph, symbol))
        .filter((use) => use.confidence === wanted);
      for (const use of uses) found.uses.push({ use, depth, confidence });
      frontier = [...new Set(uses.flatMap(({ from }) => withEnclosingFunctions(from)))].filter(
        (one) => !seen.has(one),
      );
      for (const symbol of frontier) {
        seen.add(symbol);
        found.symbols.set(symbol, { depth, confidence });
      }
    }
    unfollowed.push(frontier);
  }
  return found;
}

/** Returns one row for each test file among the dependents, located at its nearest use. */
export function testsAmong(graph: Graph, { uses }: Dependents): ReachingTest[] {
  const inTests = uses.filter(({ use }) => isInTest(graph, use));
  return uniqueBy(inTests, ({ use }) => use.path).map(({ use: { path, line, from }, depth, confidence }) => ({
    ...(from ? { name: from.name } : {}),
    path,
    line,
    distance: depth,
    confidence,
  }));
}
