import type { Totals } from '../graph';
import type { Language } from '../language';
import { type Dialect, dialectOf } from '../parse/dialect';
import { type Parsed, skippedFile } from '../parse/parsed';
import type { SourceFile, Sources } from '../resolve/sources';
import type { FileList } from './file-list';
import type { Page } from './page';
import { hashOfTerm, type PageIndex, placesOf } from './page-index';

/** One state of a repository, with every file parsed. */
export interface Indexed {
  files: FileList;
  /** In the order of the pages. */
  indexes: ReadonlyMap<Page, PageIndex>;
  manifests: ReadonlyMap<string, string>;
  libraries: ReadonlyMap<Language, Parsed>;
}

/** What one content is stored under. */
export const keyOf = ({ language, grammar }: Dialect, hash: string) =>
  `${language.name} ${language.version} ${grammar} ${hash}`;

/** Undefined for a file that is not source code. */
export function sourceFile(
  path: string,
  hash: string,
  read: (key: string) => Parsed | undefined,
): SourceFile | undefined {
  const dialect = dialectOf(path);
  if (!dialect) return undefined;
  const parsed = read(keyOf(dialect, hash)) ?? skippedFile('unreadable');
  return { path, hash, language: dialect.language, parsed };
}

const sum = (counts: readonly number[]) => counts.reduce((all, count) => all + count, 0);

function totalsOf(indexes: readonly PageIndex[]): Totals {
  const skipped = sum(indexes.map(({ skippedPlaces }) => skippedPlaces.length));
  return {
    files: sum(indexes.map(({ sourceFiles }) => sourceFiles)) - skipped,
    symbols: sum(indexes.map(({ symbolCounts }) => sum(symbolCounts))),
    skipped,
    testFiles: sum(indexes.map(({ testFiles }) => testFiles)),
  };
}

export function sourcesOf(indexed: Indexed, read: (key: string) => Parsed): Sources {
  const { files, indexes, manifests, libraries } = indexed;
  const unreadable = new Set(indexes.values().flatMap((index) => index.unreadable));
  const paths = () => files.paths().filter(dialectOf);
  const has = (path: string) => !!dialectOf(path) && files.hashOf(path) !== undefined;
  return {
    totals: totalsOf([...indexes.values()]),
    libraries,
    project: {
      paths: {
        has: (path) => manifests.has(path) || has(path),
        [Symbol.iterator]: paths,
      },
      manifests,
    },
    paths,
    has,
    open(path) {
      const hash = files.hashOf(path);
      return hash
        ? sourceFile(path, hash, (key) => (unreadable.has(path) ? undefined : read(key)))
        : undefined;
    },
    *mayHave([[kind, text], ...others]) {
      const hash = hashOfTerm(text);
      for (const [page, index] of indexes) {
        let places = placesOf(index, kind, hash);
        if (places.length === 0) continue;
        for (const [otherKind, otherText] of others) {
          const also = placesOf(index, otherKind, hashOfTerm(otherText));
          places = places.filter((place) => also.includes(place));
        }
        yield* places.map((place) => page.pathAt(place));
      }
    },
  };
}
