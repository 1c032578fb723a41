import type { Graph, GraphSymbol } from '../../graph';
import type { Declaration } from '../../resolve/unit';
import { perGraph } from '../per-graph';
import { isCallable, isType } from '../symbols';

const oneOf = (names: string) => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);
const jvmNames = oneOf(`toString equals hashCode compareTo compare close iterator hasNext next run call invoke
  clone finalize readObject writeObject readResolve writeReplace getValue setValue component\\d`);

/** The members that a language or its standard library calls, with no call in the source. */
const implicitNames: Record<string, RegExp> = {
  python: /^__\w+__$|^_(?:missing|generate_next_value|repr_\w+)_$/,
  typescript: /^(?:toString|valueOf|toJSON|then|next|return|throw|handleEvent)$|^\[|Symbol\./,
  go: oneOf(`String GoString Error Format Unwrap Is As Len Less Swap Push Pop Read Write Close Seek Flush
    ReadFrom WriteTo ReadAt WriteAt WriteString WriteHeader Header ServeHTTP RoundTrip Scan Value Set
    (?:Unm|M)arshal\\w+ Gob(?:En|De)code LogValue`),
  java: jvmNames,
  kotlin: jvmNames,
  csharp: oneOf(
    'ToString Equals GetHashCode CompareTo Dispose DisposeAsync Get(?:Async)?Enumerator MoveNext Current Deconstruct GetAwaiter this',
  ),
  php: /^__|^(?:offset(?:Get|Set|Exists|Unset)|getIterator|count|jsonSerialize|current|key|next|rewind|valid)$/i,
  ruby: /^\W|^(?:to_\w+|inspect|each|call|hash|eql\?|coerce|method_missing|respond_to_missing\?|initialize_\w+|included|extended|inherited|prepended)$/,
  cpp: /^operator\b|^~|^(?:begin|end|what)$/,
  swift: oneOf(
    'description debugDescription hash encode deinit subscript makeIterator next callAsFunction \\W+',
  ),
  dart: oneOf('toString hashCode call noSuchMethod toJson iterator compareTo \\W+'),
};

/** Returns the stored form of a symbol, which says what its extractor found. */
export const declarationOf = (symbol: GraphSymbol) => symbol as Declaration;

/** Returns the type that a member belongs to, also where it is declared apart from it, as in Go and Rust. */
export const ownersOf = perGraph((graph, member: GraphSymbol): GraphSymbol[] => {
  if (member.parent && isType(member.parent) && member.parent.kind !== 'module') return [member.parent];
  const { unit, fact } = declarationOf(member);
  const { owner, extension } = unit.scope(fact.scope);
  if (!extension) return unit.symbols[owner ?? -1] ? [unit.symbols[owner ?? -1] as GraphSymbol] : [];
  const folderOf = (path: string) => path.slice(0, path.lastIndexOf('/') + 1);
  const types = graph.symbolsNamed(member.container ?? '').filter(isType);
  const near = types.filter(({ path }) => folderOf(path) === folderOf(member.path));
  return near.length > 0 ? near : types;
});

/** Returns a type with its bases, at any distance. */
export function withBases(graph: Graph, type: GraphSymbol): GraphSymbol[] {
  const types = new Set([type]);
  for (const one of types) for (const base of graph.supers(one)) types.add(base);
  return [...types];
}

/** Checks whether a type extends or implements one that the repository does not define. */
export const hasOutsideBase = perGraph((graph, type: GraphSymbol) =>
  withBases(graph, type).some(
    (one) => (declarationOf(one).fact.bases?.length ?? 0) > graph.supers(one).length,
  ),
);

/** Checks whether the language calls a member by itself, or it is declared to fulfil an outside type's contract. */
export function isCalledImplicitly(graph: Graph, member: GraphSymbol): boolean {
  const { unit, fact } = declarationOf(member);
  if (implicitNames[unit.language.name]?.test(member.name)) return true;
  if (!isCallable(member) && member.kind !== 'field') return false;
  if (/^[^(]*\boperator\b/.test(member.signature) && member.name !== 'operator') return true;
  const isOverride =
    /@Override\b|\boverride\b/.test(member.signature) || unit.scope(fact.scope).extension?.bases?.length;
  return !!isOverride && graph.supers(member).length === 0;
}
