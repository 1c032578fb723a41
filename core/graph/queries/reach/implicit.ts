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
    'ToString Equals GetHashCode CompareTo Dispose DisposeAsync Get(?:Async)?Enumerator MoveNext Current Deconstruct GetAwaiter \\[\\]',
  ),
  php: /^__|^(?:offset(?:Get|Set|Exists|Unset)|getIterator|count|jsonSerialize|current|key|next|rewind|valid)$/i,
  ruby: /^\W|^(?:to_\w+|inspect|each|call|hash|eql\?|coerce|method_missing|respond_to_missing\?|initialize_\w+|included|extended|inherited|prepended)$/,
  cpp: /^operator\b|^~|^(?:begin|end|what)$/,
  swift: oneOf(
    'description debugDescription hash encode deinit subscript makeIterator next callAsFunction \\W+',
  ),
  dart: oneOf('toString hashCode call noSuchMethod toJson iterator compareTo \\W+'),
};

/** The members that a standard library calls on whatever has them, with no base class: streams, mappings and so on. */
const protocolNames: Record<string, RegExp> = {
  python:
    oneOf(`read\\w* writ(?:e\\w*|able) seek(?:able)? tell peek truncate flush closed? fileno isatty name mode
    encoding errors buffer keys values items get send throw find_(?:spec|module) (?:load|create|exec)_module filter`),
  typescript: oneOf(
    'write end pipe on once emit destroy close read flush transform start pull cancel abort get set has',
  ),
  ruby: oneOf('read write puts close flush rewind gets size length succ keys'),
  php: /^(?:stream|dir|url)_/,
};

export function fitsInformalProtocol(member: GraphSymbol): boolean {
  return protocolNames[declarationOf(member).unit.language.name]?.test(member.name) ?? false;
}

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

function closure(start: GraphSymbol, next: (symbol: GraphSymbol) => readonly GraphSymbol[]): GraphSymbol[] {
  const found = new Set([start]);
  for (const one of found) for (const other of next(one)) found.add(other);
  return [...found];
}

/** Returns a type with its bases, or a method with those that it overrides, at any distance. */
export const withBases = perGraph((graph, symbol: GraphSymbol) => closure(symbol, graph.supers));
export const withSubtypes = perGraph((graph, type: GraphSymbol) => closure(type, graph.subs));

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
