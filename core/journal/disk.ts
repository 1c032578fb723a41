import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { readLinkTarget } from '../git/files/link-target';
import { fileStamp } from '../git/files/stamp';
import { isWorkPath, requireWorkPath } from '../git/files/work-paths';
import { objectHash } from '../git/formats/object-id';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { foldersOf, mayBeGarbled, parentFolder } from '../schemas/paths';
import { Refusal } from '../schemas/refusal';

const smallFileBytes = 1 << 20;
const filesPerTurn = 200;

/** Yields each item, and lets the event loop run now and then so that the window stays responsive. */
export async function* withoutBlocking<T>(items: Iterable<T>, signal?: AbortSignal): AsyncGenerator<T> {
  let count = 0;
  for (const item of items) {
    if (++count % filesPerTurn === 0) await letOthersRun();
    signal?.throwIfAborted();
    yield item;
  }
}

/** Streams a file's bytes, or the target of a link. */
export async function* bytesOf(file: string, stats: Stats): AsyncGenerator<Buffer> {
  if (stats.isSymbolicLink()) yield readLinkTarget(file);
  else if (stats.size <= smallFileBytes) yield readFileSync(file).subarray(0, stats.size);
  else yield* readInPieces(file, stats.size);
}

/** Streams a file through one reused buffer, so each piece must be consumed before the next is asked for. */
async function* readInPieces(file: string, size: number): AsyncGenerator<Buffer> {
  const [handle, buffer] = [await open(file), Buffer.allocUnsafe(smallFileBytes)];
  try {
    for (let left = size; left > 0; ) {
      const { bytesRead } = await handle.read(buffer, 0, Math.min(left, buffer.length));
      if (bytesRead === 0) return;
      left -= bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await handle.close();
  }
}

/** Returns the mode that Git records for a file or link on disk. */
export function gitModeOf(stats: Stats | undefined): string {
  if (stats?.isSymbolicLink()) return '120000';
  return stats && stats.mode & 0o100 ? '100755' : '100644';
}

/** Returns the id that a file's raw bytes would have as a blob. */
export async function blobIdOf(repository: Repository, file: string, stats: Stats): Promise<string> {
  const size = stats.isSymbolicLink() ? readLinkTarget(file).length : stats.size;
  const hash = objectHash(repository, 'blob', size);
  for await (const chunk of bytesOf(file, stats)) hash.update(chunk);
  return hash.digest('hex');
}

/**
 * Reads a working tree without ever following a link. It caches folders, so make a new one after anything is
 * written.
 */
export class Disk {
  readonly #folders = new Map<string, Stats | undefined>();
  readonly #isEmpty = new Map<string, boolean>();

  readonly #names = new Map<string, Map<string, string>>();
  #ignoresCase: boolean | undefined;

  constructor(readonly root: string) {}

  get ignoresCase(): boolean {
    this.#ignoresCase ??= existsSync(join(this.root, '.GIT'));
    return this.#ignoresCase;
  }

  /** Returns a key that is the same for any two paths that lead to one file on this disk. */
  identity(path: string): string {
    return this.ignoresCase ? path.normalize().toLowerCase() : path;
  }

  /**
   * Returns a file's path in the letter case that it has on disk, or `undefined` if there is no file. This reads
   * folder listings, because some drivers go on showing a deleted file under another spelling.
   */
  spelling(path: string): string | undefined {
    if (!this.file(path)) return undefined;
    if (!this.ignoresCase) return path;
    let spelled = '';
    for (const name of path.split('/')) {
      if (!this.#names.has(spelled)) {
        const names = readdirSync(join(this.root, spelled));
        this.#names.set(spelled, new Map(names.map((each) => [this.identity(each), each])));
      }
      const found = this.#names.get(spelled)?.get(this.identity(name));
      if (found === undefined) return undefined;
      spelled += (spelled && '/') + (found.normalize() === name.normalize() ? name : found);
    }
    return spelled;
  }

  /** The mode of each folder that holds one of these files. */
  folderModes(paths: Iterable<string>): Map<string, number> {
    const modes = new Map<string, number>();
    for (const folder of new Set([...paths].flatMap(foldersOf))) {
      const stats = this.stat(folder);
      if (stats?.isDirectory()) modes.set(folder, stats.mode & 0o7777);
    }
    return modes;
  }

  #lstat(path: string): Stats | undefined {
    return lstatSync(join(this.root, path), { throwIfNoEntry: false });
  }

  /** The outermost of a path's folders that is missing or is not a folder. */
  #brokenFolder(path: string): string | undefined {
    return foldersOf(path).find((folder) => {
      if (!this.#folders.has(folder)) this.#folders.set(folder, this.#lstat(folder));
      return !this.#folders.get(folder)?.isDirectory();
    });
  }

  stat(path: string): Stats | undefined {
    return this.#brokenFolder(path) === undefined ? this.#lstat(path) : undefined;
  }

  /** Like `stat`, but only for a file or a link. */
  file(path: string): Stats | undefined {
    const stats = this.stat(path);
    return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
  }

  /** Returns a text that changes whenever a file or link does. The journal's own hard links do not change it. */
  stamp(path: string): string {
    return fileStamp(this.file(path), { ignoreHardLinks: true });
  }

  /** Whether a folder is a submodule, or any other repository inside this one. */
  isRepository(path: string): boolean {
    return this.stat(`${path}/.git`) !== undefined;
  }

  #emptyBelow(folder: string): string[] {
    if (!isWorkPath(folder) || mayBeGarbled(folder) || this.isRepository(folder)) return [];
    const entries = readdirSync(join(this.root, folder), { withFileTypes: true });
    if (entries.length === 0) return [folder];
    return entries.flatMap((entry) =>
      entry.isDirectory() ? this.#emptyBelow(`${folder}/${entry.name}`) : [],
    );
  }

  /** The empty folders that a file written at this path would fill, or replace. */
  emptyFoldersAt(path: string): string[] {
    if (this.stat(path)?.isDirectory()) return this.#emptyBelow(path);
    const folder = parentFolder(this.#brokenFolder(path) ?? path);
    if (folder === '') return [];
    if (!this.#isEmpty.has(folder))
      this.#isEmpty.set(folder, readdirSync(join(this.root, folder)).length === 0);
    return this.#isEmpty.get(folder) ? [folder] : [];
  }

  #filesBelow(folder: string): string[] {
    return readdirSync(join(this.root, folder), { withFileTypes: true }).flatMap((entry) => {
      if (entry.name === '.git') {
        throw new Refusal(
          'invalid_state',
          msg`${folder} is a repository of its own, and its contents are at risk: a file would replace it.`,
          msg`Move that folder away, and try again.`,
        );
      }
      const path = `${folder}/${entry.name}`;
      return entry.isDirectory() ? this.#filesBelow(path) : path;
    });
  }

  /** Like `withObstacles`, for a write that leaves a submodule's folder alone. */
  filesInTheWayOf(paths: Iterable<string>): Promise<string[]> {
    return this.withObstacles([...paths].filter((path) => !this.isRepository(path)));
  }

  /** Returns the paths, and every file that has to be deleted before a file can be written at one of them. */
  async withObstacles(paths: Iterable<string>, signal?: AbortSignal): Promise<string[]> {
    const all = new Set<string>();
    for await (const path of withoutBlocking(paths, signal)) {
      requireWorkPath(path);
      all.add(path);
      const folder = this.#brokenFolder(path);
      if (folder !== undefined) {
        if (this.#folders.get(folder)) all.add(folder);
      } else if (this.#lstat(path)?.isDirectory()) {
        for (const below of this.#filesBelow(path)) {
          requireWorkPath(below);
          all.add(below);
        }
      }
    }
    return [...all];
  }
}
