import pLimit from 'p-limit';
import type { Repository } from '../../git/repository';
import { hasCode } from '../../schemas/refusal';
import type { Graph } from '../graph';
import type { GraphSource, QueryContext } from '../query';
import { resolveGraph } from '../resolve/resolved-graph';
import { type Listing, listStored } from './listing';
import { type Loaded, type LoadOptions, load } from './load';
import { Store } from './store';
import { findWithheld } from './withheld';
import { WorkingTree } from './working-tree';

interface State {
  loaded: Loaded;
  whole?: Graph;
  /** What tools may see, as judged at one version of the working tree. */
  shared?: { version: number; withheld: string; graph: Graph };
}

/** The working tree, and both sides of a comparison. */
const keptStates = 3;
const keptRepositories = 3;
const attempts = 4;

function isSame(a: Listing, b: Listing): boolean {
  return (
    a === b ||
    (a.hashes.size === b.hashes.size && [...a.hashes].every(([path, hash]) => b.hashes.get(path) === hash))
  );
}

/** The graphs of one working tree's repository. */
class Graphs {
  readonly store: Store;
  readonly #tree: WorkingTree;
  readonly #inTurn = pLimit(1);
  /** The latest used first. */
  #states: State[] = [];

  constructor(readonly repository: Repository) {
    this.store = new Store(repository);
    this.#tree = new WorkingTree(repository, this.store);
  }

  graph(source: GraphSource, shared: boolean, options: LoadOptions): Promise<Graph> {
    return this.#inTurn(async () => {
      for (let attempt = 1; ; attempt++) {
        options.signal.throwIfAborted();
        try {
          const state = await this.#state(source, options);
          return shared ? await this.#shared(state, source, options.signal) : this.#whole(state);
        } catch (error) {
          if (attempt === attempts || !hasCode(error, 'stale')) throw error;
        }
      }
    });
  }

  close(): void {
    this.#tree.close();
  }

  async #state(source: GraphSource, options: LoadOptions): Promise<State> {
    const { signal } = options;
    const earlier = this.#states.map(({ loaded }) => loaded);
    const listing = await (source === 'working'
      ? this.#tree.list(signal)
      : listStored(
          this.repository,
          source,
          earlier.map(({ listing }) => listing),
          signal,
        ));
    let state = this.#states.find(({ loaded }) => isSame(loaded.listing, listing));
    if (state) {
      state.loaded.listing = listing;
    } else {
      const started = performance.now();
      state = { loaded: await load(listing, this.store, earlier, options) };
      if (source === 'working') this.store.prune(new Set(state.loaded.parsed.keys()));
      // Files may have been saved during a long first index.
      if (source === 'working' && performance.now() - started > 1000 && this.#states.length === 0) {
        this.#states = [state];
        return this.#state(source, options);
      }
    }
    this.#states = [state, ...this.#states.filter((other) => other !== state)].slice(0, keptStates);
    // A partial clone may get the missing content later.
    if (
      source !== 'working' &&
      state.loaded.files.some(({ parsed }) => parsed.summary.skipped === 'unreadable')
    )
      this.#states.shift();
    return state;
  }

  #whole(state: State): Graph {
    state.whole ??= resolveGraph({ ...state.loaded, withheld: 0 });
    return state.whole;
  }

  async #shared(state: State, source: GraphSource, signal: AbortSignal): Promise<Graph> {
    const version = source === 'working' ? this.#tree.version : Number.NaN;
    if (state.shared?.version === version) return state.shared.graph;
    const { files, manifests, libraries, listing } = state.loaded;
    const paths = new Set(await findWithheld(this.repository, source, listing.hashes.keys(), signal));
    const withheld = [...paths].join('\0');
    const narrowed = () => {
      const allowed = files.filter(({ path }) => !paths.has(path));
      const readable = new Map([...manifests].filter(([path]) => !paths.has(path)));
      return resolveGraph({
        files: allowed,
        manifests: readable,
        libraries,
        withheld: files.length - allowed.length,
      });
    };
    const graph =
      state.shared?.withheld === withheld
        ? state.shared.graph
        : paths.size > 0
          ? narrowed()
          : this.#whole(state);
    state.shared = { version, withheld, graph };
    return graph;
  }
}

const open = new Map<string, Graphs>();

function close(root: string): void {
  open.get(root)?.close();
  open.delete(root);
}

function graphsOf(repository: Repository): Graphs {
  const known = open.get(repository.root);
  // What Git may run there depends on trust, which can change while this lives.
  const isCurrent = known && JSON.stringify(known.repository) === JSON.stringify(repository);
  if (!isCurrent) close(repository.root);
  const graphs = isCurrent ? known : new Graphs(repository);
  open.delete(repository.root);
  open.set(repository.root, graphs);
  for (const root of [...open.keys()].slice(0, -keptRepositories)) close(root);
  return graphs;
}

/** Throws away what is stored and what is in memory. */
export function forgetGraphs(repository: Repository): void {
  graphsOf(repository).store.clear();
  close(repository.root);
}

export function queryContext(
  repository: Repository,
  {
    shared = false,
    signal = new AbortController().signal,
    onProgress,
  }: Partial<LoadOptions> & { shared?: boolean } = {},
): QueryContext {
  return {
    repository,
    signal,
    shared,
    graph: (source = 'working') => graphsOf(repository).graph(source, shared, { signal, onProgress }),
  };
}
