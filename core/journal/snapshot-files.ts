import { readFile } from 'node:fs/promises';
import { objectSizes, readObjects } from '../git/cat-file';
import { entryId } from '../git/diff-tree';
import { withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import type { SnapshotFile } from '../schemas/journal';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readCheckpoint } from './checkpoint';
import { findContent } from './content';
import { changeFiles, damagedSnapshot, findEntry, readEntries, snapshotFiles } from './entries';
import { restore, scopeOfRestoring, withObstaclesRemoved } from './restore';
import { closeLeftovers, journalled } from './run';
import { emptyState, type Files } from './state';
import { lostContent } from './write-files';

function keptFiles(repository: Repository, id: string): Files {
  const entry = findEntry(readEntries(repository), id);
  const files =
    changeFiles.read(repository, entry.id)?.kept ?? snapshotFiles.read(repository, entry.id)?.files;
  if (files) return files;
  throw damagedSnapshot(entry);
}

function keptFile(repository: Repository, id: string, path: string) {
  const file = keptFiles(repository, id).get(path);
  if (file?.kind === 'too-large') {
    throw new Refusal(
      'too_large',
      msg`${path} was too large to keep.`,
      msg`Raise journal.maxFileMb to keep such files from now on.`,
    );
  }
  if (file && file.kind !== 'absent') return file;
  throw new Refusal(
    'not_found',
    msg`That snapshot has no file ${path}.`,
    msg`List its files for their paths.`,
  );
}

/** The working files that an entry's snapshot holds, as they were before it ran. */
export async function listSnapshotFiles(repository: Repository, id: string): Promise<SnapshotFile[]> {
  const files = [...keptFiles(repository, id)];
  const sizes = await objectSizes(
    repository,
    files.flatMap(([, file]) => ('entry' in file ? entryId(file.entry) : [])),
  );
  return files
    .flatMap(([path, file]) => {
      if (file.kind === 'absent') return [];
      const bytes = 'entry' in file ? (sizes.get(entryId(file.entry)) ?? 0) : file.size;
      return { path, bytes, kept: file.kind !== 'too-large' };
    })
    .sort((one, other) => (one.path < other.path ? -1 : 1));
}

export async function readSnapshotFile(repository: Repository, id: string, path: string): Promise<Buffer> {
  const file = keptFile(repository, id, path);
  const blob = 'entry' in file ? entryId(file.entry) : file.id;
  const stored = await findContent(repository, blob);
  const bytes = stored ? await readFile(stored.path) : (await readObjects(repository, [blob])).get(blob);
  if (bytes) return bytes;
  throw lostContent(path);
}

/** Puts one file of a snapshot back in the working tree. What it replaces is journalled. */
export function restoreSnapshotFile(repository: Repository, id: string, path: string): Promise<void> {
  return withWriteLock(repository, async (lock) => {
    await closeLeftovers(lock);
    const files: Files = new Map([[path, keptFile(repository, id, path)]]);
    const target = await withObstaclesRemoved(repository, { ...emptyState(), files });
    const now = await readCheckpoint(repository);
    const facts = { kind: 'restore', summary: msg`Take ${path} out of a snapshot` } as const;
    await journalled(lock, facts, now, scopeOfRestoring(target, now), () => restore(lock, target, now));
  });
}
