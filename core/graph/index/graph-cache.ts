import pLimit from 'p-limit';
import { withObjectReader } from '../../git/commands/object-reader';
import { type Repository, repositoryKey } from '../../git/repository';
import type { Graph } from '../graph';
import { fileTypeOf } from '../parse/file-type';
import type { GraphSource, Query, QueryContext } from '../query';
import type { ListedFile } from './chunk';
import { ChunkIndexCache } from './chunk-index-cache';
import { findDeclaredHashes } from './declared-encodings';
import { copyOf, graphFrom } from './graph-from';
import { type IndexedFiles, isWhole } from './indexed-sources';
import { type Listing, listFromGit } from './listing';
import { contentsOf, type LoadOptions, loadIndex, stubsKey } from './load';
import { retryIfStale } from './stale';
import { IndexStore, MissingFromStore } from './store';
import { findWithheld, preparePolicy } from './withheld';
import { WorkingTreeScanner } from './working-tree';

/** One indexed source tree, with the graphs that have been built on it. */
interface CachedTree {
  listing: Listing;
  indexed: IndexedFiles;
  /** The files as they are read in the encodings that Git's attributes declare, which `key` lists. */
  declared?: { key: string; indexed: IndexedFiles } | undefined;
  full?: Graph;
  /**
   * The graph that tools may see, with the version of the working tree at which the sharing policy was
   * applied.
   */
  shared?: { version: number; withheld: string; graph: Graph };
}

/** Three source trees are enough for the working tree and both sides of a comparison. */
const keptTrees = 3;
const keptOpenFiles = 1500;
const keptRepositories = 3;
const attempts = 4;

/** Checks whether a partial clone has fetched a file that could not be read when it was indexed. */
async function hasNewContent({ indexes }: IndexedFiles, listing: Listing): Promise<boolean> {
  const found = await listing.read([...indexes.values()].flatMap(({ unreadable }) => unreadable));
  return found.some(({ kind }) => kind !== 'unavailable');
}

/** Builds and caches the graphs of one working tree and its repository. */
class GraphCache {
  readonly store: IndexStore;
  readonly #scanner: WorkingTreeScanner;
  /** Graphs are built one at a time, except that a partial one does not wait for a whole one. */
  readonly #queues = { whole: pLimit(1), partial: pLimit(1) };
  readonly #scans = pLimit(1);
  #indexes: ChunkIndexCache;
  /** The most recently used comes first. */
  #trees: CachedTree[] = [];
  #commits: Listing[] = [];
  #isPolicyPrepared = false;
  /** Counts how often the store was found to be missing a row. */
  storeLosses = 0;

  constructor(readonly repository: Repository) {
    this.store = new IndexStore(repository);
    this.#scanner = new WorkingTreeScanner(repository, this.store);
    this.#indexes = new ChunkIndexCache(this.store, repository.root);
  }

  get otherPaths(): readonly string[] {
    return this.#scanner.otherPaths;
  }

  get isPartial(): boolean {
    return this.#trees.some(({ indexed }) => !isWhole(indexed));
  }

  async list(source: GraphSource, signal: AbortSignal): Promise<Listing> {
    if (source === 'working') return this.#scans(() => this.#scanner.list(signal));
    const listing = await listFromGit(this.repository, source, this.#commits, signal);
    const others = this.#commits.filter(({ commit }) => commit !== listing.commit);
    if (listing.commit) this.#commits = [listing, ...others].slice(0, keptTrees);
    return listing;
  }

  /** The policy's first search of the history can take as long as indexing, so it is started before that. */
  preparePolicy(sources: readonly GraphSource[]): void {
    this.#isPolicyPrepared = true;
    preparePolicy(this.repository, sources);
  }

  graph(source: GraphSource, shared: boolean, options: LoadOptions): Promise<Graph> {
    if (shared && !this.#isPolicyPrepared && this.#trees.length === 0) this.preparePolicy([source]);
    return this.#queues[options.extent](() =>
      retryIfStale(async () => {
        options.signal.throwIfAborted();
        const tree = await this.#loadTree(source, options);
        await this.#applyEncodings(tree, source, options);
        return shared ? this.#sharedGraph(tree, source, options) : this.#fullGraph(tree);
      }),
    );
  }

  /**
   * Drops the cached source trees, so that the next graph checks every file against the store and parses
   * those that are missing.
   */
  revalidateStore(): Promise<void> {
    this.storeLosses++;
    return this.#queues.whole(() =>
      this.#queues.partial(() => {
        this.#indexes = new ChunkIndexCache(this.store, this.repository.root, false);
        this.#trees = [];
      }),
    );
  }

  /**
   * Lets go of what the graphs have resolved, once they hold many files, starting with the least recently used. A
   * running query keeps its own graph.
   */
  trim(): void {
    let held = 0;
    const renew = (graph: Graph) => {
      const isKept = held + graph.countOpened() <= keptOpenFiles;
      if (isKept) held += graph.countOpened();
      return isKept ? graph : copyOf(graph);
    };
    for (const tree of this.#trees) {
      const { full, shared } = tree;
      if (full) tree.full = renew(full);
      if (shared) shared.graph = tree.full && shared.graph === full ? tree.full : renew(shared.graph);
    }
  }

  async #loadTree(source: GraphSource, options: LoadOptions): Promise<CachedTree> {
    const { signal } = options;
    const listing = await this.list(source, signal);
    const started = performance.now();
    const isSame = (other: CachedTree) => other.listing.files.equals(listing.files);
    let known = this.#trees.find(
      (other) => isSame(other) && (options.extent === 'partial' || isWhole(other.indexed)),
    );
    if (known && (await hasNewContent(known.indexed, listing))) {
      this.#trees = this.#trees.filter((other) => other !== known);
      known = undefined;
    }
    const tree = known ?? { listing, indexed: await this.#load(listing, options) };
    const isLongFirstIndex = this.#trees.length === 0 && performance.now() - started > 1000;
    tree.listing = listing;
    if (source === 'working') this.#indexes.save(listing.files.chunks);
    this.#trees = [tree, ...this.#trees.filter((other) => !isSame(other))].slice(0, keptTrees);
    if (source === 'working' && !known) this.#prune();
    // Files may have been saved during a long first index, so the working tree is listed again.
    return source === 'working' && isLongFirstIndex ? this.#loadTree(source, options) : tree;
  }

  /** An attribute can change while no source file does, so this is checked for every query. */
  async #applyEncodings(tree: CachedTree, source: GraphSource, options: LoadOptions): Promise<void> {
    const hashes = await findDeclaredHashes(this.repository, source, tree.indexed, options.signal);
    const key = hashes.join('\0');
    if (key === (tree.declared?.key ?? '')) return;
    const listing = { ...tree.listing, files: tree.listing.files.with(hashes) };
    tree.declared = key ? { key, indexed: await this.#load(listing, options) } : undefined;
    delete tree.full;
    delete tree.shared;
  }

  #load(listing: Listing, options: LoadOptions): Promise<IndexedFiles> {
    const earlier = this.#trees.map(({ indexed }) => indexed);
    return loadIndex(listing, this.#indexes, earlier, options);
  }

  /**
   * Prunes the store. The rows of every cached source tree are kept, since a commit can be far larger than a
   * sparse checkout of it.
   */
  #prune(): void {
    const kept = this.#trees.flatMap(({ indexed, declared }) =>
      declared ? [indexed, declared.indexed] : indexed,
    );
    const chunks = [...new Set(kept.flatMap(({ files }) => files.chunks))];
    this.store.prune(Math.max(...kept.map(({ files }) => files.size)), () => [
      ...contentsOf(chunks.flatMap((chunk) => chunk.files())).keys(),
      ...kept.flatMap(({ stubs }) => Array.from(stubs.keys(), stubsKey)),
      ...chunks.map((chunk) => this.#indexes.keyOf(chunk)),
      ...this.#scanner.storeKeys(),
    ]);
  }

  #fullGraph(tree: CachedTree): Graph {
    tree.full ??= graphFrom((tree.declared ?? tree).indexed, this.store.open);
    return tree.full;
  }

  async #sharedGraph(tree: CachedTree, source: GraphSource, options: LoadOptions): Promise<Graph> {
    const version = tree.listing.version ?? Number.NaN;
    if (tree.shared?.version === version) return tree.shared.graph;
    const paths = await findWithheld(this.repository, source, tree.listing, options.signal);
    const withheld = paths.join('\0');
    const graph =
      tree.shared?.withheld === withheld ? tree.shared.graph : await this.#graphWithout(paths, tree, options);
    tree.shared = { version, withheld, graph };
    return graph;
  }

  async #graphWithout(paths: readonly string[], tree: CachedTree, options: LoadOptions): Promise<Graph> {
    if (paths.length === 0) return this.#fullGraph(tree);
    const files = (tree.declared?.indexed ?? tree.listing).files.with(paths.map((path) => [path, undefined]));
    const indexed = await this.#load({ ...tree.listing, files }, options);
    return graphFrom(indexed, this.store.open, paths.filter(fileTypeOf).length);
  }
}

const open = new Map<string, GraphCache>();

function cacheOf(repository: Repository): GraphCache {
  // Graphs of scratch commits are cached apart, so that they do not push out the working tree's.
  const key = repository.root + (repository.scratchObjects ? '\0scratch' : '');
  const known = open.get(key);
  // The repository records which programs Git may run. That depends on trust, which can change while the
  // worker lives.
  const isCurrent = known && repositoryKey(known.repository) === repositoryKey(repository);
  const cache = isCurrent ? known : new GraphCache(repository);
  open.delete(key);
  open.set(key, cache);
  for (const oldest of [...open.keys()].slice(0, -keptRepositories)) open.delete(oldest);
  return cache;
}

/** Returns the working files that are not source code, as of the last time that its graph was asked for. */
export function otherWorkingPaths(repository: Repository): readonly string[] {
  return cacheOf(repository).otherPaths;
}

/** Lets one search of the history serve several source trees, whose graphs a tool is about to ask for. */
export function prepareSharedGraphs(repository: Repository, sources: readonly GraphSource[]): void {
  cacheOf(repository).preparePolicy(sources);
}

export function hasPartialGraph(repository: Repository): boolean {
  return cacheOf(repository).isPartial;
}

/** Returns a commit's files that are not source code. */
export async function otherFilesAt(
  repository: Repository,
  commit: string,
  signal: AbortSignal,
): Promise<ListedFile[]> {
  const { others } = await cacheOf(repository).list({ commit }, signal);
  return others?.chunks.flatMap((chunk) => chunk.files()) ?? [];
}

/** Discards a repository's stored index and its cached graphs. */
export function forgetGraphs(repository: Repository): void {
  cacheOf(repository).store.clear();
  open.delete(repository.root);
}

type ContextOptions = Partial<Omit<LoadOptions, 'extent'>> & { shared?: boolean };

export function queryContext(
  repository: Repository,
  { shared = false, signal = new AbortController().signal, onProgress }: ContextOptions = {},
): QueryContext {
  return {
    repository,
    signal,
    shared,
    onProgress,
    graph: (source = 'working', extent = 'whole') =>
      cacheOf(repository).graph(source, shared, { extent, signal, onProgress }),
  };
}

/**
 * Runs a query. A graph reads files from the store lazily, so if a row has gone missing the query starts
 * again. Every other running query restarts too, because the graph has cached incomplete results.
 */
export async function answerQuery<Input, Result>(
  query: Query<Input, Result>,
  input: Input,
  repository: Repository,
  options: ContextOptions = {},
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const cache = cacheOf(repository);
    const { storeLosses } = cache;
    try {
      const result = await withObjectReader(repository, () =>
        query(queryContext(repository, options), input),
      );
      if (cache.storeLosses === storeLosses) return result;
    } catch (error) {
      if (cache.storeLosses !== storeLosses) continue;
      if (!(error instanceof MissingFromStore)) throw error;
      if (attempt > 1) cache.store.keepAllInMemory();
      await cache.revalidateStore();
      if (attempt >= attempts) throw error;
    } finally {
      cache.store.flush();
      cache.trim();
    }
  }
}
