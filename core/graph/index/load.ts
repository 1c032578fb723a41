import { crc32 } from 'node:zlib';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Language } from '../language';
import { type Dialect, dialectOf, isManifest } from '../parse/dialect';
import { parseLibrary } from '../parse/parse';
import { type Parsed, skippedFile } from '../parse/parsed';
import type { IndexProgress } from '../query';
import type { GraphInput } from '../resolve/resolved-graph';
import type { Listing } from './listing';
import { Parsers } from './parsers';
import type { Store } from './store';

export interface Loaded extends Omit<GraphInput, 'withheld'> {
  listing: Listing;
  /** By store key. */
  parsed: ReadonlyMap<string, Parsed>;
}

export interface LoadOptions {
  signal: AbortSignal;
  onProgress?: ((progress: IndexProgress) => void) | undefined;
}

const filesPerBatch = 200;

const keyOf = ({ language, grammar }: Dialect, hash: string) =>
  `${language.name} ${language.version} ${grammar} ${hash}`;

function changedMeanwhile(path: string): Refusal {
  return new Refusal('stale', msg`${path} keeps changing while it is being indexed.`, msg`Try again.`);
}

async function readManifests(listing: Listing, earlier: readonly Loaded[]): Promise<Map<string, string>> {
  const manifests = new Map<string, string>();
  const paths = [...listing.hashes.keys()].filter(isManifest);
  for (const path of paths) {
    const same = earlier.find((other) => other.listing.hashes.get(path) === listing.hashes.get(path));
    const text = same?.manifests.get(path);
    if (text !== undefined) manifests.set(path, text);
  }
  const unread = paths.filter((path) => !manifests.has(path));
  for (const [index, found] of (await listing.read(unread)).entries()) {
    if (found.kind === 'missing') throw changedMeanwhile(unread[index] ?? '');
    if (found.kind === 'bytes') manifests.set(unread[index] ?? '', new TextDecoder().decode(found.bytes));
  }
  return manifests;
}

/** Takes each file from memory, or else from the store, and parses only the rest. */
export async function load(
  listing: Listing,
  store: Store,
  earlier: readonly Loaded[],
  { signal, onProgress }: LoadOptions,
): Promise<Loaded> {
  const sources = [...listing.hashes].flatMap(([path, hash]) => {
    const dialect = dialectOf(path);
    return dialect ? { path, hash, language: dialect.language, key: keyOf(dialect, hash) } : [];
  });
  const libraryKey = (language: Language) =>
    keyOf({ language, grammar: 'library' }, String(crc32(language.library ?? '')));
  const withLibrary = [...new Set(sources.map(({ language }) => language))].filter(({ library }) => library);
  const keys = [...sources.map(({ key }) => key), ...withLibrary.map(libraryKey)];
  const parsed = new Map<string, Parsed>();
  const notInMemory = keys.filter((key) => {
    let known: Parsed | undefined;
    for (const other of earlier) known ??= other.parsed.get(key);
    if (known) parsed.set(key, known);
    return !known;
  });
  for (const [key, stored] of store.readParsed(notInMemory)) parsed.set(key, stored);

  const unparsed = [
    ...new Map(sources.filter(({ key }) => !parsed.has(key)).map((file) => [file.key, file])).values(),
  ];
  const parsers = new Parsers(unparsed.length);
  try {
    for (let start = 0; start < unparsed.length; start += filesPerBatch) {
      const batch = unparsed.slice(start, start + filesPerBatch);
      const contents = await listing.read(batch.map(({ path }) => path));
      const fresh: [string, Parsed][] = [];
      await parsers.each([...batch.entries()], async ([index, { path, key }], parse) => {
        signal.throwIfAborted();
        onProgress?.({ done: start + index, total: unparsed.length });
        const found = contents[index];
        if (!found || found.kind === 'missing') throw changedMeanwhile(path);
        if (found.kind === 'bytes') fresh.push([key, await parse(path, found.bytes)]);
        else if (found.kind === 'too_large') parsed.set(key, skippedFile('too_large'));
      });
      for (const [key, result] of fresh) parsed.set(key, result);
      store.writeParsed(fresh);
    }
  } finally {
    await parsers.close();
  }

  const libraries = new Map<Language, Parsed>();
  for (const language of withLibrary) {
    const key = libraryKey(language);
    const library = parsed.get(key) ?? (await parseLibrary(language));
    if (!parsed.has(key)) store.writeParsed([[key, library]]);
    parsed.set(key, library);
    libraries.set(language, library);
  }
  const files = sources.map(({ key, ...file }) => ({
    ...file,
    parsed: parsed.get(key) ?? skippedFile('unreadable'),
  }));
  return { listing, parsed, files, libraries, manifests: await readManifests(listing, earlier) };
}
