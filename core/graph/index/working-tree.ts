import { closeSync, constants, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listIgnoredFolders } from '../../git/ignored-folders';
import { blobId } from '../../git/object-id';
import type { Repository } from '../../git/repository';
import { listWorkingFiles } from '../../git/working-files';
import type { FileBytes } from '../../reader/file-bytes';
import { parentFolder } from '../../schemas/paths';
import { Guards } from './guards';
import { isWanted, type Listing, maxSourceBytes, requireIndexable } from './listing';
import { Sentinel } from './sentinel';
import { type Stamp, stampOf, statOf } from './stamps';
import type { Store } from './store';

type Known = [stamp: Stamp, hash: string];

const tooLarge = 'too-large';
const unreadable = 'unreadable';

/** Tells what the working tree holds now, asking Git only when a folder or an ignore rule changed. */
export class WorkingTree {
  /** Goes up whenever anything may have changed, the index and the team's rules included. */
  version = 0;
  #known: Map<string, Known> | undefined;
  #paths: string[] = [];
  #guards: Guards | undefined;
  #listing: Listing | undefined;
  #sentinel = new Sentinel();
  #rootInode: number | undefined;

  constructor(
    readonly repository: Repository,
    readonly store: Store,
  ) {}

  /** The same object for as long as no file's content changes. */
  async list(signal: AbortSignal): Promise<Listing> {
    const rootInode = statOf(this.repository.root)?.ino;
    if (this.#listing && rootInode === this.#rootInode && (await this.#sentinel.isQuiet()))
      return this.#listing;
    this.#rootInode = rootInode;
    try {
      this.#sentinel.arm();
      if (!this.#guards?.hold()) await this.#findPaths(signal);
      return this.#look();
    } catch (error) {
      this.#sentinel.disturb();
      throw error;
    }
  }

  close(): void {
    this.#sentinel.close();
  }

  #look(): Listing {
    const note = `working tree ${this.repository.root}`;
    const before = this.#known ?? new Map(this.store.readNote<[string, Known][]>(note));
    const known = new Map<string, Known>();
    const now = Date.now();
    let [isTouched, isChanged] = [false, false];
    for (const path of this.#paths) {
      const stats = statOf(`${this.repository.root}/${path}`);
      if (!stats?.isFile()) continue;
      // A write through its other name would go unnoticed.
      if (stats.nlink > 1) this.#sentinel.disturb();
      const [stamp, earlier] = [stampOf(stats, now), before.get(path)];
      const entry: Known =
        earlier?.[0] === stamp
          ? earlier
          : [
              stamp,
              stats.size > maxSourceBytes
                ? `${tooLarge} ${stats.size} ${stats.mtimeMs}`
                : this.#load(path).hash,
            ];
      known.set(path, entry);
      isTouched ||= entry !== earlier;
      isChanged ||= entry[1] !== earlier?.[1];
    }
    this.#known = known;
    if (isTouched || known.size !== before.size) {
      this.version++;
      this.store.writeNote(note, [...known]);
    }
    if (!this.#listing || isChanged || known.size !== before.size) {
      const hashes = new Map(Array.from(known, ([path, [, hash]]) => [path, hash]));
      this.#listing = {
        hashes,
        read: async (paths) => paths.map((path) => this.#read(path, hashes.get(path))),
      };
    }
    return this.#listing;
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
      return { hash: unreadable };
    } finally {
      if (handle !== undefined) closeSync(handle);
    }
  }

  /** Each folder is stamped before Git lists it, so that a file made meanwhile shows as a change. */
  async #findPaths(signal: AbortSignal): Promise<void> {
    const { root, gitDir, commonDir } = this.repository;
    this.#guards = undefined;
    this.#sentinel.close();
    this.#sentinel = new Sentinel();
    this.#sentinel.arm();
    for (const folder of [gitDir, join(gitDir, 'logs'), commonDir, join(commonDir, 'info')])
      this.#sentinel.watch(folder);
    const guards = new Guards();
    for (const name of ['index', 'HEAD', 'logs/HEAD']) guards.addFile(join(gitDir, name));
    for (const name of ['config', 'info', 'info/exclude']) guards.addFile(join(commonDir, name));
    guards.addFile(join(root, 'gitmanager.yaml'));
    guards.addFile(join(root, '.gitignore'));

    const ignored = new Set(await listIgnoredFolders(this.repository));
    // Links are not followed, so nothing beyond one is taken for a file of the repository.
    const folders = new Set(['']);
    for (const folder of folders) {
      this.#sentinel.watch(join(root, folder));
      const entries = guards.addFolder(join(root, folder));
      if (entries.some(({ name }) => name === '.gitignore') && folder)
        guards.addFile(join(root, folder, '.gitignore'));
      if (entries.some(({ name }) => name === '.git') && folder) continue;
      for (const entry of entries) {
        const path = folder ? `${folder}/${entry.name}` : entry.name;
        if (entry.isDirectory() && entry.name !== '.git' && !ignored.has(path)) folders.add(path);
      }
    }
    const real = new Set(Array.from(folders, folded));
    const paths = await listWorkingFiles(this.repository, { signal });
    this.#paths = paths.filter((path) => isWanted(path) && real.has(folded(parentFolder(path)))).sort();
    requireIndexable(this.#paths.length);
    this.#guards = guards;
    this.version++;
  }
}

/** Git and the disk may spell one folder differently, except on Linux. */
const folded = (path: string) => (process.platform === 'linux' ? path : path.normalize().toLowerCase());
