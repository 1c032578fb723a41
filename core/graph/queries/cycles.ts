import type { CodeLocation, ImportCycle } from '../../schemas/graph';
import type { Graph, GraphSymbol } from '../graph';
import { isCallable } from './symbols';

export interface Dependency extends CodeLocation {
  target: string;
}

/** In these languages, files are compiled together, so an import cycle is harmless. */
const compiledTogether = new Set(['java', 'kotlin', 'swift', 'csharp', 'rust', 'go']);

function isInFunction(symbol: GraphSymbol | undefined): boolean {
  return symbol !== undefined && (isCallable(symbol) || isInFunction(symbol.parent));
}

/**
 * Returns the imports that run when a file is loaded. Type-only imports and imports inside functions are left
 * out.
 */
export function dependenciesOf(graph: Graph, path: string): Dependency[] {
  const language = graph.file(path)?.language ?? '';
  if (compiledTogether.has(language)) return [];
  const imported = Map.groupBy(language === 'typescript' ? graph.importedIn(path) : [], ({ path }) => path);
  const isForTypes = (target: string) =>
    imported.get(target)?.map(({ kind }) => kind === 'interface' || kind === 'type');
  return graph
    .importsIn(path)
    .filter(({ typeOnly, line }) => !typeOnly && !isInFunction(graph.symbolAround(path, line)))
    .flatMap(({ line, targets }) => targets.map((target) => ({ path, line, target })))
    .filter(({ target }) => {
      const names = isForTypes(target) ?? [];
      return target !== path && (names.length === 0 || names.includes(false));
    });
}

/** Finds the shortest chain of imports from one file to another, or back to itself. */
export function shortestImportChain(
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

/** Runs Kosaraju's algorithm. It avoids recursion, because import chains can be long. */
function stronglyConnectedComponents(imports: ReadonlyMap<string, Dependency[]>): Set<string>[] {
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
    const component = new Set(entered.delete(root) ? [root] : []);
    for (const member of component) {
      for (const { path } of importers.get(member) ?? []) if (entered.delete(path)) component.add(path);
    }
    return component;
  });
}

const limits = { filesTried: 50, importsShown: 20 };

/** Lists each group of files that import each other, with one short cycle. Product code and large groups come first. */
export function importCycles(
  imports: ReadonlyMap<string, Dependency[]>,
  isProduct: (path: string) => boolean,
): ImportCycle[] {
  const hasProduct = (paths: Set<string>) => paths.values().some(isProduct);
  return stronglyConnectedComponents(imports)
    .filter(({ size }) => size > 1)
    .sort((one, other) => Number(hasProduct(other)) - Number(hasProduct(one)) || other.size - one.size)
    .map((component) => {
      const inside = (path: string) => imports.get(path)?.filter(({ target }) => component.has(target)) ?? [];
      const [loop = []] = [...component]
        .sort()
        .slice(0, limits.filesTried)
        .map((path) => shortestImportChain(inside, path, path) ?? [])
        .sort((one, other) => one.length - other.length);
      return {
        fileCount: component.size,
        imports: loop.slice(0, limits.importsShown).map(({ path, line }) => ({ path, line })),
      };
    });
}
