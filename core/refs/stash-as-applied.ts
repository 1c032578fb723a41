import { buildTrees } from '../git/commands/build-trees';
import { diffTrees, type TreeEntry } from '../git/commands/diff-tree';
import { readCommit } from '../git/commands/log';
import { ScratchCommits } from '../git/merging/scratch-commits';
import type { Repository } from '../git/repository';

export interface StashAsApplied {
  /** The stash's own id, or that of a stand-in for it. */
  id: string;
  /** Paths that its tracked part changes. */
  tracked: Set<string>;
  /** Files that Git will write without merging, and only where nothing stands. */
  untracked: string[];
}

/**
 * Git applies a stash's tracked part, and then fails at an untracked file that has been added since. A stand-in
 * holds such files among the tracked ones, so they merge: silently where they are alike, or else as a conflict.
 * It fails likewise at a file that both parts hold, as after `git rm --cached`. A stand-in holds that once.
 */
export async function stashAsApplied(
  repository: Repository,
  id: string,
  indexed: ReadonlySet<string>,
): Promise<StashAsApplied> {
  const [base = '', index = '', others = null] = (await readCommit(repository, id)).parents;
  const [changes, files] = await Promise.all([
    diffTrees(repository, base, id),
    diffTrees(repository, null, others),
  ]);
  const tracked = new Set(changes.map(({ path }) => path));
  const written = new Map(changes.map(({ path, to }) => [path, to]));
  const { added = [], loose = [] } = Object.groupBy(files, ({ path, to }) => {
    if (written.get(path) === to) return 'repeated';
    return indexed.has(path) && !tracked.has(path) ? 'added' : 'loose';
  });
  const paths = { tracked, untracked: loose.map(({ path }) => path) };
  if (loose.length === files.length) return { id, ...paths };

  const entriesOf = (some: typeof files) =>
    new Map<string, TreeEntry | null>(some.map(({ path, to }) => [path, to]));
  const [[working = ''], [rest = '']] = await Promise.all([
    buildTrees(repository, id, [{ entries: entriesOf(added) }]),
    buildTrees(repository, null, [{ entries: entriesOf(loose) }]),
  ]);
  const scratchCommits = new ScratchCommits(repository);
  const untrackedParent = loose.length > 0 ? [scratchCommits.add({ tree: rest, parents: [] })] : [];
  const standIn = scratchCommits.add({ tree: working, parents: [base, index, ...untrackedParent] });
  await scratchCommits.write();
  return { id: standIn, ...paths };
}
