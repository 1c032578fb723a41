import { crc32 } from 'node:zlib';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Language } from '../language';
import { languages } from '../languages/table';
import { fileTypeOf } from '../parse/file-type';
import { type ParsedFile, skippedFile } from '../parse/parsed';
import type { IndexProgress } from '../query';
import type { Chunk, ListedFile } from './chunk';
import { type BaseChunk, type ChunkIndex, filesToOpen, indexChunk } from './chunk-index';
import type { ChunkIndexCache } from './chunk-index-cache';
import { splitHash } from './declared-encodings';
import { contentKey, type IndexedFiles, sourceFile } from './indexed-sources';
import type { Listing } from './listing';
import { ParserPool } from './parser-pool';
import type { IndexStore } from './store';

export interface LoadOptions {
  signal: AbortSignal;
  onProgress?: ((progress: IndexProgress) => void) | undefined;
}

const perBatch = { toOpen: 500, toParse: 200 };

export function changedMeanwhile(path: string): Refusal {
  return new Refusal('stale', msg`${path} keeps changing while it is being indexed.`, msg`Try again.`);
}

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

function jobFor(chunk: Chunk, store: IndexStore, latest: IndexedFiles | undefined): ChunkJob {
  const other = latest?.files.chunkOf(chunk.first);
  const index = other && latest?.indexes.get(other);
  const base = index && { chunk: other, index };
  const keys = [...contentsOf(filesToOpen(chunk, base)).keys()];
  return { chunk, base, toOpen: keys.length, toParse: store.countMissing(keys) };
}

/**
 * Groups jobs into batches that are large enough to keep the parsers busy and small enough to bound memory.
 */
function* inBatches(jobs: readonly ChunkJob[]): Generator<ChunkJob[]> {
  let [batch, toOpen, toParse]: [ChunkJob[], number, number] = [[], 0, 0];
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

/** Indexes chunks. It takes each file from the store if it is there, and parses and stores the rest. */
async function* indexChunks(
  jobs: readonly ChunkJob[],
  listing: Listing,
  store: IndexStore,
  { signal, onProgress }: LoadOptions,
): AsyncGenerator<[Chunk, ChunkIndex][]> {
  const total = jobs.reduce((sum, { toParse }) => sum + toParse, 0);
  const parsers = new ParserPool(total);
  let done = 0;
  try {
    for (const batch of inBatches(jobs)) {
      signal.throwIfAborted();
      const contents = contentsOf(batch.flatMap(({ chunk, base }) => filesToOpen(chunk, base)));
      const parsed = store.readParsed([...contents.keys()]);
      const missing = [...contents].filter(([key]) => !parsed.has(key));
      const texts = await listing.read(missing.map(([, path]) => path));
      const fresh: [string, ParsedFile][] = [];
      await parsers.each([...missing.entries()], async ([index, [key, path]], parse) => {
        signal.throwIfAborted();
        onProgress?.({ done: done++, total: Math.max(total, done) });
        const found = texts[index];
        if (!found || found.kind === 'missing') throw changedMeanwhile(path);
        const { encoding } = splitHash(listing.files.hashOf(path) ?? '');
        if (found.kind === 'bytes') fresh.push([key, await parse(path, found.bytes, encoding)]);
        else if (found.kind === 'too_large') fresh.push([key, skippedFile('too_large')]);
      });
      for (const [key, result] of fresh) parsed.set(key, result);
      store.writeParsed(fresh);
      const open = (path: string, hash: string) => sourceFile(path, hash, (key) => parsed.get(key));
      yield batch.map(({ chunk, base }) => [chunk, indexChunk(chunk, open, base)]);
    }
  } finally {
    await parsers.close();
  }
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
  const found = new Map(files.chunks.map((chunk) => [chunk, known.find(chunk)]));
  const jobs = files.chunks
    .filter((chunk) => !found.get(chunk))
    .map((chunk) => jobFor(chunk, store, earlier[0]));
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
