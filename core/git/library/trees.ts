import { readBlob, readTree, type TreeEntry } from 'isomorphic-git';
import type { Repository } from '../repository';
import { cached, isNotFound, withAlternates } from './access';

/** One side of a file. A working file that differs from the index has no `id`. */
export interface Version {
  mode: string;
  id: string | null;
}

export type Versions = Map<string, Version>;
type Paths = readonly string[] | undefined;

export const folderMode = '040000';

/** Whether a path is one of these, or below one. With no paths, every path is. */
export function isAmong(paths: Paths, path: string): boolean {
  return !paths?.length || paths.some((named) => path === named || path.startsWith(`${named}/`));
}

/** Whether one of these paths is below a folder. */
export function leadsTo(paths: Paths, folder: string): boolean {
  return paths?.some((named) => named.startsWith(`${folder}/`)) ?? false;
}

/** A tree's entries in Git's order, which sorts a folder as if its name ended in a slash. The library's does not. */
function readEntries(repository: Repository, oid: string): Promise<TreeEntry[]> {
  return cached(`tree ${repository.id} ${oid}`, async () => {
    const { tree } = await withAlternates(repository, (options) => readTree({ ...options, oid }));
    const key = ({ path, type }: TreeEntry) => (type === 'tree' ? `${path}/` : path);
    return tree.sort((one, other) => (key(one) < key(other) ? -1 : 1));
  });
}

/** What a commit or a tree holds at some paths; with `recursive`, every file below them. */
export async function listVersions(
  repository: Repository,
  treeish: string,
  {
    paths,
    signal,
    recursive = true,
  }: { paths?: Paths; signal?: AbortSignal | undefined; recursive?: boolean },
) {
  const versions = new Map<string, Version & { id: string }>();
  async function visit(tree: string, prefix: string): Promise<void> {
    signal?.throwIfAborted();
    for (const { path: name, mode, oid, type } of await readEntries(repository, tree)) {
      const path = prefix + name;
      const isWanted = isAmong(paths, path);
      if (type === 'tree' && (leadsTo(paths, path) || (recursive && isWanted))) await visit(oid, `${path}/`);
      else if (isWanted) versions.set(path, { mode, id: oid });
    }
  }
  await visit(treeish, '');
  return versions;
}

/** The two sides of the files that differ between two trees. It opens no folder that both share. */
export async function diffVersions(
  repository: Repository,
  trees: readonly [string, string],
  { paths, signal }: { paths?: Paths; signal?: AbortSignal | undefined },
): Promise<[Versions, Versions]> {
  const sides: [Versions, Versions] = [new Map(), new Map()];
  async function visit(pair: readonly (string | undefined)[], prefix: string): Promise<void> {
    signal?.throwIfAborted();
    const listed = await Promise.all(pair.map((tree) => (tree ? readEntries(repository, tree) : [])));
    const byName = listed.map((entries) => new Map(entries.map((entry) => [entry.path, entry])));
    for (const name of new Set(listed.flat().map(({ path }) => path))) {
      const path = prefix + name;
      const entries = byName.map((side) => side.get(name));
      const [before, after] = entries;
      if (before?.oid === after?.oid && before?.mode === after?.mode) continue;
      if (!isAmong(paths, path) && !leadsTo(paths, path)) continue;
      for (const [side, entry] of entries.entries()) {
        if (entry && entry.type !== 'tree' && isAmong(paths, path))
          sides[side]?.set(path, { mode: entry.mode, id: entry.oid });
      }
      const folders = entries.map((entry) => (entry?.type === 'tree' ? entry.oid : undefined));
      if (folders.some(Boolean)) await visit(folders, `${path}/`);
    }
  }
  await visit(trees, '');
  return sides;
}

export async function readBlobBytes(repository: Repository, oid: string): Promise<Buffer> {
  const { blob } = await withAlternates(repository, (options) => readBlob({ ...options, oid }));
  return Buffer.from(blob.buffer, blob.byteOffset, blob.byteLength);
}

/** Calls `take` with each blob, and gives the results by id. One that the repository lacks is left out. */
export async function mapBlobs<Value>(
  repository: Repository,
  ids: readonly string[],
  take: (blob: Buffer) => Value,
  signal?: AbortSignal,
): Promise<Map<string, Value>> {
  const values = new Map<string, Value>();
  for (const id of new Set(ids)) {
    signal?.throwIfAborted();
    const blob = await readBlobBytes(repository, id).catch((error) =>
      isNotFound(error) ? null : Promise.reject(error),
    );
    if (blob) values.set(id, take(blob));
  }
  return values;
}
