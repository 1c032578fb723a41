import { join } from 'node:path';
import { findLfsContent } from '../git/commands/converted-files';
import { entryId, readTreeEntries } from '../git/commands/diff-tree';
import type { Repository } from '../git/repository';
import { type Checkpoint, changedPaths } from './checkpoint';
import { blobIdOf, Disk, inTurns } from './disk';
import { absent, type FileState, type Files } from './state';

/** The state of one working file, by its bytes. Nothing is copied. */
export async function readFile(repository: Repository, disk: Disk, path: string): Promise<FileState> {
  const spelling = disk.spelling(path);
  const stats = spelling && disk.file(spelling);
  if (!stats) {
    const emptyFolders = disk.emptyFoldersAt(path);
    return emptyFolders.length > 0 ? { kind: 'absent', emptyFolders } : absent;
  }
  const id = await blobIdOf(repository, join(repository.root, spelling), stats);
  const facts = { id, size: stats.size, ...(spelling !== path && { spelling }) };
  return stats.isSymbolicLink()
    ? { kind: 'link', mode: 0, ...facts }
    : { kind: 'file', mode: stats.mode & 0o777, ...facts };
}

/** The state of each working file. One that is unchanged, and that Git LFS can write again, is not even read. */
export async function readFiles(
  repository: Repository,
  now: Checkpoint,
  paths: Iterable<string>,
  signal?: AbortSignal,
): Promise<Files> {
  const [disk, all, changed] = [new Disk(repository.root), [...paths], new Set(changedPaths(now))];
  const usesLfs = now.reach !== 'index' && now.config.some(({ key }) => key.startsWith('filter.lfs.'));
  const clean = usesLfs
    ? all.filter((path) => !changed.has(path) && !now.flags.has(path) && disk.file(path))
    : [];
  const committed = await readTreeEntries(repository, now.head.commit, clean, signal);
  const inLfs = await findLfsContent(repository, now.config, [...committed.values()].map(entryId));

  const files: Files = new Map();
  for await (const path of inTurns(all, signal)) {
    const entry = committed.get(path);
    const stats = entry && disk.file(path);
    if (stats && stats.size === inLfs.get(entryId(entry)))
      files.set(path, { kind: 'checkout', entry, mode: stats.mode & 0o777 });
    else files.set(path, await readFile(repository, disk, path));
  }
  return files;
}
