import { parentFolder } from '../../../schemas/paths';
import type { GraphSymbol } from '../../graph';
import { reachable } from '../../reachable';
import type { Declaration } from '../../resolve/unit';
import { perGraph } from '../per-graph';
import { isType } from '../symbols';

/** Returns the stored form of a symbol, which says what its extractor found. */
export const declarationOf = (symbol: GraphSymbol) => symbol as Declaration;

/** Returns the type that a member belongs to, also where it is declared apart from it, as in Go and Rust. */
export const ownersOf = perGraph((graph, member: GraphSymbol): GraphSymbol[] => {
  if (member.parent && isType(member.parent) && member.parent.kind !== 'module') return [member.parent];
  const { unit, fact } = declarationOf(member);
  const { owner, extension } = unit.scope(fact.scope);
  if (!extension) return unit.symbols[owner ?? -1] ? [unit.symbols[owner ?? -1] as GraphSymbol] : [];

  const types = graph.symbolsNamed(member.container ?? '').filter(isType);
  const near = types.filter(({ path }) => parentFolder(path) === parentFolder(member.path));
  return near.length > 0 ? near : types;
});

/** Returns a type with its bases, or a method with those that it overrides, at any distance. */
export const withBases = perGraph((graph, symbol: GraphSymbol) => [...reachable([symbol], graph.supers)]);
export const withSubtypes = perGraph((graph, type: GraphSymbol) => [...reachable([type], graph.subs)]);

/** Checks whether a type extends or implements one that the repository does not define. */
export const hasOutsideBase = perGraph((graph, type: GraphSymbol) =>
  withBases(graph, type).some(
    (one) => (declarationOf(one).fact.bases?.length ?? 0) > graph.supers(one).length,
  ),
);
