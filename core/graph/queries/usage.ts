import { posix } from 'node:path';
import type { SymbolInfo } from '../../schemas/graph';
import type { Graph, GraphSymbol, Use } from '../graph';
import { byLocation, toSymbolInfo } from './results';
import { isCallable, isDeclaredIn, isInTest, targetsOf } from './symbols';

/**
 * The symbols and files that certainly use a symbol, not counting tests. A file's top-level code counts as
 * one user.
 */
interface Usage {
  users: Set<GraphSymbol | string>;
  files: Set<string>;
}

const entryName = /(?:^|\/)(?:main|index|app|server|cli|__main__)\.(?:[cm]?[jt]sx?|py|rb|php)$/;
const limits = { entryPoints: 15, centralSymbols: 15 };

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
      if (target.test || isDeclaredIn(use.from, target)) continue;
      const usage = counted.get(target) ?? { users: new Set(), files: new Set() };
      usage.users.add(use.from ?? use.path);
      usage.files.add(use.path);
      counted.set(target, usage);
    }
  }
  return counted;
}

/** Returns the number of calls between each symbol and the nearest test that reaches it. */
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

/**
 * Finds scripts, which have no `main` function. A script has a conventional name, is imported by nothing, and
 * calls something.
 */
function entryFiles(graph: Graph): SymbolInfo[] {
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

/** Finds where to start reading a project: its entry points, and the symbols that the most files use. */
export function landmarksOf(graph: Graph) {
  const entries = [
    ...graph
      .symbols()
      .filter(({ entry, test }) => entry && !test)
      .map(toSymbolInfo),
    ...entryFiles(graph),
  ];
  const depthOf = ({ path }: SymbolInfo) => path.split('/').length;
  const central = [...countUsage(graph, certainUses(graph))]
    .filter(([symbol]) => isCallable(symbol) || symbol.kind === 'class' || symbol.kind === 'interface')
    .filter(([{ kind }]) => kind !== 'constructor')
    .sort(([, one], [, other]) => other.files.size - one.files.size || other.users.size - one.users.size);
  return {
    entryPoints: entries
      .sort((one, other) => depthOf(one) - depthOf(other) || byLocation(one, other))
      .slice(0, limits.entryPoints),
    centralSymbols: central
      .slice(0, limits.centralSymbols)
      .map(([symbol, { files }]) => ({ ...toSymbolInfo(symbol), dependentFiles: files.size })),
  };
}
