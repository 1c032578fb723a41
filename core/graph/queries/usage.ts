import type { Graph, GraphSymbol, Use } from '../graph';
import { byPlace, toFound } from './places';
import { isCallable, isInTest, liesIn, targetsOf } from './symbols';

/** Who certainly uses a symbol, tests apart. Code at the top of a file counts as one user. */
export interface Usage {
  users: Set<GraphSymbol | string>;
  files: Set<string>;
}

const most = { entryPoints: 15, centralSymbols: 15 };

export function certainUses(graph: Graph): Use[] {
  return graph.files
    .flatMap(({ path }) => graph.usesIn(path))
    .filter(({ kind, confidence }) => kind !== 'import' && confidence === 'certain');
}

export function countUsage(graph: Graph, uses: readonly Use[]): Map<GraphSymbol, Usage> {
  const counted = new Map<GraphSymbol, Usage>();
  for (const use of uses.filter((one) => !isInTest(graph, one))) {
    for (const target of targetsOf(graph, use)) {
      if (target.test || liesIn(use.from, target)) continue;
      const usage = counted.get(target) ?? { users: new Set(), files: new Set() };
      usage.users.add(use.from ?? use.path);
      usage.files.add(use.path);
      counted.set(target, usage);
    }
  }
  return counted;
}

/** How many steps lie between each symbol and the nearest test that reaches it. */
export function distancesFromTests(graph: Graph, uses: readonly Use[]): Map<GraphSymbol, number> {
  const holderOf = (symbol: GraphSymbol | undefined): GraphSymbol | undefined =>
    symbol?.parent && isCallable(symbol.parent) ? holderOf(symbol.parent) : symbol;
  const usesFrom = Map.groupBy(uses, ({ from }) => holderOf(from));
  const distances = new Map<GraphSymbol, number>();
  let frontier = uses.filter((use) => isInTest(graph, use));
  for (let distance = 1; frontier.length > 0; distance++) {
    const reached = [...new Set(frontier.flatMap((use) => targetsOf(graph, use)))].filter(
      (one) => !distances.has(one),
    );
    for (const symbol of reached) distances.set(symbol, distance);
    frontier = reached.flatMap((symbol) => usesFrom.get(symbol) ?? []);
  }
  return distances;
}

/** Where a newcomer starts: where the program does, and what the most files use. */
export function landmarksOf(graph: Graph) {
  const depthOf = ({ path }: GraphSymbol) => path.split('/').length;
  const entries = graph.symbols().filter(({ entry, test }) => entry && !test);
  const central = [...countUsage(graph, certainUses(graph))]
    .filter(([symbol]) => isCallable(symbol) || symbol.kind === 'class' || symbol.kind === 'interface')
    .filter(([{ kind }]) => kind !== 'constructor')
    .sort(([, one], [, other]) => other.files.size - one.files.size || other.users.size - one.users.size);
  return {
    entryPoints: entries
      .sort((one, other) => depthOf(one) - depthOf(other) || byPlace(one, other))
      .slice(0, most.entryPoints)
      .map(toFound),
    centralSymbols: central
      .slice(0, most.centralSymbols)
      .map(([symbol, { files }]) => ({ ...toFound(symbol), dependentFiles: files.size })),
  };
}
