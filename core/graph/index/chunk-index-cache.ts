import { languages } from '../languages/table';
import type { Chunk } from './chunk';
import type { ChunkIndex } from './chunk-index';
import type { IndexStore } from './store';

interface StoredIndex {
  of: string;
  index: ChunkIndex;
}

const versions = languages.map(({ version }) => version).join();
const identityOf = ({ id }: Chunk) => `${id} ${versions}`;

/**
 * Caches chunk indexes. Each stays in memory while its chunk is in use, and those of the working tree are
 * also stored.
 */
export class ChunkIndexCache {
  readonly #known = new WeakMap<Chunk, ChunkIndex>();
  readonly #unsaved = new WeakSet<Chunk>();

  /**
   * An index implies that its files are in the store, so `trustsStore` is false once the store has lost a
   * row.
   */
  constructor(
    readonly store: IndexStore,
    readonly root: string,
    readonly trustsStore = true,
  ) {}

  /**
   * Returns the store key of a chunk's index. The key uses the chunk's first path, so saving a file replaces
   * a row instead of adding one.
   */
  keyOf({ first }: Chunk): string {
    return `index ${this.root} ${first}`;
  }

  find(chunk: Chunk): ChunkIndex | undefined {
    if (this.trustsStore && !this.#known.has(chunk)) {
      const stored = this.store.readJson<StoredIndex>(this.keyOf(chunk));
      if (stored?.of === identityOf(chunk)) this.#known.set(chunk, stored.index);
    }
    return this.#known.get(chunk);
  }

  add(chunk: Chunk, index: ChunkIndex): ChunkIndex {
    // Such an index is not cached, because a partial clone may fetch the missing content later.
    if (index.unreadable.length > 0) return index;
    this.#known.set(chunk, index);
    this.#unsaved.add(chunk);
    return index;
  }

  save(chunks: readonly Chunk[]): void {
    for (const chunk of chunks.filter((one) => this.#unsaved.delete(one)))
      this.store.writeJson(this.keyOf(chunk), { of: identityOf(chunk), index: this.#known.get(chunk) });
  }
}
