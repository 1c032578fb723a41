import { closeSync, constants, openSync, readFileSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { listIgnoredFolders } from '../../git/commands/ignored-folders';
import { streamWorkingFiles } from '../../git/commands/working-files';
import { blobId } from '../../git/formats/object-id';
import type { Repository } from '../../git/repository';
import type { FileBytes } from '../../reader/file-bytes';
import { parentFolder } from '../../schemas/paths';
import { type ListedFile, Page } from './chunk';
import { type FileChange, FileList, ListBuilder } from './file-list';
import { isWanted, type Listing, maxSourceBytes, requireIndexable } from './listing';
import { Guards } from './listing-inputs';
import { absent, type Stamp, stampOf, statOf } from './stamps';
import type { Store } from './store';

/** A page of the paths that Git lists, and the stamp of each when it was hashed. One that is no file has no hash. */
interface Seen {
  page: Page;
  stamps: Stamp[];
}

const tooLarge = 'too-large';
const unreadable = 'unreadable';

/** Tells what the working tree holds now, asking Git only when a folder or an ignore rule changed. */
export class WorkingTree {
  /** Goes up whenever anything may have changed, the index and the team's rules included. */
  version = 0;
  /** By each page's first path. */
  #seen = new Map<string, Seen>();
  #guards: Guards | undefined;

  constructor(
    readonly repository: Repository,
    readonly store: Store,
  ) {}

  async list(signal: AbortSignal): Promise<Listing> {
    try {
      return this.#look(this.#guards?.hold() ? this.#pages() : await this.#findPaths(signal));
    } catch (error) {
      this.#guards = undefined;
      throw error;
    }
  }

  /** What its notes are stored under. */
  noteKeys(): string[] {
    return this.#pages().map((page) => this.#keyOf(page));
  }

  #keyOf({ first }: Page): string {
    return `stamps ${this.repository.root} ${first}`;
  }

  #pages(): Page[] {
    return Array.from(this.#seen.values(), ({ page }) => page);
  }

  #look(pages: readonly Page[]): Listing {
    const now = Date.now();
    const seen = pages.map((page) => this.#lookAt(page, now));
    this.#seen = new Map(seen.map((one) => [one.page.first, one]));
    const gone = seen.flatMap(({ page, stamps }) =>
      stamps.includes(absent)
        ? page.files().flatMap(([path, hash]): FileChange[] => (hash ? [] : [[path, undefined]]))
        : [],
    );
    const files = new FileList(this.#pages()).with(gone);
    return { files, read: async (paths) => paths.map((path) => this.#read(path, files.hashOf(path))) };
  }

  #lookAt(listed: Page, now: number): Seen {
    const before = this.#seen.get(listed.first) ?? this.#recall(listed);
    const listedFiles = listed.files();
    const stats = listedFiles.map(([path]) => {
      const found = statOf(`${this.repository.root}/${path}`);
      return found?.isFile() ? found : undefined;
    });
    const stamps = stats.map((found) => stampOf(found, now));
    if (before?.page === listed && stamps.every((stamp, place) => stamp === before.stamps[place]))
      return before;

    const earlier = new Map(
      before?.page.files().map(([path, hash], place) => [path, { hash, stamp: before.stamps[place] }]),
    );
    let isTouched = listed.size !== earlier.size;
    const files = listedFiles.map(([path], place): ListedFile => {
      const known = earlier.get(path);
      if (known && known.stamp === stamps[place]) return [path, known.hash];
      isTouched = true;
      return [path, stats[place] ? this.#hash(path, stats[place]) : ''];
    });
    if (before && !isTouched) return before;
    this.version++;
    this.store.writeNote(this.#keyOf(listed), { files, stamps });
    return { page: Page.of(files), stamps };
  }

  #recall(page: Page): Seen | undefined {
    const note = this.store.readNote<{ files: ListedFile[]; stamps: Stamp[] }>(this.#keyOf(page));
    return note && { page: Page.of(note.files), stamps: note.stamps };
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
      return { hash: unreadable };
    } finally {
      if (handle !== undefined) closeSync(handle);
    }
  }

  /** Each folder is stamped before Git lists it, so that a file made meanwhile shows as a change. */
  async #findPaths(signal: AbortSignal): Promise<readonly Page[]> {
    const { root, gitDir, commonDir } = this.repository;
    this.#guards = undefined;
    const guards = new Guards();
    for (const name of ['index', 'HEAD', 'logs/HEAD']) guards.addFile(join(gitDir, name));
    for (const name of ['config', 'info', 'info/exclude']) guards.addFile(join(commonDir, name));
    guards.addFile(join(root, 'gitmanager.yaml'));
    guards.addFile(join(root, '.gitignore'));

    const ignored = new Set(await listIgnoredFolders(this.repository));
    // Links are not followed, so nothing beyond one is taken for a file of the repository.
    const folders = new Set(['']);
    for (const folder of folders) {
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
    const builder = new ListBuilder();
    for await (const paths of streamWorkingFiles(this.repository, signal)) {
      for (const path of paths)
        if (isWanted(path) && real.has(folded(parentFolder(path)))) builder.add([path, '']);
    }
    const listed = builder.finish();
    requireIndexable(listed.size);
    this.#guards = guards;
    this.version++;
    return listed.pages;
  }
}

/** Git and the disk may spell one folder differently, except on Linux. */
const folded = (path: string) => (process.platform === 'linux' ? path : path.normalize().toLowerCase());
