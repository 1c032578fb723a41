import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type Repository, repositoryKey } from '../../git/repository';
import { readEncodingAttributes } from '../../reader/declared-encoding';
import { isPlainUtf8 } from '../../reader/decode';
import type { FileBytes } from '../../reader/file-bytes';
import { noSuchFolder } from '../../reader/listing';
import { textKindOf } from '../../reader/masking/rules/text-kind';
import { isWithheld, loadPolicy, type Policy } from '../../reader/policy/policy';
import { hasSecretName } from '../../reader/policy/secret-files';
import { toTextFile } from '../../reader/read-text';
import { slicesOf } from '../../reader/search/candidates';
import { isWithin } from '../../schemas/paths';
import type { Graph, Role } from '../graph';
import { type ListedFile, splitHash } from '../index/chunk';
import { type Listing, listFromGit } from '../index/listing';
import { changedMeanwhile } from '../index/stale';
import { IndexStore } from '../index/store';
import { findWithheld } from '../index/withheld';
import { WorkingTreeScanner } from '../index/working-tree';
import { fileTypeOf } from '../parse/file-type';
import { notesOf } from '../queries/per-graph';
import { roleByName, roleWithHeader } from '../queries/roles';
import { importedFiles } from '../queries/symbols';
import type { QueryContext } from '../query';
import { memoize } from '../resolve/memoize';
import { type CommitWords, commitWordsKey, loadCommitWords } from './commit-words';
import { FileIndex, indexFile, indexVersion, type StoredFileIndex } from './file-index';
import { type FileKind, isSearched, kindOf } from './file-kind';
import { definitionsOfSymbols, findHeadings, guessDefinitions } from './passages';
import { PathWords, termsOfPathPart } from './path-words';

export interface CorpusFile {
  path: string;
  kind: FileKind;
  role: Role;
  words: PathWords;
  index: FileIndex;
}

/** The files that tools may read, below one folder of one source tree. Nothing else takes part in a ranking. */
export interface Corpus {
  files: CorpusFile[];
  /** The number of words in the average file. */
  averageLength: number;
  commitWords: CommitWords;
  /** The files that were not searched, because they are over 1 MB or cannot be read. */
  unsearched: string[];
  /** The number of files that were not searched because there are too many. */
  beyondLimit: number;
  read: Listing['read'];
  /** Returns the files of the repository that a file imports. */
  importsOf(path: string): string[];
}

export interface Scope {
  commit: string | undefined;
  directory: string;
}

/** An index takes about 10 KB of memory for each file. */
export const mostFiles = 100_000;
const filesPerBatch = 200;

const isListed = (path: string) => isSearched(path) && !hasSecretName(path);

/** A file's index depends on its content, and on what its name says about parsing and masking it. */
function keyOf([path, hash]: ListedFile): string {
  const type = fileTypeOf(path);
  const parsing = type ? `${type.grammar} ${type.language.version}` : kindOf(path);
  return `${indexVersion} ${parsing} ${textKindOf(path)} ${hash}`;
}

/** Returns the index of a file that tools may read, which is empty for a binary one. */
async function indexBytes(policy: Policy, graph: Graph, scope: Scope, file: ListedFile, found: FileBytes) {
  const [path, hash] = file;
  const source = { path, rev: scope.commit };
  const verdict = await policy.judge(source, found);
  if (verdict.kind === 'missing') throw changedMeanwhile(path);
  if (isWithheld(verdict.kind)) return 'withheld';
  if (verdict.kind !== 'text' && verdict.kind !== 'binary') return 'unsearched';
  const text = verdict.kind === 'text' ? toTextFile(source, verdict) : undefined;
  const [lines, kind, parsed] = [text?.lines ?? [], kindOf(path), graph.file(path)];
  if (parsed && splitHash(parsed.hash).hash !== hash) throw changedMeanwhile(path);
  const guess = { code: guessDefinitions, document: findHeadings, settings: () => [] }[kind];
  const definitions = parsed ? definitionsOfSymbols(graph.symbolsIn(path)) : guess(lines);
  return indexFile(parsed?.skipped === 'minified' ? [] : lines, kind, definitions, {
    isGenerated: notesOf(graph).of(path).generated,
    hasSecrets: text?.lines !== text?.rawLines,
    declaredEncoding: isPlainUtf8(verdict.bytes)
      ? undefined
      : ((await policy.encodings.find(source, found)) ?? ''),
  });
}

/** Keeps one working tree's corpus up to date, and indexes only the files whose content is new. */
class CorpusCache {
  readonly store: IndexStore<StoredFileIndex>;
  readonly #scanner: WorkingTreeScanner;
  readonly #queue = pLimit(1);
  /** The indexes of the last corpus, by their keys in the store. */
  #indexes = new Map<string, FileIndex>();
  #listings: Listing[] = [];
  #last: { key: string; corpus: Corpus } | undefined;

  constructor(readonly repository: Repository) {
    this.store = new IndexStore(repository, 'search.sqlite');
    this.#scanner = new WorkingTreeScanner(repository, this.store, isListed);
  }

  load(context: QueryContext, scope: Scope, leftOut: readonly string[]): Promise<Corpus> {
    return this.#queue(async () => {
      const { signal } = context;
      const { commit, directory } = scope;
      const listing = await this.#list(commit, signal);
      const withheld = () => findWithheld(this.repository, commit ? { commit } : 'working', listing, signal);
      // The scanner sees a change to the rules. Without it, they are applied for each question.
      const withheldAtCommit = commit ? await withheld() : undefined;
      const key = JSON.stringify([scope, leftOut, withheldAtCommit ?? this.#scanner.version]);
      if (this.#last?.key === key) return this.#last.corpus;

      const excluded = new Set([...leftOut, ...(withheldAtCommit ?? (await withheld()))]);
      const listed = listing.files.chunks
        .flatMap((chunk) => chunk.files())
        .filter(([path]) => isWithin(path, directory) && !excluded.has(path));
      if (directory && listed.length === 0) throw noSuchFolder(directory);
      const beyondLimit = Math.max(0, listed.length - mostFiles);
      const corpus = { ...(await this.#assemble(context, scope, listing, withinLimit(listed))), beyondLimit };
      // A partial clone may fetch the content of an unsearched file later.
      this.#last = commit && corpus.unsearched.length > 0 ? undefined : { key, corpus };
      this.store.prune(listing.files.size, () => [
        ...listing.files.chunks.flatMap((chunk) => chunk.files().map(keyOf)),
        ...this.#scanner.storeKeys(),
        commitWordsKey,
      ]);
      return corpus;
    });
  }

  async #list(commit: string | undefined, signal: AbortSignal): Promise<Listing> {
    if (!commit) return this.#scanner.list(signal);
    const listing =
      this.#listings.find((known) => known.commit === commit) ??
      (await listFromGit(this.repository, { commit }, this.#listings, signal, isListed));
    this.#listings = [listing];
    return listing;
  }

  /** Returns the indexes that are in memory or in the store, except those read in an encoding that no longer holds. */
  async #findKnown(listed: readonly ListedFile[], { commit }: Scope, signal: AbortSignal) {
    const known = new Map<string, FileIndex>();
    for (const some of slicesOf(listed, filesPerBatch)) {
      const stored = this.store.readParsed(some.map(keyOf).filter((key) => !this.#indexes.has(key)));
      for (const file of some) {
        const row = stored.get(keyOf(file));
        const index = row ? new FileIndex(row) : this.#indexes.get(keyOf(file));
        if (index) known.set(file[0], index);
      }
    }
    const legacy = [...known].filter(([, { summary }]) => summary.declaredEncoding !== undefined);
    const paths = legacy.map(([path]) => path);
    const declared = await readEncodingAttributes(this.repository, paths, signal);
    for (const [path, { summary }] of legacy) {
      if (summary.declaredEncoding !== (declared.get(path)?.[commit ? 'inGit' : 'onDisk'] ?? ''))
        known.delete(path);
    }
    return known;
  }

  async #assemble(context: QueryContext, scope: Scope, listing: Listing, listed: readonly ListedFile[]) {
    const { repository, signal, onProgress } = context;
    const { commit } = scope;
    const graph = await context.graph(commit ? { commit } : 'working');
    const known = await this.#findKnown(listed, scope, signal);
    const missing = listed.filter(([path]) => !known.has(path));
    const policy = await loadPolicy(repository, [commit], signal);
    const unsearched: string[] = [];
    let done = 0;
    for (const some of slicesOf(missing, filesPerBatch)) {
      onProgress?.({ done, total: missing.length });
      done += some.length;
      const bytes = await listing.read(some.map(([path]) => path));
      const read = some.map((file, at) => ({
        file,
        path: file[0],
        found: bytes[at] ?? { kind: 'missing' as const },
      }));
      await policy.encodings.preload(read);
      const fresh: [string, StoredFileIndex][] = [];
      for (const { file, path, found } of read) {
        const indexed = await indexBytes(policy, graph, scope, file, found);
        if (indexed === 'unsearched') unsearched.push(path);
        if (typeof indexed === 'string') continue;
        fresh.push([keyOf(file), indexed]);
        known.set(path, new FileIndex(indexed));
      }
      this.store.writeParsed(fresh);
      // Lets a cancellation and other queries through.
      await setImmediate(undefined, { signal });
    }
    this.#indexes = new Map();
    const termsOfFolder = memoize(termsOfPathPart);
    const files = listed.flatMap((file): CorpusFile[] => {
      const [path] = file;
      const index = known.get(path);
      if (!index) return [];
      this.#indexes.set(keyOf(file), index);
      if (index.summary.length === 0) return [];
      const role = roleWithHeader(graph, path, () => index.summary.isGenerated);
      return [{ path, kind: kindOf(path), role, words: new PathWords(path, termsOfFolder), index }];
    });
    const importsOf = (path: string) => [...new Set(importedFiles(graph, path))];
    const averageLength = files.reduce((sum, { index }) => sum + index.summary.length / files.length, 0);
    const commitWords = await loadCommitWords(repository, this.store, commit ?? 'HEAD', signal);
    return { files, averageLength, commitWords, unsearched, read: listing.read, importsOf };
  }
}

/** Chooses the files to search where there are too many: product code, and then the rest in order. */
function withinLimit(listed: ListedFile[]): ListedFile[] {
  if (listed.length <= mostFiles) return listed;
  const { first = [], rest = [] } = Object.groupBy(listed, ([path]) =>
    kindOf(path) === 'code' && roleByName(path) === 'product' ? 'first' : 'rest',
  );
  return [...first, ...rest].slice(0, mostFiles);
}

let cache: CorpusCache | undefined;

/** Returns the cache of the repository that was searched last, unless this is another or its trust has changed. */
export function corpusCacheOf(repository: Repository): CorpusCache {
  if (!cache || repositoryKey(cache.repository) !== repositoryKey(repository))
    cache = new CorpusCache(repository);
  return cache;
}

/** Discards a repository's stored search index. */
export function forgetCorpus(repository: Repository): void {
  corpusCacheOf(repository).store.clear();
  cache = undefined;
}
