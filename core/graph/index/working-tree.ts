import { closeSync, constants, openSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { blobId } from '../../git/formats/object-id';
import type { Repository } from '../../git/repository';
import type { FileBytes } from '../../reader/file-bytes';
import { fileTypeOf } from '../parse/file-type';
import { Chunk, type ListedFile } from './chunk';
import { FileList, FileListBuilder, type HashChange } from './file-list';
import { isIndexed, type Listing, maxSourceBytes, requireIndexable, unreadableHash } from './listing';
import { absent, type Stamp, stampOf, statOf } from './stamps';
import type { IndexStore } from './store';
import { WorkingPaths, workingPathsKey } from './working-paths';

/**
 * A chunk of the paths that Git lists, with each file's stamp at the time it was hashed. A path that is not a
 * regular file has an empty hash.
 */
interface ScannedChunk {
  chunk: Chunk;
  stamps: Stamp[];
}

const tooLarge = 'too-large';

/**
 * Lists the working tree's source files with their hashes. Every call checks the stat data of every file, so
 * a saved file is never missed.
 */
export class WorkingTreeScanner {
  /** Increases whenever anything may have changed, including Git's index and `gitmanager.yaml`. */
  version = 0;
  /** The listed files that are not source code, as of the last scan. */
  otherPaths: readonly string[] = [];
  /** Keyed by each chunk's first path. */
  #scanned = new Map<string, ScannedChunk>();
  #paths: WorkingPaths | undefined;

  constructor(
    readonly repository: Repository,
    readonly store: Pick<IndexStore, 'readJson' | 'writeJson'>,
    readonly isListed = isIndexed,
  ) {}

  async list(signal: AbortSignal): Promise<Listing> {
    const paths = await WorkingPaths.of(this.repository, signal);
    const listing = this.#scan(paths === this.#paths ? this.#chunks() : this.#chunksOf(paths));
    this.#paths = paths;
    return listing;
  }

  /** Returns the keys of this scanner's rows in the store. */
  storeKeys(): string[] {
    return [workingPathsKey(this.repository), ...this.#chunks().map((chunk) => this.#keyOf(chunk))];
  }

  #keyOf({ first }: Chunk): string {
    return `stamps ${this.repository.root} ${first}`;
  }

  #chunks(): Chunk[] {
    return Array.from(this.#scanned.values(), ({ chunk }) => chunk);
  }

  #scan(chunks: readonly Chunk[]): Listing {
    const now = Date.now();
    const linked = new Set<string>();
    const scanned = chunks.map((chunk) => this.#scanChunk(chunk, now, linked));
    this.#scanned = new Map(scanned.map((one) => [one.chunk.first, one]));
    const gone = scanned.flatMap(({ chunk, stamps }) =>
      stamps.includes(absent)
        ? chunk.files().flatMap(([path, hash]): HashChange[] => (hash ? [] : [[path, undefined]]))
        : [],
    );
    const files = new FileList(this.#chunks()).with(gone);
    return {
      files,
      linked,
      version: this.version,
      read: async (paths) => paths.map((path) => this.#read(path, files.hashOf(path))),
    };
  }

  #scanChunk(listed: Chunk, now: number, linked: Set<string>): ScannedChunk {
    const before = this.#scanned.get(listed.first) ?? this.#readStored(listed);
    const listedFiles = listed.files();
    const stats = listedFiles.map(([path]) => {
      const found = statOf(`${this.repository.root}/${path}`);
      if (found && found.nlink !== 1) linked.add(path);
      return found?.isFile() ? found : undefined;
    });
    const stamps = stats.map((found) => stampOf(found, now));
    if (before?.chunk === listed && stamps.every((stamp, position) => stamp === before.stamps[position]))
      return before;

    const earlier = new Map(
      before?.chunk.files().map(([path, hash], position) => [path, { hash, stamp: before.stamps[position] }]),
    );
    let isTouched = listed.size !== earlier.size;
    const files = listedFiles.map(([path], position): ListedFile => {
      const known = earlier.get(path);
      if (known && known.stamp === stamps[position]) return [path, known.hash];
      isTouched = true;
      return [path, stats[position] ? this.#hash(path, stats[position]) : ''];
    });
    if (before && !isTouched) return before;
    this.version++;
    this.store.writeJson(this.#keyOf(listed), { files, stamps });
    return { chunk: Chunk.of(files), stamps };
  }

  #readStored(chunk: Chunk): ScannedChunk | undefined {
    const stored = this.store.readJson<{ files: ListedFile[]; stamps: Stamp[] }>(this.#keyOf(chunk));
    return stored && { chunk: Chunk.of(stored.files), stamps: stored.stamps };
  }

  #hash(path: string, { size, mtimeMs }: Stats): string {
    return size > maxSourceBytes ? `${tooLarge} ${size} ${mtimeMs}` : this.#load(path).hash;
  }

  #read(path: string, listed = ''): FileBytes {
    if (listed.startsWith(tooLarge)) return { kind: 'too_large', size: maxSourceBytes };
    const { bytes, hash } = this.#load(path);
    if (hash !== listed) return { kind: 'missing' };
    return bytes ? { kind: 'bytes', bytes } : { kind: 'unavailable' };
  }

  #load(path: string): { bytes?: Buffer; hash: string } {
    const { root } = this.repository;
    let handle: number | undefined;
    try {
      handle = openSync(join(root, path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      const bytes = readFileSync(handle);
      return { bytes, hash: blobId(this.repository, bytes) };
    } catch {
      return { hash: unreadableHash };
    } finally {
      if (handle !== undefined) closeSync(handle);
    }
  }

  #chunksOf(paths: WorkingPaths): readonly Chunk[] {
    const builder = new FileListBuilder();
    const all = paths.list();
    for (const path of all) if (this.isListed(path)) builder.add([path, '']);
    const listed = builder.finish();
    requireIndexable(listed.size);
    this.otherPaths = all.filter((path) => !fileTypeOf(path));
    this.version++;
    return listed.chunks;
  }
}
