import type { OtherRole, SymbolKind } from './graph';
import type { TreeFile } from './history';
import type { Message } from './message';
import type { SearchMatch, SearchResult } from './reading';
import type { SymbolKey } from './scene';

/** The files of a commit or of the working tree. */
export interface FileListing {
  paths: string[];
  /** Those among them that are links or submodules. */
  special: TreeFile[];
}

export interface OutlineSymbol extends SymbolKey {
  /** Its name without those of the types and functions around it. */
  ownName: string;
  kind: SymbolKind;
  depth: number;
  /** Its lines start with those of the comment above it. */
  startLine: number;
  endLine: number;
}

export interface FileOutline {
  symbols: OutlineSymbol[];
  /** Why the graph may not know all that the file declares. */
  gap?: 'not_read' | 'syntax_errors';
}

/** A place that leads to a symbol: one that uses it, a test that reaches it, or a subtype or an override. */
export interface RelatedPlace {
  label: string;
  path: string;
  line: number;
  role?: OtherRole | undefined;
  /** It was matched by name alone. */
  isPossible: boolean;
  /** For a test, the number of calls between it and the symbol. */
  distance?: number;
}

export interface SymbolRelations {
  callers: RelatedPlace[];
  /** What may be missing from `callers`. */
  notes: Message[];
  subtypes: RelatedPlace[];
  tests: RelatedPlace[];
  tested: 'yes' | 'no' | 'unknown';
  /** Why `tested` is `unknown`. */
  why?: Message;
  moreTests?: true;
}

/** What the pointer shows over a name. */
export interface SymbolSummary {
  symbol: SymbolKey;
  signature: string;
  /** Its comment or docstring, as plain text. */
  doc: string;
  isCertain: boolean;
  /** How many other symbols the name may mean. */
  others: number;
}

/** A matching line, with the index in `snippet` at which its first match starts. */
export type PlacedMatch = SearchMatch & { start: number };
export type TextSearchResult = Omit<SearchResult, 'matches'> & { matches: PlacedMatch[] };
