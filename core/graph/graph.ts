import type { RouteFact, SymbolFact, UseKind } from './facts';

export type Confidence = 'certain' | 'possible';
export type SkipReason = 'unparsable' | 'minified' | 'too_large' | 'unreadable';

export interface GraphFile {
  readonly path: string;
  readonly language: string;
  /** The id that Git would give its bytes. Equal hashes mean equal content. */
  readonly hash: string;
  /** Of its bytes, for citations. Empty when it was not read. */
  readonly sha256: string;
  readonly test: boolean;
  readonly skipped: SkipReason | undefined;
  /** A part of it does not parse, so it may declare more than was found. */
  readonly hasErrors: boolean;
  /** Something in it is masked, or may be, so no tool is given its plain hash. */
  readonly hasSecrets: boolean;
}

export interface Totals {
  /** Source files that were read; the skipped ones are not among them. */
  readonly files: number;
  readonly symbols: number;
  readonly skipped: number;
  readonly testFiles: number;
}

type Described = 'name' | 'kind' | 'arity' | 'signature' | 'signatureHash' | 'bodyHash';
type Placed = 'line' | 'column' | 'startLine' | 'endLine';

/** One object for each symbol of a graph, so it can be a key. */
export interface GraphSymbol extends Readonly<Pick<SymbolFact, Described | Placed>> {
  /** `path#Container.name`, with `~2` and so on for a repeated name. It survives edits to the file. */
  readonly id: string;
  readonly path: string;
  /** The dotted names of the types and functions around it. */
  readonly container: string | undefined;
  /** The symbol whose text it lies in. */
  readonly parent: GraphSymbol | undefined;
  readonly exported: boolean;
  /** A prototype, or an overload's signature. */
  readonly declarationOnly: boolean;
  /** It is a test, or lies in a file of tests. */
  readonly test: boolean;
  readonly entry: boolean;
}

export interface UsePlace {
  readonly kind: UseKind;
  /** As written, which an alias makes differ from the symbol's. */
  readonly name: string;
  readonly path: string;
  readonly line: number;
  readonly column: number;
  /** Undefined at the top of a file. */
  readonly from: GraphSymbol | undefined;
  /** Null with a spread; undefined where there is no list, as in JSX. */
  readonly arguments: number | null | undefined;
}

/** Constructing is a call of the class, and another of its constructor. */
export interface Use extends UsePlace {
  readonly to: GraphSymbol;
  readonly confidence: Confidence;
}

export interface UnresolvedUse extends UsePlace {
  /**
   * `missing`: the repository's module or type has no such member. `undeclared`: a bare name that nothing
   * declares, which may be a built-in. `unknown`: the receiver's type is not known. Uses of outside packages
   * are not listed.
   */
  readonly reason: 'missing' | 'undeclared' | 'unknown';
}

export interface Import {
  readonly path: string;
  readonly specifier: string;
  readonly line: number;
  readonly typeOnly: boolean;
  /** Empty for an outside package, and for a module that is missing. */
  readonly targets: readonly string[];
  readonly outside: boolean;
}

export interface Route extends Omit<RouteFact, 'handler' | 'router'> {
  readonly file: string;
  readonly handler: GraphSymbol | undefined;
}

/** One state of a repository. It resolves only what it is asked about, and keeps the answers. */
export interface Graph {
  readonly totals: Totals;
  /** How many source files the policy keeps out of it. */
  readonly withheld: number;
  /** Of every source file, in order, skipped ones included. */
  paths(): string[];
  file(path: string): GraphFile | undefined;
  symbolsIn(path: string): readonly GraphSymbol[];
  symbolsNamed(name: string): readonly GraphSymbol[];
  /** Those of each file that has a name with this lower-case text in it. The other files are not unpacked. */
  symbolsNear(text: string): readonly GraphSymbol[];
  /** Loads every file. */
  symbols(): readonly GraphSymbol[];
  symbol(id: string): GraphSymbol | undefined;
  /** The innermost symbol whose lines include this one. */
  symbolAround(path: string, line: number): GraphSymbol | undefined;
  /** What the name at a place declares or uses. */
  symbolsAt(path: string, line: number, column: number): readonly GraphSymbol[];
  /** Calls and references. Those of a method that it overrides or implements count too. */
  usesOf(symbol: GraphSymbol): readonly Use[];
  /** Those written directly in it, not in the symbols that it holds. */
  usesFrom(symbol: GraphSymbol): readonly Use[];
  usesIn(path: string): readonly Use[];
  unresolvedIn(path: string): readonly UnresolvedUse[];
  unresolvedNamed(name: string): readonly UnresolvedUse[];
  /** A type's direct bases, or the methods that a method overrides or implements. */
  supers(symbol: GraphSymbol): readonly GraphSymbol[];
  /** The reverse of `supers`. */
  subs(symbol: GraphSymbol): readonly GraphSymbol[];
  importsIn(path: string): readonly Import[];
  routes(): readonly Route[];
}
