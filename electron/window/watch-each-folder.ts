import { type FSWatcher, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename } from 'node:path';
import { hasCode } from '../../core/schemas/refusal';

/** The kernel queues twice as many, and drops the rest without Node saying so. */
const mostEventsAtOnce = 8192;

export interface TreeWatch {
  folder: string;
  /** Paths to leave unwatched. */
  ignored(): Promise<string[]> | string[];
  onChange(paths: string[]): void;
  /** Changes may be missed from now on. */
  onLost(): void;
}

/** Its path has a character for each byte, since a name need not be valid UTF-8. */
interface Watched {
  path: string;
  watcher: FSWatcher;
  inner: Map<string, Watched>;
}

const asBytes = (path: string) => Buffer.from(path, 'latin1');
const asWatched = (path: string) => Buffer.from(path).toString('latin1');

function close({ watcher, inner }: Watched): void {
  watcher.close();
  inner.forEach(close);
}

/**
 * Watches a tree on Linux, where each folder needs a watch of its own. `@parcel/watcher` also keeps a record of
 * every file there, which takes 35 MB for 100,000. Gives the function that stops it.
 */
export async function watchEachFolder({ folder, ignored, onChange, onLost }: TreeWatch) {
  const rootPath = asWatched(folder);
  let skipped = new Set<string>();
  let changed: string[] = [];
  /** By folder, the names in it that have come or gone. */
  const renamed = new Map<Watched, Set<string>>();
  let isStopped = false;

  async function readSkipped(): Promise<void> {
    skipped = new Set((await ignored()).map(asWatched));
  }

  function report(): void {
    const paths = changed;
    changed = [];
    if (isStopped) return;
    onChange(paths.map((path) => asBytes(path).toString()));
    if (paths.length > mostEventsAtOnce) onLost();
    else work = work.then(followRenames).catch(onLost);
  }

  function note(path: string): void {
    if (!skipped.has(path) && changed.push(path) === 1) setImmediate(report);
  }

  function open(path: string): Watched {
    const watcher = watch(asBytes(path), { encoding: 'latin1' }, (kind, name) => {
      note(`${path}/${name}`);
      if (kind !== 'rename' || !name) return;
      // A folder's own move or deletion comes under its own name.
      if (path === rootPath && name === basename(path)) onLost();
      renamed.set(watched, (renamed.get(watched) ?? new Set<string>()).add(name));
    });
    const watched = { path, watcher: watcher.on('error', onLost), inner: new Map() };
    return watched;
  }

  async function foldersIn({ path }: Watched): Promise<string[]> {
    const entries = await readdir(asBytes(path), { encoding: 'latin1', withFileTypes: true }).catch(() => []);
    return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  }

  /** Each folder is watched before it is listed, so that nothing made meanwhile is missed. */
  async function descend(parent: Watched, names: readonly string[]): Promise<void> {
    for (const name of names) {
      const path = `${parent.path}/${name}`;
      if (isStopped || skipped.has(path)) continue;
      try {
        const watched = open(path);
        parent.inner.set(name, watched);
        await descend(watched, await foldersIn(watched));
      } catch (error) {
        if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'ENAMETOOLONG')) throw error;
      }
    }
  }

  async function followRenames(): Promise<void> {
    const arrived: [Watched, string[]][] = [];
    const pending = [...renamed];
    renamed.clear();
    for (const [{ inner }, names] of pending) {
      for (const name of names) {
        const gone = inner.get(name);
        if (gone) close(gone);
        inner.delete(name);
      }
    }
    for (const [parent, names] of pending.filter(([watched]) => isInTree(watched))) {
      const isNew = (name: string) => names.has(name) && !skipped.has(`${parent.path}/${name}`);
      const folders = (await foldersIn(parent)).filter(isNew);
      if (folders.length > 0) arrived.push([parent, folders]);
    }
    // A new folder may be one that is ignored, such as a first `node_modules`.
    if (arrived.length > 0) await readSkipped();
    for (const [parent, names] of arrived) {
      await descend(parent, names);
      for (const name of names) note(`${parent.path}/${name}`);
    }
  }

  function isInTree(watched: Watched): boolean {
    const names = watched.path.slice(rootPath.length).split('/').slice(1);
    return names.reduce<Watched | undefined>((above, name) => above?.inner.get(name), root) === watched;
  }

  async function stop(): Promise<void> {
    isStopped = true;
    await work;
    close(root);
  }

  await readSkipped();
  const root = open(rootPath);
  const walk = foldersIn(root).then((names) => descend(root, names));
  let work = walk.catch(() => {});
  await walk.catch((error) => stop().then(() => Promise.reject(error)));
  return stop;
}
