import { hash as digestOf } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import type { Graph } from '../graph';
import type { ListedFile } from '../index/chunk';
import { originOf } from '../index/graph-from';
import { sourceFile } from '../index/indexed-sources';
import { IndexStore } from '../index/store';
import { languages } from '../languages/table';
import { fileTypeOf } from '../parse/file-type';
import type { SourcedContext } from '../queries/cite';
import { digestFile, type FileDigest } from './digest';
import { scratchGraphs } from './scratch-graph';

/** Raise the first number when a digest changes. */
const version = `1 ${languages.map((language) => language.version)}`;

/**
 * A digest with what it was resolved against: the id of the whole source tree at first, and then a sum of the
 * declarations of the names that it uses.
 */
type StoredDigest = FileDigest & { against: string | number };

interface StoredRow {
  /** A hash of the version, the manifests and the attributes, which bear on every file. */
  settings: string;
  packed: string;
}

const pack = (digests: readonly StoredDigest[]) =>
  deflateSync(JSON.stringify(digests), { level: 1 }).toString('base64');
const unpack = (packed: string): StoredDigest[] =>
  JSON.parse(inflateSync(Buffer.from(packed, 'base64')).toString());

/**
 * Brings the digest of every source file up to date, and returns a function that reads them in path order. A file
 * is resolved again if it changed, or if a declaration of a name that it uses did. Each chunk's digests are stored
 * as soon as they are ready, so an interrupted run is not lost, and they are held in memory only in compressed form.
 */
export async function updateDigests(graph: Graph, { repository, signal, source }: SourcedContext) {
  const { indexed, read } = originOf(graph);
  const store = new IndexStore(repository);
  const nextGraph = scratchGraphs(graph, signal, { guesses: false });
  const { chunks } = indexed.files;
  const tree = digestOf('sha1', chunks.map(({ id }) => id).join());
  const settings = digestOf('sha1', JSON.stringify([version, ...indexed.manifests]));
  const keyOf = (first: string, kind = source === 'working' ? 'working' : 'commit') =>
    `digests ${kind} ${repository.root} ${first}`;

  async function resolve([path, hash]: ListedFile): Promise<StoredDigest> {
    const copy = await nextGraph();
    const mentioned = sourceFile(path, hash, (key) => (copy.file(path)?.skipped ? undefined : read(key)))
      ?.parsed.summary.mentioned;
    // A partial clone may fetch an unreadable file later, so its digest is never taken as current.
    const isUnread = copy.file(path)?.skipped === 'unreadable';
    return { ...digestFile(copy, path, isUnread ? '' : hash, mentioned ?? []), against: tree };
  }

  function save(first: string, digests: readonly StoredDigest[]): string {
    const packed = pack(digests);
    store.writeJson(keyOf(first), { settings, packed } satisfies StoredRow);
    return packed;
  }

  const rows = new Map<string, string>();
  const declarations = new Map<number, number>();
  for (const chunk of chunks) {
    const { first } = chunk;
    const row = store.readJson<StoredRow>(keyOf(first)) ?? store.readJson<StoredRow>(keyOf(first, 'working'));
    const before = row?.settings === settings ? unpack(row.packed) : [];
    const byPath = new Map(before.map((digest) => [digest.path, digest]));
    const digests: StoredDigest[] = [];
    for (const file of chunk.files().filter(([path]) => fileTypeOf(path))) {
      const known = byPath.get(file[0]);
      digests.push(known?.hash === file[1] ? known : await resolve(file));
    }
    const isSame = digests.length === before.length && digests.every((digest, at) => digest === before[at]);
    rows.set(first, row?.settings === settings && isSame ? row.packed : save(first, digests));
    for (const [name, declaration] of digests.flatMap(({ declares }) => declares))
      declarations.set(name, ((declarations.get(name) ?? 0) + declaration) | 0);
  }

  for (const [first, packed] of rows) {
    const digests = unpack(packed);
    let isChanged = false;
    for (const [at, digest] of digests.entries()) {
      const against = digest.mentions.reduce((sum, name) => (sum + (declarations.get(name) ?? 0)) | 0, 0);
      if (digest.against === against) continue;
      const current = digest.against === tree ? digest : await resolve([digest.path, digest.hash]);
      digests[at] = { ...current, against };
      isChanged = true;
    }
    if (isChanged) rows.set(first, save(first, digests));
  }
  return (): Iterable<FileDigest> => rows.values().flatMap(unpack);
}
