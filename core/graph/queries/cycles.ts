import type { ImportCycle, Place } from '../../schemas/graph';
import type { Graph, GraphSymbol } from '../graph';
import { isCallable } from './symbols';

interface Dependency extends Place {
  target: string;
}

/** Files of these languages are compiled together, so that importing each other costs nothing. */
const compiledTogether = new Set(['java', 'csharp', 'rust', 'go']);

function isInFunction(symbol: GraphSymbol | undefined): boolean {
  return symbol !== undefined && (isCallable(symbol) || isInFunction(symbol.parent));
}

/** The imports that happen when a file is loaded. One for types alone does not, nor one inside a function. */
export function dependenciesOf(graph: Graph, path: string): Dependency[] {
  const language = graph.file(path)?.language ?? '';
  if (compiledTogether.has(language)) return [];
  const usesByFile = Map.groupBy(language === 'typescript' ? graph.usesIn(path) : [], ({ to }) => to.path);
  const isForTypes = (target: string) =>
    usesByFile
      .get(target)
      ?.filter(({ kind }) => kind === 'import')
      .map(({ to }) => to.kind === 'interface' || to.kind === 'type');
  return graph
    .importsIn(path)
    .filter(({ typeOnly, line }) => !typeOnly && !isInFunction(graph.symbolAround(path, line)))
    .flatMap(({ line, targets }) => targets.map((target) => ({ path, line, target })))
    .filter(({ target }) => {
      const names = isForTypes(target) ?? [];
      return target !== path && (names.length === 0 || names.includes(false));
    });
}

/** The fewest imports that lead from one file to another, or back to itself. */
export function shortestImports(
  importsOf: (path: string) => readonly Dependency[],
  from: string,
  to: string,
  maxLength = Infinity,
): Dependency[] | undefined {
  const chains = new Map<string, Dependency[]>([[from, []]]);
  for (const [path, chain] of chains) {
    if (chain.length >= maxLength) break;
    for (const dependency of importsOf(path)) {
      if (dependency.target === to) return [...chain, dependency];
      if (!chains.has(dependency.target)) chains.set(dependency.target, [...chain, dependency]);
    }
  }
  return undefined;
}

/** Kosaraju's strongly connected components, without recursion, as import chains can be long. */
function tangles(imports: ReadonlyMap<string, Dependency[]>): Set<string>[] {
  const finished: string[] = [];
  const unvisited = new Map(Array.from(imports, ([path, own]) => [path, own.values()]));
  const entered = new Set<string>();
  for (const root of imports.keys()) {
    const stack = entered.has(root) ? [] : [root];
    for (let path = stack.at(-1); path !== undefined; path = stack.at(-1)) {
      entered.add(path);
      const next = unvisited.get(path)?.next().value;
      if (!next) finished.push(...stack.splice(-1));
      else if (!entered.has(next.target)) stack.push(next.target);
    }
  }
  const importers = Map.groupBy([...imports.values()].flat(), ({ target }) => target);
  return finished.reverse().map((root) => {
    const tangle = new Set(entered.delete(root) ? [root] : []);
    for (const member of tangle) {
      for (const { path } of importers.get(member) ?? []) if (entered.delete(path)) tangle.add(path);
    }
    return tangle;
  });
}

const most = { filesTried: 50, importsShown: 20 };

/** Each group of files that import each other, largest first, with a short loop to begin untying it at. */
export function importCycles(graph: Graph): ImportCycle[] {
  const imports = new Map(graph.paths().map((path) => [path, dependenciesOf(graph, path)]));
  return tangles(imports)
    .filter(({ size }) => size > 1)
    .sort((one, other) => other.size - one.size)
    .map((tangle) => {
      const inside = (path: string) => imports.get(path)?.filter(({ target }) => tangle.has(target)) ?? [];
      const [loop = []] = [...tangle]
        .sort()
        .slice(0, most.filesTried)
        .map((path) => shortestImports(inside, path, path) ?? [])
        .sort((one, other) => one.length - other.length);
      return {
        fileCount: tangle.size,
        imports: loop.slice(0, most.importsShown).map(({ path, line }) => ({ path, line })),
      };
    });
}
