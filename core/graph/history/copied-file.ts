import { findObjectIds } from '../../git/commands/cat-file';
import type { ChangedFile } from '../../schemas/git';
import type { GraphSymbol } from '../graph';
import { followCopies } from './earlier-lines';
import type { PastFiles } from './past-files';
import type { CommitStep } from './trace';

/**
 * Finds the untouched file from which most of a symbol in a new file was copied, as when one commit splits a file and
 * the next deletes it. It returns the new file as if it were that one, renamed.
 */
export async function findCopiedFile(
  files: PastFiles,
  step: CommitStep,
  own: ChangedFile,
  { startLine, endLine }: GraphSymbol,
): Promise<ChangedFile | undefined> {
  if (own.status !== 'added') return undefined;
  const copied = [...(await followCopies(files, step, own.path))].filter(
    ([line]) => startLine <= line && line <= endLine,
  );
  const [oldPath] =
    [...Map.groupBy(copied, ([, { path }]) => path)].find(
      ([, { length }]) => 2 * length > endLine - startLine + 1,
    ) ?? [];
  if (!oldPath || step.changed.some((file) => file.oldPath === oldPath)) return undefined;
  const [oldId] = await findObjectIds(files.repository, [`${step.parent}:${oldPath}`]);
  return oldId ? { ...own, status: 'renamed', oldPath, oldId } : undefined;
}
