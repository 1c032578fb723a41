import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { addEverything } from '../git/commands/add';
import { listChangedFiles } from '../git/commands/diff';
import { resetPaths } from '../git/commands/reset-paths';
import { readStatus } from '../git/commands/status';
import { removeFromIndex, setIndexEntries, stageFromDisk } from '../git/commands/update-index';
import { readFlag } from '../git/config/typed-value';
import type { WriteLock } from '../git/lock';
import { changeIn, type FilePick } from '../schemas/changes';
import type { StatusFile } from '../schemas/git';
import { msg } from '../schemas/message';
import { mayBeGarbled } from '../schemas/paths';
import { Refusal } from '../schemas/refusal';
import { pathsOf, pickFiles } from './list';

/**
 * Lists the picked files, or returns `everything` if one command can take the whole tree without resolving a
 * conflict.
 */
async function resolvePick(
  { repository }: WriteLock,
  group: 'staged' | 'unstaged',
  pick: FilePick,
  signal?: AbortSignal,
): Promise<StatusFile[] | 'everything'> {
  const { files } = await readStatus(repository, signal);
  if (!pick.paths && !pick.filter && !files.some((file) => changeIn('conflicted', file))) return 'everything';
  const picked = pickFiles(files, group, pick);
  const garbled = picked.find(({ path }) => mayBeGarbled(path) && !existsSync(join(repository.root, path)));
  if (!garbled) return picked;
  throw new Refusal(
    'invalid_argument',
    msg`The name of ${garbled.path} is not valid UTF-8, so it cannot be picked by itself.`,
    msg`Rename the file, or stage or unstage all files at once.`,
  );
}

export async function stageFiles(lock: WriteLock, pick: FilePick, signal?: AbortSignal): Promise<void> {
  const files = await resolvePick(lock, 'unstaged', pick, signal);
  if (files === 'everything') return addEverything(lock, signal);
  const { deleted = [], present = [] } = Object.groupBy(files, ({ unstaged }) =>
    unstaged === 'deleted' ? 'deleted' : 'present',
  );
  // Deleted files are removed without reading the disk, where a link may have replaced their folder.
  await removeFromIndex(lock, pathsOf(deleted, 'unstaged'), signal);
  await stageFromDisk(lock, pathsOf(present, 'unstaged'), signal);
}

export async function unstageFiles(lock: WriteLock, pick: FilePick, signal?: AbortSignal): Promise<void> {
  const { repository } = lock;
  const files = await resolvePick(lock, 'staged', pick, signal);
  if (files === 'everything') return resetPaths(lock, ['.'], signal);
  const paths = new Set(pathsOf(files, 'staged'));
  // `git reset` is slow for many paths, but it alone knows which of them a sparse checkout leaves out.
  if (await readFlag(repository, 'core.sparseCheckout')) return resetPaths(lock, [...paths], signal);
  const staged = await listChangedFiles(repository, { kind: 'staged' }, { signal });
  const committed = staged.flatMap(({ oldPath: path, oldMode: mode, oldId: id }) =>
    mode && id && paths.has(path) ? [{ path, mode, id }] : [],
  );
  await setIndexEntries(lock, committed, signal);
  await removeFromIndex(lock, [...paths.difference(new Set(committed.map(({ path }) => path)))], signal);
}
