import { crc32 } from 'node:zlib';
import type { Language } from '../language';
import { languages } from '../languages/table';
import { fileTypeOf } from '../parse/file-type';
import { type ParsedFile, skippedFile } from '../parse/parsed';
import type { Extent, IndexProgress } from '../query';
import { sum } from '../sum';
import { type Chunk, type ListedFile, splitHash } from './chunk';
import { type BaseChunk, type ChunkIndex, filesToOpen, indexChunk, withoutSkimmed } from './chunk-index';
import type { ChunkIndexCache } from './chunk-index-cache';
import { contentKey, type IndexedFiles, sourceFile } from './indexed-sources';
import type { Listing } from './listing';
import { ParserPool } from './parser-pool';
import { type SkimmedFile, skim } from './skim';
import { changedMeanwhile } from './stale';
import type { IndexStore } from './store';

export interface LoadOptions {
  extent: Extent;
  signal: AbortSignal;
  onProgress?: ((progress: IndexProgress) => void) | undefined;
}

const perBatch = { whole: { toOpen: 500, toParse: 200 }, partial: { toOpen: 1500, toParse: 1500 } };
/** This few files are parsed at once in any case, which leaves an index that can be stored. */
const fewFiles = 50;
/** Skimmed files are held in memory. Any beyond this are parsed at once. */
const maxSkimmedBytes = 128 * 1024 * 1024;

/** Returns one path for each distinct content, keyed by its key in the store. */
export function contentsOf(files: readonly ListedFile[]): Map<string, string> {
  const contents = new Map<string, string>();
  for (const [path, hash] of files) {
    const fileType = fileTypeOf(path);
    if (fileType) contents.set(contentKey(fileType, hash), path);
  }
  return contents;
}

/**
 * A chunk to index, with the number of its files that must be opened and the number of those that must be
 * parsed.
 */
interface ChunkJob {
  chunk: Chunk;
  base: BaseChunk;
  toOpen: number;
  toParse: number;
}

function baseIn(latest: IndexedFiles | undefined, { first }: Chunk): BaseChunk {
  const chunk = latest?.files.chunkOf(first);
  const index = chunk && latest?.indexes.get(chunk);
  return index && { chunk, index };
}

function jobFor(chunk: Chunk, base: BaseChunk, store: IndexStore): ChunkJob {
  const keys = [...contentsOf(filesToOpen(chunk, base)).keys()];
  return { chunk, base, toOpen: keys.length, toParse: store.countMissing(keys) };
}

/**
 * Groups jobs into batches that are large enough to keep the parsers busy and small enough to bound memory.
 */
function* inBatches(jobs: readonly ChunkJob[], extent: Extent): Generator<ChunkJob[]> {
  let [batch, toOpen, toParse]: [ChunkJob[], number, number] = [[], 0, 0];
  for (const job of jobs) {
    batch.push(job);
    toOpen += job.toOpen;
    toParse += job.toParse;
    if (toOpen < perBatch[extent].toOpen && toParse < perBatch[extent].toParse) continue;
    yield batch;
    [batch, toOpen, toParse] = [[], 0, 0];
  }
  if (batch.length > 0) yield batch;
}

/** Each `import()` resolves its path again, which takes about as long as skimming a file. */
let parsing: Promise<[typeof import('./parse-source'), typeof import('../parse/parse')]> | undefined;

async function skimFile(path: string, bytes: Buffer): Promise<SkimmedFile | undefined> {
  const fileType = fileTypeOf(path);
  const language = fileType?.language;
  if (!fileType || !language?.skimming) return undefined;
  parsing ??= Promise.all([import('./parse-source'), import('../parse/parse')]);
  const [{ sourceParserFor }, { syntaxCheckFor }] = await parsing;
  return skim(language, bytes, {
    parse: await sourceParserFor(path),
    isSound: await syntaxCheckFor(fileType),
  });
}

/** Indexes chunks. It takes each file from the store if it is there, and skims or else parses and stores the rest. */
async function* indexChunks(
  jobs: readonly ChunkJob[],
  listing: Listing,
  store: IndexStore,
  { signal, onProgress, extent }: LoadOptions,
): AsyncGenerator<[Chunk, ChunkIndex][]> {
  let total = sum(jobs.map(({ toParse }) => toParse));
  let [done, room] = [0, extent === 'partial' && total > fewFiles ? maxSkimmedBytes : 0];
  const readBatch = async (batch: readonly ChunkJob[]) => {
    const contents = contentsOf(batch.flatMap(({ chunk, base }) => filesToOpen(chunk, base)));
    const parsed = store.readParsed([...contents.keys()]);
    const missing = [...contents].filter(([key]) => !parsed.has(key));
    const texts = await listing.read(missing.map(([, path]) => path));
    return {
      batch,
      parsed,
      missing: missing.map(([key, path], index) => ({ key, path, found: texts[index] })),
    };
  };
  const encodingOf = (path: string) => splitHash(listing.files.hashOf(path) ?? '').encoding;
  const parsers = new ParserPool();
  try {
    for await (const { batch, parsed, missing } of oneAhead(
      inBatches(jobs, room > 0 ? extent : 'whole'),
      readBatch,
    )) {
      signal.throwIfAborted();
      const skimmed = new Map<string, SkimmedFile>();
      for (const { key, path, found } of missing) {
        if (found?.kind !== 'bytes' || room <= 0 || encodingOf(path)) continue;
        const file = await skimFile(path, found.bytes);
        if (file) skimmed.set(key, file);
        room -= file?.bytes.length ?? 0;
      }
      total -= skimmed.size;
      const toParse = missing.filter(({ key }) => !skimmed.has(key));
      // Most files of the later batches will be skimmed too.
      const expected = skimmed.size > 0 ? done + toParse.length : total;
      parsers.expect(expected);
      await parsers.each(toParse, async ({ key, path, found }, parse) => {
        signal.throwIfAborted();
        onProgress?.({ done: done++, total: Math.max(expected, done) });
        if (!found || found.kind === 'missing') throw changedMeanwhile(path);
        if (found.kind !== 'bytes' && found.kind !== 'too_large') return;
        const make = async () =>
          found.kind === 'bytes' ? parse(path, found.bytes, encodingOf(path)) : skippedFile('too_large');
        parsed.set(key, await store.parseOnce(key, make));
      });
      if (toParse.length > 0) onProgress?.({ done, total: Math.max(expected, done) });
      store.flush();
      const open = (path: string, hash: string) => {
        const fileType = fileTypeOf(path);
        return (
          (fileType && skimmed.get(contentKey(fileType, hash))) ??
          sourceFile(path, hash, (key) => parsed.get(key))
        );
      };
      yield batch.map(({ chunk, base }) => [chunk, indexChunk(chunk, open, base)]);
    }
  } finally {
    await parsers.close();
  }
}

/** Yields the result for each item, having started on the next, so that Git reads while this thread works. */
async function* oneAhead<Item, Result>(items: Iterable<Item>, start: (item: Item) => Promise<Result>) {
  let pending: Promise<Result> | undefined;
  for (const item of items) {
    const ready = pending && [await pending];
    pending = start(item);
    // Its failure is reported when it is awaited, which it never is if the reader stops.
    pending.catch(() => undefined);
    yield* ready ?? [];
  }
  if (pending) yield await pending;
}

async function readManifests(listing: Listing, paths: readonly string[], earlier: readonly IndexedFiles[]) {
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

export const stubsKey = (language: Language) =>
  contentKey({ language, grammar: 'stubs' }, String(crc32(language.stubs ?? '')));

async function readStubs(language: Language, store: IndexStore): Promise<ParsedFile> {
  const key = stubsKey(language);
  const stored = store.readParsed([key]).get(key);
  if (stored) return stored;
  const stubs = await (await import('../parse/parse')).parseStubs(language);
  store.writeParsed([[key, stubs]]);
  return stubs;
}

/**
 * Indexes every chunk of a listing that has no index yet. Usually those are the few chunks with a changed
 * file.
 */
export async function loadIndex(
  listing: Listing,
  known: ChunkIndexCache,
  earlier: readonly IndexedFiles[],
  options: LoadOptions,
): Promise<IndexedFiles> {
  const { files } = listing;
  const { store } = known;
  store.flush();
  const found = new Map(files.chunks.map((chunk) => [chunk, known.find(chunk)]));
  const needsAll = options.extent === 'whole';
  const jobs = [...found].flatMap(([chunk, index]) => {
    if (index && !(needsAll && index.skimmed)) return [];
    const base = index ? { chunk, index } : baseIn(earlier[0], chunk);
    return jobFor(chunk, needsAll ? withoutSkimmed(base) : base, store);
  });
  for await (const batch of indexChunks(jobs, listing, store, options)) {
    for (const [chunk, index] of batch) found.set(chunk, known.add(chunk, index));
  }
  const indexes = found as Map<Chunk, ChunkIndex>;

  const used = new Set(indexes.values().flatMap((index) => index.languages));
  const stubs = new Map<Language, ParsedFile>();
  for (const language of languages.filter(({ name, stubs }) => stubs && used.has(name))) {
    const same = earlier.find((other) => other.stubs.has(language))?.stubs.get(language);
    stubs.set(language, same ?? (await readStubs(language, store)));
  }
  const manifests = [...indexes.values()].flatMap((index) => index.manifests);
  return { files, indexes, stubs, manifests: await readManifests(listing, manifests, earlier) };
}
