import type { Impact, ReachingTest } from '../../schemas/graph';
import type { Confidence, Graph, GraphSymbol, Use } from '../graph';
import { lookUp, type SymbolAsked } from './lookup';
import { byPlace, type Page, pageOfEach, toFound, toRoute, uniqueBy } from './results';
import { isCallable, isInTest, isType, usersOf, withMembers } from './symbols';

interface Reach {
  /** 1 for a direct use. */
  depth: number;
  confidence: Confidence;
}

interface Dependents {
  /** Without those that the walk began at. */
  symbols: Map<GraphSymbol, Reach>;
  /** Each use that was crossed, certain ones first and nearest first. */
  uses: (Reach & { use: Use })[];
}

/** An inner function runs as a part of the function or value that holds it. */
function withHolders(symbol: GraphSymbol | undefined): GraphSymbol[] {
  if (!symbol) return [];
  return symbol.parent && !isType(symbol.parent) ? [symbol, ...withHolders(symbol.parent)] : [symbol];
}

/**
 * What depends on some symbols, up to a depth. A match by name alone counts only as the first step: a chain
 * of guesses soon reaches everything. The walk ends early once it has `limit` symbols.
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
        .flatMap((symbol) => usersOf(graph, symbol))
        .filter((use) => use.confidence === wanted);
      for (const use of uses) found.uses.push({ use, depth, confidence });
      frontier = [...new Set(uses.flatMap(({ from }) => withHolders(from)))].filter((one) => !seen.has(one));
      for (const symbol of frontier) {
        seen.add(symbol);
        found.symbols.set(symbol, { depth, confidence });
      }
    }
  }
  return found;
}

/** One row for each file of tests, at its nearest use. */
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

export function impactOf(graph: Graph, input: SymbolAsked & Page & { depth: number }): Impact {
  const asked = lookUp(graph, input);
  const starts = asked.flatMap((symbol) => (isType(symbol) ? withMembers(graph, symbol) : symbol));
  const dependents = walkDependents(graph, starts, input.depth);
  for (const override of asked.filter(isCallable).flatMap((method) => graph.subs(method))) {
    if (!starts.includes(override)) dependents.symbols.set(override, { depth: 1, confidence: 'certain' });
  }
  const symbols = Array.from(dependents.symbols, ([symbol, reach]) => ({
    ...toFound(symbol),
    ...reach,
  })).sort(
    (one, other) =>
      one.confidence.localeCompare(other.confidence) || one.depth - other.depth || byPlace(one, other),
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
