import type { Totals } from '../graph';
import type { Language, Project } from '../language';
import { type FileType, fileTypeOf } from '../parse/file-type';
import { type ParsedFile, skippedFile } from '../parse/parsed';
import { memoize } from '../resolve/memoize';
import { type IndexTerms, type SourceFile, type Sources, termsOf } from '../resolve/sources';
import { sum } from '../sum';
import { isAttributesFile } from './attributes';
import type { Chunk } from './chunk';
import type { ChunkIndex } from './chunk-index';
import { splitHash } from './declared-encodings';
import type { FileList } from './file-list';
import { termFinder } from './term-finder';

/** The files of one source tree, all of which have been parsed and stored. */
export interface IndexedFiles {
  files: FileList;
  /** The index of each chunk, in chunk order. */
  indexes: ReadonlyMap<Chunk, ChunkIndex>;
  manifests: ReadonlyMap<string, string>;
  stubs: ReadonlyMap<Language, ParsedFile>;
}

/** Returns the key under which a file's parse result is stored. */
export const contentKey = ({ language, grammar }: FileType, hash: string) =>
  `${language.name} ${language.version} ${grammar} ${hash}`;

/** Opens a file's parse result. Returns `undefined` for a file that is not source code. */
export function sourceFile(
  path: string,
  hash: string,
  read: (key: string) => ParsedFile | undefined,
): SourceFile | undefined {
  const fileType = fileTypeOf(path);
  if (!fileType) return undefined;
  const parsed = read(contentKey(fileType, hash)) ?? skippedFile('unreadable');
  return { path, hash: splitHash(hash).hash, language: fileType.language, parsed };
}

function totalsOf(indexes: readonly ChunkIndex[]): Totals {
  const skipped = sum(indexes.map(({ skippedPositions }) => skippedPositions.length));
  return {
    files: sum(indexes.map(({ sourceFiles }) => sourceFiles)) - skipped,
    symbols: sum(indexes.map(({ symbolCounts }) => sum(symbolCounts))),
    skipped,
    testFiles: sum(indexes.map(({ testFiles }) => testFiles)),
  };
}

/** A file that is within a namespace is within the one around it too, which narrows the search. */
function withinTerms(term: string): IndexTerms {
  const end = term.lastIndexOf('.');
  const isNested = end > term.indexOf(' ') + 1;
  return isNested
    ? [
        ['within', term.slice(0, end)],
        ['within', term],
      ]
    : [['within', term]];
}

/** Presents indexed files to the resolver, reading each parse result only when it is needed. */
export function sourcesOf(indexed: IndexedFiles, read: (key: string) => ParsedFile): Sources {
  const { files, indexes, stubs } = indexed;
  const manifests = new Map([...indexed.manifests].filter(([path]) => !isAttributesFile(path)));
  const unreadable = new Set(indexes.values().flatMap((index) => index.unreadable));
  const paths = () => files.paths().filter(fileTypeOf);
  const has = (path: string) => !!fileTypeOf(path) && files.hashOf(path) !== undefined;
  const open = (path: string, hash: string) =>
    sourceFile(path, hash, (key) => (unreadable.has(path) ? undefined : read(key)));
  const project: Project = {
    paths: { has: (path) => manifests.has(path) || has(path), [Symbol.iterator]: paths },
    manifests,
  };
  const candidatesFor = termFinder(indexes);
  const namespaces = new Set<string>();
  function openAt(path: string): SourceFile | undefined {
    const hash = files.hashOf(path);
    return hash ? open(path, hash) : undefined;
  }
  return {
    totals: totalsOf([...indexes.values()]),
    stubs,
    paths,
    has,
    open: openAt,
    modules: memoize((language) => language.modules(project)),
    hasNamespace: (term) =>
      namespaces.has(term) ||
      candidatesFor(withinTerms(term)).some((path) => {
        const file = openAt(path);
        for (const own of file ? termsOf.within(file) : []) namespaces.add(own);
        return namespaces.has(term);
      }),
    *pathsWithNamePart(text) {
      for (const [chunk, index] of indexes)
        for (const [position, own] of index.names.entries())
          if (own.includes(text)) yield chunk.pathAt(position);
    },
    *declaredNames() {
      for (const [chunk, index] of indexes) {
        for (const [position, [path]] of chunk.files().entries()) yield [path, index.names[position] ?? ''];
      }
    },
    candidatesFor,
  };
}
