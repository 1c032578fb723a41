import { buildTrees } from '../git/commands/build-trees';
import { diffTrees, type TreeEntry } from '../git/commands/diff-tree';
import { readCommit } from '../git/commands/log';
import { ScratchCommits } from '../git/merging/scratch-commits';
import type { Repository } from '../git/repository';

export interface PreparedStash {
  /** The commit to apply: the stash itself, or a scratch commit that replaces it. */
  id: string;
  /** Paths that its tracked part changes. */
  tracked: Set<string>;
  /** Files that Git will write without merging, and only if nothing is at their path. */
  untracked: string[];
}

/**
 * Rebuilds a stash that Git would apply only in part. Git fails at an untracked file that has been added since, so
 * such files move to the tracked part, where they merge or conflict. It also fails at a file that both parts hold,
 * as after `git rm --cached`, so that is kept once.
 */
export async function prepareStash(
  repository: Repository,
  id: string,
  indexed: ReadonlySet<string>,
): Promise<PreparedStash> {
  const [base = '', index = '', others = null] = (await readCommit(repository, id)).parents;
  const [changes, files] = await Promise.all([
    diffTrees(repository, base, id),
    diffTrees(repository, null, others),
  ]);
  const tracked = new Set(changes.map(({ path }) => path));
  const written = new Map(changes.map(({ path, to }) => [path, to]));
  const { added = [], stillUntracked = [] } = Object.groupBy(files, ({ path, to }) => {
    if (written.get(path) === to) return 'repeated';
    return indexed.has(path) && !tracked.has(path) ? 'added' : 'stillUntracked';
  });
  const paths = { tracked, untracked: stillUntracked.map(({ path }) => path) };
  if (stillUntracked.length === files.length) return { id, ...paths };

  const entriesOf = (some: typeof files) =>
    new Map<string, TreeEntry | null>(some.map(({ path, to }) => [path, to]));
  const [[working = ''], [rest = '']] = await Promise.all([
    buildTrees(repository, id, [{ entries: entriesOf(added) }]),
    buildTrees(repository, null, [{ entries: entriesOf(stillUntracked) }]),
  ]);
  const scratchCommits = new ScratchCommits(repository);
  const untrackedParent = stillUntracked.length > 0 ? [scratchCommits.add({ tree: rest, parents: [] })] : [];
  const rebuilt = scratchCommits.add({ tree: working, parents: [base, index, ...untrackedParent] });
  await scratchCommits.write();
  return { id: rebuilt, ...paths };
}
