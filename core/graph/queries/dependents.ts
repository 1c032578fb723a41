import type { Impact, ReachingTest } from '../../schemas/graph';
import type { Confidence, Graph, GraphSymbol, Use } from '../graph';
import { lookUpSymbol, type SymbolSelector } from './lookup';
import { byLocation, type Paging, pageOfEach, toRoute, toSymbolInfo, uniqueBy } from './results';
import { isCallable, isInTest, isType, outsideUsesOf, withMembers } from './symbols';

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
  const found: Dependents = { symbols: new Map(), uses: [] };
  const seen = new Set(starts);
  for (const confidence of ['certain', 'possible'] as const) {
    let frontier = starts;
    for (let depth = 1; depth <= maxDepth && (depth === 1 || found.symbols.size < limit); depth++) {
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

/** Lists the symbols, files, tests and routes that depend on a symbol. */
export function impactOf(graph: Graph, input: SymbolSelector & Paging & { depth: number }): Impact {
  const asked = lookUpSymbol(graph, input);
  const starts = asked.flatMap((symbol) => (isType(symbol) ? withMembers(graph, symbol) : symbol));
  const dependents = walkDependents(graph, starts, input.depth);
  for (const override of asked.filter(isCallable).flatMap((method) => graph.subs(method))) {
    if (!starts.includes(override)) dependents.symbols.set(override, { depth: 1, confidence: 'certain' });
  }
  const symbols = Array.from(dependents.symbols, ([symbol, reach]) => ({
    ...toSymbolInfo(symbol),
    ...reach,
  })).sort(
    (one, other) =>
      one.confidence.localeCompare(other.confidence) || one.depth - other.depth || byLocation(one, other),
  );
  const files = [...new Set([...dependents.uses.map(({ use }) => use), ...symbols].map(({ path }) => path))];
  const tests = testsAmong(graph, dependents);
  const routes = graph
    .routes()
    .filter(({ handler }) => handler && (dependents.symbols.has(handler) || starts.includes(handler)))
    .map(toRoute);
  const totals = { symbols: symbols.length, files: files.length, tests: tests.length, routes: routes.length };
  return { ...pageOfEach({ symbols, files, tests, routes }, input), totals };
}
