import type { Impact } from '../../schemas/graph';
import type { Graph, GraphSymbol } from '../graph';
import { unresolvedUsesOf } from './calls';
import type { SourcedContext } from './cite';
import { walkDependents } from './dependents';
import { describeGaps, findReasonsToDoubt, findUnreadUsers } from './gaps';
import { lookUpSymbol, type SymbolSelector } from './lookup';
import { byLocation, type Paging, pageOfEach, toSymbolInfo, uniqueBy } from './results';
import { rankOfRole, roleField, roleOf, roleOfSymbol } from './roles';
import { listRoutes } from './routes';
import { isCallable, isType, withMembers } from './symbols';
import { findTests } from './tested';

/** Finds the tests of a symbol and its overloads. */
export async function testsOf(graph: Graph, symbols: readonly GraphSymbol[], context: SourcedContext) {
  const found = symbols.map((symbol) => findTests(graph, symbol));
  const tests = uniqueBy(
    found.flatMap((one) => one.tests),
    ({ path, line, name }) => `${path}:${line} ${name}`,
  );
  if (found.some(({ tested }) => tested === 'yes'))
    return {
      tests,
      tested: 'yes' as const,
      ...(found.some((one) => one.mayBeMore) && { moreTests: true as const }),
    };
  const why =
    found.find((one) => one.why)?.why ??
    (await findReasonsToDoubt(context, { graph, source: context.source }, symbols)).values().next().value;
  return why ? { tests, tested: 'unknown' as const, why } : { tests, tested: 'no' as const };
}

/** Lists the symbols, files, tests and routes that depend on a symbol, with product code first. */
export async function impactOf(
  graph: Graph,
  input: SymbolSelector & Paging & { depth: number },
  context: SourcedContext,
): Promise<Impact> {
  const asked = lookUpSymbol(graph, input);
  const starts = asked.flatMap((symbol) => (isType(symbol) ? withMembers(graph, symbol) : symbol));
  const dependents = walkDependents(graph, starts, input.depth);
  for (const override of asked.filter(isCallable).flatMap((method) => graph.subs(method))) {
    if (!starts.includes(override)) dependents.symbols.set(override, { depth: 1, confidence: 'certain' });
  }
  const symbols = Array.from(dependents.symbols, ([symbol, reach]) => ({
    ...toSymbolInfo(symbol),
    ...reach,
    ...roleField(roleOfSymbol(graph, symbol)),
  })).sort(
    (one, other) =>
      rankOfRole(one.role) - rankOfRole(other.role) ||
      one.confidence.localeCompare(other.confidence) ||
      one.depth - other.depth ||
      byLocation(one, other),
  );
  const files = [
    ...new Set([...dependents.uses.map(({ use }) => use), ...symbols].map(({ path }) => path)),
  ].sort((one, other) => rankOfRole(roleOf(graph, one)) - rankOfRole(roleOf(graph, other)));
  const handlers = new Set([...starts, ...dependents.symbols.keys()]);
  const routes = listRoutes(graph, [...handlers].flatMap(graph.routesTo));
  const [{ tests, ...verdict }, unread] = await Promise.all([
    testsOf(graph, asked, context),
    findUnreadUsers(context, { graph, source: context.source }, asked[0]?.name ?? ''),
  ]);
  return {
    ...pageOfEach({ symbols, files, tests, routes }, input),
    totals: {
      symbols: symbols.length,
      productSymbols: symbols.filter(({ role }) => !role).length,
      files: files.length,
      tests: tests.length,
      testFiles: new Set(tests.map(({ path }) => path)).size,
      routes: routes.length,
    },
    ...verdict,
    ...(dependents.goesOn() && { goesDeeper: true }),
    unresolved: describeGaps(graph, unresolvedUsesOf(graph, asked), unread),
  };
}
