import type { Encoding } from '../schemas/reading';

/** A string that looks like the path of a URL. `*` stands for a part that is only known at run time. */
export type UrlNote = [line: number, path: string, method?: string];

/** Stands for a URL that is built from a route's name, and so could be any. */
export const anyUrl = '/**';

export type LineSpan = [startLine: number, endLine: number];

/**
 * What a file's text shows besides its symbols and uses. Like facts, notes are stored by content hash, so
 * nothing in them may depend on the file's path.
 */
export interface FileNotes {
  /** The header says that a program wrote the file. */
  generated?: true;
  /** The encoding that Git's attributes declare for the file, and that it was read in. */
  encoding?: Encoding;
  /** The file's encoding had to be guessed, or it looks binary. */
  encodingUnsure?: true;
  /**
   * The names that may be uses, though the graph has none there: those in strings and, in a file that was not
   * parsed whole, every word as `?word`. Each is followed by its lines. A name that is computed is noted as
   * `prefix*` if its start is known, and otherwise as `receiver.*`. One that a doctest calls is `>name`.
   */
  quoted?: [name: string, ...lines: number[]][];
  urls?: UrlNote[];
  /** The first and last line of each `it('…')`, `test('…')` and the like. */
  cases?: LineSpan[];
  /** The statements that only export names that are declared elsewhere, such as `module.exports = { a }`. */
  exports?: LineSpan[];
  /** The lines that start another program. */
  spawns?: number[];
}

/** A kind of file that the index can list without opening any other. */
export type NotedKind = 'urls' | 'spawns' | 'errors' | 'skipped' | 'encodingUnsure';

/** The notes on the files of one graph. */
export interface GraphNotes {
  of(path: string): FileNotes;
  /** Returns the files whose notes have this name as `quoted`. A file that `among` rules out is not opened. */
  quoting(name: string, among?: (path: string) => boolean): readonly string[];
  /** Yields the files of a kind, opening one at a time. To list those with errors, it parses every file. */
  filesWith(kind: NotedKind, among?: (path: string) => boolean): IteratorObject<string>;
  /** Returns the role that `.gitattributes` gives a file, if it gives one. */
  declaredRole(path: string): 'product' | 'generated' | undefined;
}

export const noNotes: GraphNotes = {
  of: () => ({}),
  quoting: () => [],
  filesWith: () => [].values(),
  declaredRole: () => undefined,
};
