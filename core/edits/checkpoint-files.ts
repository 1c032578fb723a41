import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mergeFile } from '../git/merging/merge-file';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import { readFiles } from '../journal/read-files';
import type { RepositoryContext } from '../journal/repository-state';
import { readSnapshotFile } from '../journal/snapshot-files';
import { absent, type Change, type FileState, isSameFile } from '../journal/stored-state';
import { pathsOf } from '../plans/operations/edit';
import type { EditedFile } from '../schemas/edit';

/** Removes the edit from a file while keeping the user's later changes. Returns `null` if they conflict. */
async function withoutEdit(repository: Repository, entry: string, { path, before, content }: EditedFile) {
  if (!before || content === null || !new Disk(repository.root).file(path)?.isFile()) return null;
  return mergeFile(repository, {
    ours: await readFile(join(repository.root, path)),
    base: Buffer.from(content, 'base64'),
    theirs: await readSnapshotFile(repository, entry, before.path),
  });
}

/**
 * Computes the state that each of these files returns to. An entry in `merged` overrides the one in
 * `targets`.
 */
export async function filesAtCheckpoint(
  context: RepositoryContext,
  entry: string,
  { before, after }: Change,
  files: readonly EditedFile[],
) {
  const { repository, state } = context;
  const current = await readFiles(repository, state, files.flatMap(pathsOf));
  const is = (side: Change['before'], path: string) => isSameFile(current.get(path), side.files.get(path));
  const [targets, merged] = [
    new Map<string, FileState>(),
    new Map<string, { bytes: Buffer; mode: number }>(),
  ];
  const overwrites: string[] = [];
  for (const file of files) {
    const paths = pathsOf(file).filter((path) => before.files.has(path) && !is(before, path));
    const newer = paths.filter((path) => !is(after, path) && current.get(path)?.kind !== 'absent');
    const [onDisk, oldPath] = [current.get(file.path), file.before?.path ?? file.path];
    const bytes = newer.includes(file.path) ? await withoutEdit(repository, entry, file) : null;
    if (bytes && oldPath === file.path && bytes.equals(await readFile(join(repository.root, oldPath))))
      continue;
    for (const path of paths) targets.set(path, before.files.get(path) ?? absent);
    if (bytes && onDisk?.kind === 'file') merged.set(oldPath, { bytes, mode: onDisk.mode });
    overwrites.push(...newer.filter((path) => !bytes || path !== file.path));
  }
  return { current, targets, merged, overwrites };
}
