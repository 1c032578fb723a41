import { posix } from 'node:path';
import type { FoundSymbol } from '../../schemas/graph';
import type { Graph, GraphSymbol, Use } from '../graph';
import { byPlace, toFound } from './results';
import { isCallable, isInTest, liesIn, targetsOf } from './symbols';

/** Who certainly uses a symbol, tests apart. Code at the top of a file counts as one user. */
interface Usage {
  users: Set<GraphSymbol | string>;
  files: Set<string>;
}

const entryName = /(?:^|\/)(?:main|index|app|server|cli|__main__)\.(?:[cm]?[jt]sx?|py|rb|php)$/;
const most = { entryPoints: 15, centralSymbols: 15 };

export function certainUses(graph: Graph): Use[] {
  return graph
    .paths()
    .flatMap((path) => graph.usesIn(path))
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

/** A script has no `main`: it is a file with a telling name that nothing imports, and that calls something. */
function entryFiles(graph: Graph): FoundSymbol[] {
  const code = graph.paths().filter((path) => !graph.file(path)?.test);
  const imported = new Set(code.flatMap((path) => graph.importsIn(path)).flatMap(({ targets }) => targets));
  return code
    .filter(
      (path) =>
        entryName.test(path) && !imported.has(path) && !graph.symbolsIn(path).some(({ entry }) => entry),
    )
    .filter((path) => graph.usesIn(path).some(({ kind }) => kind === 'call'))
    .map((path) => ({ name: posix.basename(path), kind: 'file', path, line: 1 }));
}

/** Where a newcomer starts: where the program does, and what the most files use. */
export function landmarksOf(graph: Graph) {
  const entries = [
    ...graph
      .symbols()
      .filter(({ entry, test }) => entry && !test)
      .map(toFound),
    ...entryFiles(graph),
  ];
  const depthOf = ({ path }: FoundSymbol) => path.split('/').length;
  const central = [...countUsage(graph, certainUses(graph))]
    .filter(([symbol]) => isCallable(symbol) || symbol.kind === 'class' || symbol.kind === 'interface')
    .filter(([{ kind }]) => kind !== 'constructor')
    .sort(([, one], [, other]) => other.files.size - one.files.size || other.users.size - one.users.size);
  return {
    entryPoints: entries
      .sort((one, other) => depthOf(one) - depthOf(other) || byPlace(one, other))
      .slice(0, most.entryPoints),
    centralSymbols: central
      .slice(0, most.centralSymbols)
      .map(([symbol, { files }]) => ({ ...toFound(symbol), dependentFiles: files.size })),
  };
}
