import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { removeFromIndex, stageBytes, stageFromDisk } from '../git/commands/update-index';
import { readFlag } from '../git/config/typed-value';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import type { LineSelection } from '../schemas/git';
import { applyLines, revertLines } from './apply-lines';
import { readSelectedLines, readSide } from './selected-lines';

async function modeOfNewFile(repository: Repository, path: string): Promise<string> {
  const stats = await lstat(join(repository.root, path));
  if (stats.isSymbolicLink()) return '120000';
  return stats.mode & 0o100 && ((await readFlag(repository, 'core.fileMode')) ?? true) ? '100755' : '100644';
}

/**
 * Stages some lines by building the new blob. `git apply` would convert line ends, and move a hunk that does not
 * fit.
 */
export async function stageLines(lock: WriteLock, selection: LineSelection): Promise<void> {
  const { repository } = lock;
  const { file, patch, isWhole } = await readSelectedLines(repository, 'unstaged', selection);
  if (isWhole && file.status === 'deleted') return removeFromIndex(lock, [file.path]);
  if (isWhole && file.oldId === null) return stageFromDisk(lock, [file.path]);
  const bytes = applyLines(await readSide(repository, file.oldId), patch, selection);
  await stageBytes(lock, file.path, file.oldMode ?? (await modeOfNewFile(repository, file.path)), bytes);
  if (file.status === 'renamed') await removeFromIndex(lock, [file.oldPath]);
}

/** Unstages some lines. A staged rename or change of mode stays staged. */
export async function unstageLines(lock: WriteLock, selection: LineSelection): Promise<void> {
  const { repository } = lock;
  const { file, patch, isWhole } = await readSelectedLines(repository, 'staged', selection);
  if (isWhole && file.status === 'added') return removeFromIndex(lock, [file.path]);
  const bytes = revertLines(await readSide(repository, file.newId), patch, selection);
  await stageBytes(lock, file.path, file.newMode ?? file.oldMode ?? '100644', bytes);
}
