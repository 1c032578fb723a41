import type { Graph, GraphSymbol, Use } from '../graph';

export function isCallable({ kind, arity }: GraphSymbol): boolean {
  return arity !== undefined || kind === 'function' || kind === 'method' || kind === 'constructor';
}

export function isType({ kind }: GraphSymbol): boolean {
  return kind === 'class' || kind === 'interface' || kind === 'enum' || kind === 'type' || kind === 'module';
}

/** A prototype, an abstract method or an overload's signature. Its body is empty, and so is the hash of that. */
export function isOnlyDeclared(symbol: GraphSymbol): boolean {
  return isCallable(symbol) && symbol.bodyHash === 0;
}

export function liesIn(symbol: GraphSymbol | undefined, outer: GraphSymbol): boolean {
  return symbol !== undefined && (symbol === outer || liesIn(symbol.parent, outer));
}

/** A symbol, and all that are declared in it. */
export function withMembers(graph: Graph, symbol: GraphSymbol): GraphSymbol[] {
  return graph.symbolsIn(symbol.path).filter((other) => liesIn(other, symbol));
}

export function isInTest(graph: Graph, { from, path }: Pick<Use, 'from' | 'path'>): boolean {
  return from?.test ?? graph.file(path)?.test ?? false;
}

/** Its calls and references from elsewhere. An import alone depends on nothing. */
export function usersOf(graph: Graph, symbol: GraphSymbol): Use[] {
  return graph.usesOf(symbol).filter(({ kind, from }) => kind !== 'import' && !liesIn(from, symbol));
}

/** The symbols that a use may run: the one that it names, and every override of it. */
export function targetsOf(graph: Graph, { to }: Use): GraphSymbol[] {
  const targets = new Set([to]);
  for (const target of isCallable(to) ? targets : []) {
    for (const override of graph.subs(target)) targets.add(override);
  }
  return [...targets];
}
