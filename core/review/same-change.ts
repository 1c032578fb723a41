import { buildTrees } from '../git/commands/build-trees';
import { readObjectSizes } from '../git/commands/cat-file';
import { diffTrees } from '../git/commands/diff-tree';
import type { Repository } from '../git/repository';
import type { ChangedFile } from '../schemas/git';
import { mergeInMemory } from './replay';

export type FileChange = Pick<ChangedFile, 'oldMode' | 'oldId' | 'newMode' | 'newId'>;

function modeChange({ oldMode, newMode }: FileChange): string {
  return oldMode === newMode ? '' : `${oldMode} ${newMode}`;
}

/**
 * Tells for each pair whether the later change of a file is the earlier one on another base: merging the earlier one
 * into that base is clean, and gives the same bytes. All the pairs are merged at once, as files of made-up trees.
 */
export async function areSameChanges(
  repository: Repository,
  pairs: readonly { earlier: FileChange; later: FileChange }[],
  signal?: AbortSignal,
): Promise<boolean[]> {
  const blobsOf = pairs.map(({ earlier, later }) => {
    const mayBeSame = earlier.oldId !== later.oldId && modeChange(earlier) === modeChange(later);
    return mayBeSame ? [earlier.oldId, later.oldId, earlier.newId, later.newId] : [null];
  });
  const ids = blobsOf.flatMap((blobs) => (blobs.includes(null) ? [] : blobs.map(String)));
  const present = await readObjectSizes(repository, [...new Set(ids)], signal);
  const merged = [...blobsOf.entries()].filter(([, blobs]) => blobs.every((id) => id && present.has(id)));
  const isIdentical = pairs.map(
    ({ earlier, later }) =>
      earlier.oldId === later.oldId &&
      earlier.newId === later.newId &&
      modeChange(earlier) === modeChange(later),
  );
  if (merged.length === 0) return isIdentical;
  const edits = [0, 1, 2, 3].map((side) => ({
    entries: new Map(merged.map(([index, blobs]) => [String(index), `100644 ${blobs[side]}`])),
  }));
  const [base = '', ours = '', theirs = '', actual = ''] = await buildTrees(repository, null, edits, signal);
  const { tree, conflicts } = await mergeInMemory(repository, { base, ours, theirs }, signal);
  const differing = new Set((await diffTrees(repository, tree, actual, { signal })).map(({ path }) => path));
  const same = new Set(
    merged.map(([index]) => String(index)).filter((name) => !differing.has(name) && !conflicts.has(name)),
  );
  return isIdentical.map((identical, index) => identical || same.has(String(index)));
}
