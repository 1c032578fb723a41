import pLimit from 'p-limit';
import type { Repository } from '../../git/repository';
import { hasCode } from '../../schemas/refusal';
import type { Graph } from '../graph';
import { dialectOf } from '../parse/file-type';
import type { GraphSource, Query, QueryContext } from '../query';
import { resolveGraph } from '../resolve/resolved-graph';
import { PageIndexes } from './chunk-index-cache';
import { type Indexed, sourcesOf } from './indexed-sources';
import { type Listing, listStored } from './listing';
import { contentsOf, type LoadOptions, libraryKey, load } from './load';
import { LostFromStore, Store } from './store';
import { findWithheld } from './withheld';
import { WorkingTree } from './working-tree';

interface State {
  listing: Listing;
  indexed: Indexed;
  whole?: Graph;
  /** What tools may see, as judged at one version of the working tree. */
  shared?: { version: number; withheld: string; graph: Graph };
}

/** The working tree, and both sides of a comparison. */
const keptStates = 3;
const keptRepositories = 3;
const attempts = 4;

/** The graphs of one working tree's repository. */
class Graphs {
  readonly store: Store;
  readonly #tree: WorkingTree;
  readonly #inTurn = pLimit(1);
  #indexes: PageIndexes;
  /** The latest used first. */
  #states: State[] = [];
  /** How often the store was found to have lost something. */
  losses = 0;

  constructor(readonly repository: Repository) {
    this.store = new Store(repository);
    this.#tree = new WorkingTree(repository, this.store);
    this.#indexes = new PageIndexes(this.store, repository.root);
  }

  graph(source: GraphSource, shared: boolean, options: LoadOptions): Promise<Graph> {
    return this.#inTurn(async () => {
      for (let attempt = 1; ; attempt++) {
        options.signal.throwIfAborted();
        try {
          const state = await this.#state(source, options);
          return shared ? await this.#shared(state, source, options) : this.#whole(state);
        } catch (error) {
          if (attempt === attempts || !hasCode(error, 'stale')) throw error;
        }
      }
    });
  }

  /** Has the next graph check each file against the store, and parse what that lacks. */
  doubtStore(): Promise<void> {
    this.losses++;
    return this.#inTurn(() => {
      this.#indexes = new PageIndexes(this.store, this.repository.root, false);
      this.#states = [];
    });
  }

  async #state(source: GraphSource, options: LoadOptions): Promise<State> {
    const { signal } = options;
    const earlier = this.#states.map(({ listing }) => listing);
    const listing = await (source === 'working'
      ? this.#tree.list(signal)
      : listStored(this.repository, source, earlier, signal));
    const started = performance.now();
    const known = this.#states.find((other) => other.listing.files.equals(listing.files));
    const state = known ?? { listing, indexed: await this.#load(listing, options) };
    const isLongFirstIndex = this.#states.length === 0 && performance.now() - started > 1000;
    state.listing = listing;
    if (source === 'working') this.#indexes.save(listing.files.pages);
    this.#states = [state, ...this.#states.filter((other) => other !== state)].slice(0, keptStates);
    if (source === 'working' && !known) this.#prune();
    // A partial clone may get the missing content later.
    if (
      source !== 'working' &&
      state.indexed.indexes.values().some(({ unreadable }) => unreadable.length > 0)
    )
      this.#states.shift();
    // Files may have been saved meanwhile.
    return source === 'working' && isLongFirstIndex ? this.#state(source, options) : state;
  }

  #load(listing: Listing, options: LoadOptions): Promise<Indexed> {
    const earlier = this.#states.map(({ indexed }) => indexed);
    return load(listing, this.#indexes, earlier, options);
  }

  /** Every kept state still reads from the store, and a commit can be far larger than a sparse checkout of it. */
  #prune(): void {
    const kept = this.#states.map(({ indexed }) => indexed);
    const pages = [...new Set(kept.flatMap(({ files }) => files.pages))];
    this.store.prune(Math.max(...kept.map(({ files }) => files.size)), () => [
      ...contentsOf(pages.flatMap((page) => page.files())).keys(),
      ...kept.flatMap(({ libraries }) => Array.from(libraries.keys(), libraryKey)),
      ...pages.map((page) => this.#indexes.keyOf(page)),
      ...this.#tree.noteKeys(),
    ]);
  }

  #whole(state: State): Graph {
    state.whole ??= resolveGraph(sourcesOf(state.indexed, this.store.open));
    return state.whole;
  }

  async #shared(state: State, source: GraphSource, options: LoadOptions): Promise<Graph> {
    const version = source === 'working' ? this.#tree.version : Number.NaN;
    if (state.shared?.version === version) return state.shared.graph;
    const paths = await findWithheld(this.repository, source, state.listing.files, options.signal);
    const withheld = paths.join('\0');
    const graph =
      state.shared?.withheld === withheld ? state.shared.graph : await this.#without(paths, state, options);
    state.shared = { version, withheld, graph };
    return graph;
  }

  async #without(paths: readonly string[], state: State, options: LoadOptions): Promise<Graph> {
    if (paths.length === 0) return this.#whole(state);
    const files = state.listing.files.with(paths.map((path) => [path, undefined]));
    const indexed = await this.#load({ ...state.listing, files }, options);
    return resolveGraph(sourcesOf(indexed, this.store.open), paths.filter(dialectOf).length);
  }
}

const open = new Map<string, Graphs>();

function graphsOf(repository: Repository): Graphs {
  const known = open.get(repository.root);
  // What Git may run there depends on trust, which can change while this lives.
  const isCurrent = known && JSON.stringify(known.repository) === JSON.stringify(repository);
  const graphs = isCurrent ? known : new Graphs(repository);
  open.delete(repository.root);
  open.set(repository.root, graphs);
  for (const root of [...open.keys()].slice(0, -keptRepositories)) open.delete(root);
  return graphs;
}

/** Throws away what is stored and what is in memory. */
export function forgetGraphs(repository: Repository): void {
  graphsOf(repository).store.clear();
  open.delete(repository.root);
}

type ContextOptions = Partial<LoadOptions> & { shared?: boolean };

export function queryContext(
  repository: Repository,
  { shared = false, signal = new AbortController().signal, onProgress }: ContextOptions = {},
): QueryContext {
  return {
    repository,
    signal,
    shared,
    graph: (source = 'working') => graphsOf(repository).graph(source, shared, { signal, onProgress }),
  };
}

/**
 * A graph reads its files as it needs them. If the store has lost one by then, the query starts again. So does
 * every other that was under way, since the graph keeps what it had half worked out.
 */
export async function answer<Input, Result>(
  query: Query<Input, Result>,
  input: Input,
  repository: Repository,
  options: ContextOptions = {},
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const graphs = graphsOf(repository);
    const { losses } = graphs;
    try {
      const result = await query(queryContext(repository, options), input);
      if (graphs.losses === losses) return result;
    } catch (error) {
      if (graphs.losses !== losses) continue;
      if (!(error instanceof LostFromStore)) throw error;
      if (attempt > 1) graphs.store.holdAllInMemory();
      await graphs.doubtStore();
      if (attempt >= attempts) throw error;
    }
  }
}
