import type { Graph, GraphSymbol, UnresolvedUse, Use } from '../graph';
import { reachable } from '../reachable';

export function isCallable({ kind, arity }: GraphSymbol): boolean {
  return arity !== undefined || kind === 'function' || kind === 'method' || kind === 'constructor';
}

export function isType({ kind }: GraphSymbol): boolean {
  return kind === 'class' || kind === 'interface' || kind === 'enum' || kind === 'type' || kind === 'module';
}

/**
 * Checks for a function with no body: a prototype, an abstract method or an overload signature. The hash of
 * an empty body is 0.
 */
export function isBodiless(symbol: GraphSymbol): boolean {
  return isCallable(symbol) && symbol.bodyHash === 0;
}

/** Checks whether a symbol is `outer` or is nested in it. */
export function isDeclaredIn(symbol: GraphSymbol | undefined, outer: GraphSymbol): boolean {
  return symbol !== undefined && (symbol === outer || isDeclaredIn(symbol.parent, outer));
}

/** Returns a symbol and every symbol nested in it. */
export function withMembers(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  return graph.symbolsIn(symbol.path).filter((other) => isDeclaredIn(other, symbol));
}

export function isInTest(graph: Graph, { from, path }: Pick<Use, 'from' | 'path'>): boolean {
  return from?.test ?? graph.file(path)?.test ?? false;
}

export function isFromOutside({ kind, from }: Use, symbol: GraphSymbol): boolean {
  return kind !== 'import' && !isDeclaredIn(from, symbol);
}

/** Returns the calls of and references to a symbol from outside its own body. Imports are left out. */
export function outsideUsesOf(graph: Graph, symbol: GraphSymbol): Use[] {
  return graph.usesOf(symbol).filter((use) => isFromOutside(use, symbol));
}

/** Returns the symbols that a use may run: the one that it names, and every override of that one. */
export function targetsOf(graph: Graph, { to }: Use): GraphSymbol[] {
  return isCallable(to) ? [...reachable([to], graph.subs)] : [to];
}

/** Returns the unresolved uses of a symbol's name, in the files that could mean that symbol. */
export function unresolvedNamesakes(graph: Graph, symbol: GraphSymbol): readonly UnresolvedUse[] {
  const { name, path } = symbol;
  return graph.isConfinedToFile(symbol)
    ? graph.usesNamedIn(path, name).unresolved
    : graph.unresolvedNamed(name);
}

/** Returns the files of the repository that a file imports, once for each import. */
export function importedFiles(graph: Graph, path: string): string[] {
  return graph.importsIn(path).flatMap(({ targets }) => targets);
}
