import { crc32 } from 'node:zlib';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Language } from '../language';
import { languages } from '../languages/table';
import { dialectOf } from '../parse/file-type';
import { type Parsed, skippedFile } from '../parse/parsed';
import type { IndexProgress } from '../query';
import type { ListedFile, Page } from './chunk';
import { type Base, filesToOpen, indexPage, type PageIndex } from './chunk-index';
import type { PageIndexes } from './chunk-index-cache';
import { type Indexed, keyOf, sourceFile } from './indexed-sources';
import type { Listing } from './listing';
import { Parsers } from './parser-pool';
import type { Store } from './store';

export interface LoadOptions {
  signal: AbortSignal;
  onProgress?: ((progress: IndexProgress) => void) | undefined;
}

const perBatch = { toOpen: 500, toParse: 200 };

function changedMeanwhile(path: string): Refusal {
  return new Refusal('stale', msg`${path} keeps changing while it is being indexed.`, msg`Try again.`);
}

/** A path for each different content, by its key in the store. */
export function contentsOf(files: readonly ListedFile[]): Map<string, string> {
  const contents = new Map<string, string>();
  for (const [path, hash] of files) {
    const dialect = dialectOf(path);
    if (dialect) contents.set(keyOf(dialect, hash), path);
  }
  return contents;
}

/** A page to index, with how many of its files must be opened for that, and how many of those parsed. */
interface Job {
  page: Page;
  base: Base;
  toOpen: number;
  toParse: number;
}

function jobFor(page: Page, store: Store, latest: Indexed | undefined): Job {
  const other = latest?.files.pageOf(page.first);
  const index = other && latest?.indexes.get(other);
  const base = index && { page: other, index };
  const keys = [...contentsOf(filesToOpen(page, base)).keys()];
  return { page, base, toOpen: keys.length, toParse: store.countMissing(keys) };
}

/** Enough to keep the parsers busy, and no more than that in memory at once. */
function* inBatches(jobs: readonly Job[]): Generator<Job[]> {
  let [batch, toOpen, toParse]: [Job[], number, number] = [[], 0, 0];
  for (const job of jobs) {
    batch.push(job);
    toOpen += job.toOpen;
    toParse += job.toParse;
    if (toOpen < perBatch.toOpen && toParse < perBatch.toParse) continue;
    yield batch;
    [batch, toOpen, toParse] = [[], 0, 0];
  }
  if (batch.length > 0) yield batch;
}

/** Takes each file from the store, and parses only the rest. */
async function* indexPages(
  jobs: readonly Job[],
  listing: Listing,
  store: Store,
  { signal, onProgress }: LoadOptions,
): AsyncGenerator<[Page, PageIndex][]> {
  const total = jobs.reduce((sum, { toParse }) => sum + toParse, 0);
  const parsers = new Parsers(total);
  let done = 0;
  try {
    for (const batch of inBatches(jobs)) {
      signal.throwIfAborted();
      const contents = contentsOf(batch.flatMap(({ page, base }) => filesToOpen(page, base)));
      const parsed = store.readParsed([...contents.keys()]);
      const missing = [...contents].filter(([key]) => !parsed.has(key));
      const texts = await listing.read(missing.map(([, path]) => path));
      const fresh: [string, Parsed][] = [];
      await parsers.each([...missing.entries()], async ([index, [key, path]], parse) => {
        signal.throwIfAborted();
        onProgress?.({ done: done++, total: Math.max(total, done) });
        const found = texts[index];
        if (!found || found.kind === 'missing') throw changedMeanwhile(path);
        if (found.kind === 'bytes') fresh.push([key, await parse(path, found.bytes)]);
        else if (found.kind === 'too_large') fresh.push([key, skippedFile('too_large')]);
      });
      for (const [key, result] of fresh) parsed.set(key, result);
      store.writeParsed(fresh);
      const open = (path: string, hash: string) => sourceFile(path, hash, (key) => parsed.get(key));
      yield batch.map(({ page, base }) => [page, indexPage(page, open, base)]);
    }
  } finally {
    await parsers.close();
  }
}

async function readManifests(listing: Listing, paths: readonly string[], earlier: readonly Indexed[]) {
  const texts = new Map(
    paths.map((path) => {
      const hash = listing.files.hashOf(path);
      return [path, earlier.find(({ files }) => files.hashOf(path) === hash)?.manifests.get(path)];
    }),
  );
  const unread = paths.filter((path) => texts.get(path) === undefined);
  for (const [index, found] of (await listing.read(unread)).entries()) {
    if (found.kind === 'missing') throw changedMeanwhile(unread[index] ?? '');
    if (found.kind === 'bytes') texts.set(unread[index] ?? '', new TextDecoder().decode(found.bytes));
  }
  return new Map([...texts].filter((entry): entry is [string, string] => entry[1] !== undefined));
}

export const libraryKey = (language: Language) =>
  keyOf({ language, grammar: 'library' }, String(crc32(language.library ?? '')));

async function readLibrary(language: Language, store: Store): Promise<Parsed> {
  const key = libraryKey(language);
  const stored = store.readParsed([key]).get(key);
  if (stored) return stored;
  const library = await (await import('../parse/parse')).parseLibrary(language);
  store.writeParsed([[key, library]]);
  return library;
}

/** Indexes the pages that are not yet, which for most states are the few with a changed file. */
export async function load(
  listing: Listing,
  known: PageIndexes,
  earlier: readonly Indexed[],
  options: LoadOptions,
): Promise<Indexed> {
  const { files } = listing;
  const { store } = known;
  const found = new Map(files.pages.map((page) => [page, known.find(page)]));
  const jobs = files.pages.filter((page) => !found.get(page)).map((page) => jobFor(page, store, earlier[0]));
  for await (const batch of indexPages(jobs, listing, store, options)) {
    for (const [page, index] of batch) found.set(page, known.add(page, index));
  }
  const indexes = found as Map<Page, PageIndex>;

  const used = new Set(indexes.values().flatMap((index) => index.languages));
  const libraries = new Map<Language, Parsed>();
  for (const language of languages.filter(({ name, library }) => library && used.has(name))) {
    const same = earlier.find((other) => other.libraries.has(language))?.libraries.get(language);
    libraries.set(language, same ?? (await readLibrary(language, store)));
  }
  const manifests = [...indexes.values()].flatMap((index) => index.manifests);
  return { files, indexes, libraries, manifests: await readManifests(listing, manifests, earlier) };
}
