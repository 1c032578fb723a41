import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { convertsContent, readAsCheckedOut, readContentAttributes } from '../git/commands/conversion';
import { storeBlob } from '../git/commands/hash-object';
import { applyHunks } from '../git/formats/patch';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import type { LineSelection } from '../schemas/git';
import { discardLines, revertLines } from './apply-lines';
import { cannotSplit, readSide, type SelectedLines } from './selected-lines';

/** Returns the bytes and mode that a working file has once some of its unstaged lines are reverted. */
export async function fileWithoutLines(
  repository: Repository,
  { file, patch, isWhole }: SelectedLines,
  lines: LineSelection,
  signal?: AbortSignal,
) {
  const { path } = lines;
  const stats = new Disk(repository.root).file(path);
  if (stats?.isSymbolicLink()) throw cannotSplit(path);
  const attributes = await readContentAttributes(repository, path, signal);
  if (attributes?.filter === 'lfs' && !isWhole) throw cannotSplit(path);
  const onDisk = stats ? await readFile(join(repository.root, path)) : Buffer.alloc(0);
  // The patch shows a converted file as Git would store it. As `git restore --patch` does, revert the lines in that
  // form, and check the result out.
  const converted =
    convertsContent(attributes) && !patch.utf16
      ? revertLines(applyHunks(await readSide(repository, file.oldId), patch.hunks), patch, lines)
      : null;
  const bytes = converted
    ? await readAsCheckedOut(repository, await storeBlob(repository, converted, signal), path, signal)
    : discardLines(onDisk, patch, lines);
  const mode = stats ? stats.mode & 0o777 : file.oldMode === '100755' ? 0o755 : 0o644;
  return { bytes, mode };
}
