import { posix } from 'node:path';
import type { SymbolInfo } from '../../schemas/graph';
import type { Graph, GraphSymbol, Use } from '../graph';
import { byLocation, toSymbolInfo } from './results';
import { roleOf, roleOfSymbol, roleOfUse } from './roles';
import { isCallable, isDeclaredIn, targetsOf } from './symbols';

/**
 * The symbols and files that certainly use a symbol, in product code. A file's top-level code counts as
 * one user.
 */
interface Usage {
  users: Set<GraphSymbol | string>;
  files: Set<string>;
}

const entryName = /(?:^|\/)(?:main|index|app|server|cli|__main__)\.(?:[cm]?[jt]sx?|py|rb|php)$/;
const limits = { entryPoints: 15, centralSymbols: 15 };

function certainUses(graph: Graph): Use[] {
  return graph
    .paths()
    .filter((path) => roleOf(graph, path) === 'product')
    .flatMap((path) => graph.usesIn(path))
    .filter(({ kind, confidence }) => kind !== 'import' && confidence === 'certain');
}

export function countUsage(graph: Graph): Map<GraphSymbol, Usage> {
  const counted = new Map<GraphSymbol, Usage>();
  for (const use of certainUses(graph).filter((one) => roleOfUse(graph, one) === 'product')) {
    for (const target of targetsOf(graph, use)) {
      if (roleOfSymbol(graph, target) !== 'product' || isDeclaredIn(use.from, target)) continue;
      const usage = counted.get(target) ?? { users: new Set(), files: new Set() };
      usage.users.add(use.from ?? use.path);
      usage.files.add(use.path);
      counted.set(target, usage);
    }
  }
  return counted;
}

/**
 * Finds scripts, which have no `main` function. A script has a conventional name, is imported by nothing, and
 * calls something.
 */
function entryFiles(graph: Graph): SymbolInfo[] {
  const code = graph.paths().filter((path) => roleOf(graph, path) !== 'test');
  const imported = new Set(code.flatMap((path) => graph.importsIn(path)).flatMap(({ targets }) => targets));
  return code
    .filter(
      (path) =>
        entryName.test(path) && !imported.has(path) && !graph.symbolsIn(path).some(({ entry }) => entry),
    )
    .filter((path) => graph.usesIn(path).some(({ kind }) => kind === 'call'))
    .map((path) => ({ name: posix.basename(path), kind: 'file', path, line: 1 }));
}

/**
 * Finds where to start reading a project: the entry points of its product code, and the symbols that the most
 * files use.
 */
export function landmarksOf(graph: Graph) {
  const entries = [
    ...graph
      .symbols()
      .filter(({ entry, test }) => entry && !test)
      .map(toSymbolInfo),
    ...entryFiles(graph),
  ];
  const own = entries.filter(({ path }) => roleOf(graph, path) === 'product');
  const depthOf = ({ path }: SymbolInfo) => path.split('/').length;
  const central = [...countUsage(graph)]
    .filter(([symbol]) => isCallable(symbol) || symbol.kind === 'class' || symbol.kind === 'interface')
    .filter(([{ kind }]) => kind !== 'constructor')
    .sort(([, one], [, other]) => other.files.size - one.files.size || other.users.size - one.users.size);
  return {
    entryPoints: own
      .sort((one, other) => depthOf(one) - depthOf(other) || byLocation(one, other))
      .slice(0, limits.entryPoints),
    totalEntryPoints: own.length,
    otherEntryPoints: entries.length - own.length,
    centralSymbols: central
      .slice(0, limits.centralSymbols)
      .map(([symbol, { files }]) => ({ ...toSymbolInfo(symbol), dependentFiles: files.size })),
  };
}
