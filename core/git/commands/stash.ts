import type { WriteLock } from '../lock';
import type { Repository } from '../repository';
import { writeGit } from '../run';
import { readIdentity } from './identity';
import { readReflog } from './reflog';

/** The trees of a stash's three commits. */
export interface StashTrees {
  staged: string;
  working: string;
  untracked: string | undefined;
}

/** The stashes, newest first, as `stash@{n}` counts them. A date is in Git's raw form: seconds, then the offset. */
export async function listStashes(repository: Repository, signal?: AbortSignal) {
  const reflog = await readReflog(repository, 'refs/stash', { dateFormat: 'raw', signal });
  return reflog.map(({ id, action, date }) => ({ id, message: action, date }));
}

/** Like Git's own, a stash can be made before the user has set a name. */
const anonymous = { 'user.name': 'git stash', 'user.email': 'git@stash' };

/**
 * Adds a stash on `head` to the list, as the commits that `git stash` would make. It touches no file.
 * `beforeAdd` is called with its id first.
 */
export async function storeStash(
  lock: WriteLock,
  head: string,
  trees: StashTrees,
  title: string,
  beforeAdd: (id: string) => void,
) {
  const config = (await readIdentity(lock.repository)) ? {} : anonymous;
  const commit = async (tree: string, parents: string[], message: string) => {
    const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((id) => ['-p', id]), tree];
    return (await writeGit(lock, args, { config, input: `${message}\n` })).stdout.toString().trim();
  };
  const parents = [head, await commit(trees.staged, [head], `index: ${title}`)];
  if (trees.untracked) parents.push(await commit(trees.untracked, [], `untracked files: ${title}`));
  const stash = await commit(trees.working, parents, title);
  beforeAdd(stash);
  await writeGit(lock, ['stash', 'store', `--message=${title}`, stash], { config });
}
