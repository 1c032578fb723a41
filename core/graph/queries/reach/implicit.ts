import type { Graph, GraphSymbol } from '../../graph';
import { isCallable } from '../symbols';
import { declarationOf } from './owners';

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
