import { fileTypeOf, isManifest } from '../parse/file-type';
import { namespaceTerms, type SourceFile } from '../resolve/sources';
import { isAttributesFile } from './attributes';
import { type Chunk, type ListedFile, positionMask } from './chunk';
import { type IndexTermKind, indexTermsOf, wordsIn } from './graph-notes';
import type { SkimmedFile } from './skim';
import { hashOfTerm } from './words';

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
  /** The files that are not parsed yet, by path. Only their words and namespaces are among the terms. */
  skimmed?: ReadonlyMap<string, SkimmedFile>;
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

/** Returns a base of which only the parsed files are reused. */
export function withoutSkimmed(base: BaseChunk): BaseChunk {
  if (!base?.index.skimmed) return base;
  const { skimmed, ...index } = base.index;
  return { ...base, index: { ...index, unreadable: [...index.unreadable, ...skimmed.keys()] } };
}

/** Returns the files that `indexChunk` will open. */
export function filesToOpen(chunk: Chunk, base: BaseChunk): ListedFile[] {
  const files = chunk.files();
  const inBase = positionsInBase(files, base);
  return files.filter((_, position) => inBase[position] === undefined);
}

type OpenedFile = SourceFile | SkimmedFile | undefined;

function hashesOf(kind: IndexTermKind, path: string, file: OpenedFile): Iterable<number> {
  if (!file) return [];
  if (kind === 'skimmedWord') return 'parsed' in file ? [] : file.words;
  if ('parsed' in file) return kind === 'word' ? wordsIn(file) : indexTermsOf[kind](file).map(hashOfTerm);
  const isKnown = kind === 'namespace' || kind === 'within';
  return isKnown ? namespaceTerms[kind](file.language, path, file.namespaces).map(hashOfTerm) : [];
}

function indexTerms(
  paths: readonly string[],
  opened: readonly OpenedFile[],
  moved: readonly number[],
  base: BaseChunk,
) {
  const terms: ChunkIndex['terms'] = {};
  for (const kind of [...Object.keys(indexTermsOf), 'word', 'skimmedWord'] as IndexTermKind[]) {
    const entries: number[] = [];
    for (const entry of base?.index.terms[kind] ?? []) {
      const position = moved[entry & positionMask];
      if (position !== undefined) entries.push((entry & ~positionMask) | position);
    }
    for (const [position, path] of paths.entries())
      for (const hash of hashesOf(kind, path, opened[position])) entries.push(hash | position);
    if (entries.length > 0) terms[kind] = new Int32Array(entries).sort();
  }
  return terms;
}

export const namesIn = ({ parsed: { summary } }: SourceFile) =>
  summary.declared.concat(summary.extended).join('.').toLowerCase();

/** Builds a chunk's index. `open` returns `undefined` for a file that is not source code. */
export function indexChunk(
  chunk: Chunk,
  open: (path: string, hash: string) => OpenedFile,
  base?: BaseChunk,
): ChunkIndex {
  const files = chunk.files();
  const inBase = positionsInBase(files, base);
  const all = files.map((file, position) => (inBase[position] === undefined ? open(...file) : undefined));
  const opened = all.map((file) => (file && 'parsed' in file ? file : undefined));
  const moved: number[] = [];
  for (const [position, earlier] of inBase.entries()) if (earlier !== undefined) moved[earlier] = position;
  const paths = files.map(([path]) => path);
  const languages = paths.map((path) => fileTypeOf(path)?.language);
  const skimmed = new Map<string, SkimmedFile>();
  for (const [position, path] of paths.entries()) {
    const file = inBase[position] === undefined ? all[position] : base?.index.skimmed?.get(path);
    if (file && !('parsed' in file)) skimmed.set(path, file);
  }
  return {
    ...(skimmed.size > 0 && { skimmed }),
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
    terms: indexTerms(paths, all, moved, base),
  };
}
