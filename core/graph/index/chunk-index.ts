import { fileTypeOf, isManifest } from '../parse/file-type';
import type { SourceFile } from '../resolve/sources';
import { isAttributesFile } from './attributes';
import { type Chunk, type ListedFile, positionBits } from './chunk';
import { type IndexTermKind, indexTermsOf } from './graph-notes';

/**
 * An inverted index of one chunk's files, with their counts, so that a name can be found without reading any
 * file.
 */
export interface ChunkIndex {
  /** The number of symbols in each file, by its position in the chunk. */
  symbolCounts: number[];
  /** The `surface` of each file's summary. */
  surfaces: number[];
  /** The names that each file declares or extends, in lower case and joined by dots. */
  names: string[];
  skippedPositions: number[];
  /** The files whose content could not be read, and so is not in the store. */
  unreadable: string[];
  manifests: string[];
  languages: string[];
  sourceFiles: number;
  testFiles: number;
  /**
   * A sorted list for each kind of term. An entry has the term's hash in its high bits, and the position of a
   * file with that term in its low bits.
   */
  terms: Partial<Record<IndexTermKind, Int32Array>>;
}

/** A chunk of an earlier source tree, whose index entries are reused for the files that have not changed. */
export type BaseChunk = { chunk: Chunk; index: ChunkIndex } | undefined;

const positionMask = 2 ** positionBits - 1;

/** Returns a 31-bit FNV-1a hash, with the low bits left clear for a file's position. */
export function hashOfTerm(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return ((hash ^ (hash >>> 23)) << (positionBits + 1)) >> 1;
}

/** Returns each file's position in the base chunk, or `undefined` for a file that is new or changed. */
function positionsInBase(files: readonly ListedFile[], base: BaseChunk): (number | undefined)[] {
  const earlier = base?.chunk.files() ?? [];
  const positions = new Map(earlier.map(([path], position) => [path, position]));
  for (const path of base?.index.unreadable ?? []) positions.delete(path);
  return files.map(([path, hash]) => {
    const position = positions.get(path);
    return position !== undefined && earlier[position]?.[1] === hash ? position : undefined;
  });
}

/** Returns the files that `indexChunk` will open. */
export function filesToOpen(chunk: Chunk, base: BaseChunk): ListedFile[] {
  const files = chunk.files();
  const inBase = positionsInBase(files, base);
  return files.filter((_, position) => inBase[position] === undefined);
}

function indexTerms(opened: readonly (SourceFile | undefined)[], moved: readonly number[], base: BaseChunk) {
  const terms: ChunkIndex['terms'] = {};
  for (const kind of Object.keys(indexTermsOf) as IndexTermKind[]) {
    const entries: number[] = [];
    for (const entry of base?.index.terms[kind] ?? []) {
      const position = moved[entry & positionMask];
      if (position !== undefined) entries.push((entry & ~positionMask) | position);
    }
    for (const [position, file] of opened.entries())
      for (const text of file ? indexTermsOf[kind](file) : []) entries.push(hashOfTerm(text) | position);
    if (entries.length > 0) terms[kind] = new Int32Array(entries).sort();
  }
  return terms;
}

const namesIn = ({ parsed: { summary } }: SourceFile) =>
  summary.declared.concat(summary.extended).join('.').toLowerCase();

/** Builds a chunk's index. `open` returns `undefined` for a file that is not source code. */
export function indexChunk(
  chunk: Chunk,
  open: (path: string, hash: string) => SourceFile | undefined,
  base?: BaseChunk,
): ChunkIndex {
  const files = chunk.files();
  const inBase = positionsInBase(files, base);
  const opened = files.map((file, position) => (inBase[position] === undefined ? open(...file) : undefined));
  const moved: number[] = [];
  for (const [position, earlier] of inBase.entries()) if (earlier !== undefined) moved[earlier] = position;
  const paths = files.map(([path]) => path);
  const languages = paths.map((path) => fileTypeOf(path)?.language);
  return {
    symbolCounts: opened.map(
      (file, position) =>
        file?.parsed.summary.symbolCount ?? base?.index.symbolCounts[inBase[position] ?? -1] ?? 0,
    ),
    surfaces: opened.map(
      (file, position) => file?.parsed.summary.surface ?? base?.index.surfaces[inBase[position] ?? -1] ?? 0,
    ),
    names: opened.map((file, position) =>
      file ? namesIn(file) : (base?.index.names[inBase[position] ?? -1] ?? ''),
    ),
    skippedPositions: [
      ...(base?.index.skippedPositions.flatMap((earlier) => moved[earlier] ?? []) ?? []),
      ...opened.flatMap((file, position) => (file?.parsed.summary.skipped ? position : [])),
    ],
    unreadable: opened.flatMap((file) => (file?.parsed.summary.skipped === 'unreadable' ? file.path : [])),
    manifests: paths.filter((path) => isManifest(path) || isAttributesFile(path)),
    languages: [...new Set(languages.flatMap((language) => language?.name ?? []))],
    sourceFiles: languages.filter(Boolean).length,
    testFiles: paths.filter((path, position) => languages[position]?.isTest(path)).length,
    terms: indexTerms(opened, moved, base),
  };
}
