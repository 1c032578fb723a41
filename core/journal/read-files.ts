import { join } from 'node:path';
import { findLfsContent } from '../git/commands/converted-files';
import { entryId, readTreeEntries } from '../git/commands/diff-tree';
import type { Repository } from '../git/repository';
import { blobIdOf, Disk, withoutBlocking } from './disk';
import { changedPaths, type RepositoryState } from './repository-state';
import { absent, type FileState, type Files } from './stored-state';

/** Hashes one working file and returns its state. Nothing is copied. */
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

/** Returns the state of each working file. An unchanged file that Git LFS can write again is not read. */
export async function readFiles(
  repository: Repository,
  state: RepositoryState,
  paths: Iterable<string>,
  signal?: AbortSignal,
): Promise<Files> {
  const [disk, all, changed] = [new Disk(repository.root), [...paths], new Set(changedPaths(state))];
  const usesLfs = state.depth !== 'index' && state.config.some(({ key }) => key.startsWith('filter.lfs.'));
  const clean = usesLfs
    ? all.filter((path) => !changed.has(path) && !state.flags.has(path) && disk.file(path))
    : [];
  const committed = await readTreeEntries(repository, state.head.commit, clean, signal);
  const inLfs = await findLfsContent(repository, state.config, [...committed.values()].map(entryId));

  const files: Files = new Map();
  for await (const path of withoutBlocking(all, signal)) {
    const entry = committed.get(path);
    const stats = entry && disk.file(path);
    if (stats && stats.size === inLfs.get(entryId(entry)))
      files.set(path, { kind: 'checkout', entry, mode: stats.mode & 0o777 });
    else files.set(path, await readFile(repository, disk, path));
  }
  return files;
}
