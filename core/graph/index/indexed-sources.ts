import type { Totals } from '../graph';
import type { Language } from '../language';
import { type Dialect, dialectOf } from '../parse/file-type';
import { type Parsed, skippedFile } from '../parse/parsed';
import type { SourceFile, Sources } from '../resolve/sources';
import type { Page } from './chunk';
import type { PageIndex } from './chunk-index';
import type { FileList } from './file-list';
import { termFinder } from './term-finder';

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

/** Filled by the first search for a part of a name, which most sittings never make. */
const namesByPlace = new WeakMap<PageIndex, string[]>();

function namesIn(file: SourceFile | undefined): string {
  const { declared = [], extended = [] } = file?.parsed.summary ?? {};
  return [...declared, ...extended].join('.').toLowerCase();
}

export function sourcesOf(indexed: Indexed, read: (key: string) => Parsed): Sources {
  const { files, indexes, manifests, libraries } = indexed;
  const unreadable = new Set(indexes.values().flatMap((index) => index.unreadable));
  const paths = () => files.paths().filter(dialectOf);
  const has = (path: string) => !!dialectOf(path) && files.hashOf(path) !== undefined;
  const open = (path: string, hash: string) =>
    sourceFile(path, hash, (key) => (unreadable.has(path) ? undefined : read(key)));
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
      return hash ? open(path, hash) : undefined;
    },
    *naming(text) {
      for (const [page, index] of indexes) {
        const names = namesByPlace.get(index) ?? page.files().map((file) => namesIn(open(...file)));
        namesByPlace.set(index, names);
        for (const [place, own] of names.entries()) if (own.includes(text)) yield page.pathAt(place);
      }
    },
    mayHave: termFinder(indexes),
  };
}
