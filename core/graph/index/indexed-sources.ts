import type { Totals } from '../graph';
import type { Language, Project } from '../language';
import { type FileType, fileTypeOf } from '../parse/file-type';
import { factsOf, type ParsedFile, skippedFile } from '../parse/parsed';
import { memoize } from '../resolve/memoize';
import { type IndexTerms, namespaceTerms, type SourceFile, type Sources, termsOf } from '../resolve/sources';
import { sum } from '../sum';
import { isAttributesFile } from './attributes';
import { type Chunk, splitHash } from './chunk';
import { type ChunkIndex, namesIn } from './chunk-index';
import type { FileList } from './file-list';
import { inPathOrder, SkimmedFiles } from './skimmed-files';
import { termFinder } from './term-finder';
import { longestWordOf } from './words';

/** The files of one source tree, each of which has been parsed and stored, or else skimmed. */
export interface IndexedFiles {
  files: FileList;
  /** The index of each chunk, in chunk order. */
  indexes: ReadonlyMap<Chunk, ChunkIndex>;
  manifests: ReadonlyMap<string, string>;
  stubs: ReadonlyMap<Language, ParsedFile>;
}

export const isWhole = ({ indexes }: IndexedFiles) => indexes.values().every(({ skimmed }) => !skimmed);

/** Returns a stored parse result. `parse` makes one for a file that may not be stored yet. */
export type ReadParsed = (key: string, parse?: () => ParsedFile) => ParsedFile;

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

function totalsOf(indexes: readonly ChunkIndex[], countSkimmedSymbols: () => number): Totals {
  const skipped = sum(indexes.map(({ skippedPositions }) => skippedPositions.length));
  return {
    files: sum(indexes.map(({ sourceFiles }) => sourceFiles)) - skipped,
    get symbols() {
      return sum(indexes.map(({ symbolCounts }) => sum(symbolCounts))) + countSkimmedSymbols();
    },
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

/** Presents indexed files to the resolver, reading or parsing each only when it is needed. */
export function sourcesOf(indexed: IndexedFiles, read: ReadParsed): Sources {
  const { files, indexes, stubs } = indexed;
  const manifests = new Map([...indexed.manifests].filter(([path]) => !isAttributesFile(path)));
  const unreadable = new Set(indexes.values().flatMap((index) => index.unreadable));
  const find = termFinder(indexes);
  const skimmed = new SkimmedFiles(indexes, find);
  const paths = () => files.paths().filter(fileTypeOf);
  const has = (path: string) => !!fileTypeOf(path) && files.hashOf(path) !== undefined;
  const open = (path: string, hash: string) =>
    sourceFile(path, hash, (key) =>
      unreadable.has(path) ? undefined : read(key, skimmed.byPath.get(path)?.parse),
    );
  const project: Project = {
    paths: { has: (path) => manifests.has(path) || has(path), [Symbol.iterator]: paths },
    manifests,
  };
  const namespaces = new Set<string>();
  function openAt(path: string): SourceFile | undefined {
    const hash = files.hashOf(path);
    return hash ? open(path, hash) : undefined;
  }
  function namespacesAround(path: string): readonly string[] {
    const unparsed = skimmed.byPath.get(path);
    if (unparsed) return namespaceTerms.within(unparsed.language, path, unparsed.namespaces);
    const file = openAt(path);
    return file ? termsOf.within(file) : [];
  }
  function* parsedWithNamePart(text: string) {
    for (const [chunk, index] of indexes)
      for (const [position, own] of index.names.entries())
        if (own.includes(text)) yield chunk.pathAt(position);
  }
  const countSymbols = (path: string) => openAt(path)?.parsed.summary.symbolCount ?? 0;
  return {
    totals: totalsOf([...indexes.values()], () => sum(skimmed.byPath.keys().map(countSymbols))),
    stubs,
    paths,
    has,
    open: openAt,
    modules: memoize((language) => language.modules(project)),
    hasNamespace: (term) =>
      namespaces.has(term) ||
      find(withinTerms(term)).some((path) => {
        for (const own of namespacesAround(path)) namespaces.add(own);
        return namespaces.has(term);
      }),
    pathsWithNamePart: (text) => inPathOrder(parsedWithNamePart(text), skimmed.withNamePart(text)),
    *declaredNames(part) {
      const wanted = part ? new Set(skimmed.withNamePart(part)) : skimmed.byPath;
      for (const [chunk, index] of indexes) {
        for (const [position, [path]] of chunk.files().entries()) {
          const late = wanted.has(path) && openAt(path);
          yield [path, late ? namesIn(late) : (index.names[position] ?? '')];
        }
      }
    },
    pathsSpelling(name) {
      const word = longestWordOf(name) ?? name;
      return [...inPathOrder(find([['word', word]]), [...find([['skimmedWord', word]])])];
    },
    specifiersOf(path) {
      const unparsed = skimmed.byPath.get(path);
      if (unparsed) return unparsed.language.skimming?.specifiers?.(unparsed.code);
      const file = openAt(path);
      return file ? factsOf(file.parsed).imports.map(({ specifier }) => specifier) : [];
    },
    candidatesFor: (terms) => inPathOrder(find(terms), skimmed.withTerms(terms)),
  };
}
