import { Chunk, endsChunk, type ListedFile } from './chunk';

/** A file's new hash, or `undefined` if the file was removed. */
export type HashChange = readonly [path: string, hash: string | undefined];

const byPath = ([a]: ListedFile, [b]: ListedFile) => (a < b ? -1 : 1);

/** Builds a `FileList` from files that arrive one at a time, nearly all in path order. */
export class FileListBuilder {
  readonly #chunks: Chunk[] = [];
  #open: ListedFile[] = [];
  #last = '';
  /**
   * Files that arrived out of order. Git sorts by UTF-8 bytes and JavaScript by UTF-16, which differ for a
   * few characters.
   */
  readonly #outOfOrder: ListedFile[] = [];

  add(file: ListedFile): void {
    const [path] = file;
    if (path <= this.#last) {
      this.#outOfOrder.push(file);
      return;
    }
    this.#last = path;
    if (endsChunk(path, this.#open.push(file))) this.#chunks.push(Chunk.of(this.#open.splice(0)));
  }

  addChunk(chunk: Chunk): void {
    if (this.#open.length === 0) this.#chunks.push(chunk);
    else for (const file of chunk.files()) this.add(file);
  }

  finish(): FileList {
    if (this.#open.length > 0) this.#chunks.push(Chunk.of(this.#open));
    return new FileList(this.#chunks).with(this.#outOfOrder);
  }
}

/**
 * An immutable list of files with their content hashes, in path order. It is split into chunks, which similar
 * lists share.
 */
export class FileList {
  constructor(readonly chunks: readonly Chunk[] = []) {}

  get size(): number {
    return this.chunks.reduce((sum, { size }) => sum + size, 0);
  }

  hashOf(path: string): string | undefined {
    return this.chunkOf(path)?.hashOf(path);
  }

  /** Returns the chunk that contains this path, or that would contain it. */
  chunkOf(path: string): Chunk | undefined {
    let [low, high] = [0, this.chunks.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.chunks[middle]?.first ?? '') <= path) low = middle;
      else high = middle - 1;
    }
    return this.chunks[low];
  }

  *paths(): Generator<string> {
    for (const chunk of this.chunks) for (const [path] of chunk.files()) yield path;
  }

  equals({ chunks }: FileList): boolean {
    return (
      chunks.length === this.chunks.length && chunks.every((chunk, index) => chunk === this.chunks[index])
    );
  }

  /** Returns a list with these changes applied. Only the chunks that they touch are rebuilt. */
  with(changes: readonly HashChange[]): FileList {
    if (changes.length === 0) return this;
    const byChunk = Map.groupBy(changes, ([path]) => this.chunkOf(path));
    const builder = new FileListBuilder();
    for (const chunk of this.chunks.length > 0 ? this.chunks : [undefined]) {
      const own = byChunk.get(chunk);
      if (chunk && !own) {
        builder.addChunk(chunk);
        continue;
      }
      const files = [...new Map([...(chunk?.files() ?? []), ...(own ?? [])])];
      for (const file of files.filter((one): one is [string, string] => one[1] !== undefined).sort(byPath))
        builder.add(file);
    }
    return builder.finish();
  }
}
