import type { WriteLock } from '../git/lock';
import { readReflog } from '../git/reflog';
import { updateRefs } from '../git/update-ref';
import { titleOf } from '../plans/operations/edit';
import { planFiles } from '../plans/stored-plan';
import { shortId } from '../schemas/git';
import type { Checkpoint } from './checkpoint';
import type { Entry } from './entries';
import type { State } from './state';

const commitByHand = /^commit(?: \((?:amend|initial)\))?: (.*)/;

function keepOnBranch(lock: WriteLock, tip: string): Promise<void> {
  const name = `refs/heads/before-going-back-${shortId(tip)}`;
  return updateRefs(lock, [{ name, to: tip }], 'gitmanager: keep later commits', { withoutHooks: true });
}

/** Commits made by hand while a rebase has stopped are on no branch, so aborting it would leave them behind. */
export async function rescueCommitsOfStop(lock: WriteLock, { operation, head }: Checkpoint): Promise<void> {
  if (operation !== 'rebase' || !head.commit) return;
  const actions = (await readReflog(lock.repository, 'HEAD')).map(({ action }) => action);
  const start = actions.findIndex((action) => action.includes('(start): checkout '));
  if (actions.slice(0, Math.max(start, 0)).some((action) => commitByHand.test(action)))
    await keepOnBranch(lock, head.commit);
}

/**
 * The user may have gone on committing in a terminal while a run lay paused or interrupted.
 * Going back takes those commits off their branch, so they get one of their own.
 */
export async function rescueLaterCommits(lock: WriteLock, { plan }: Entry, before: State, now: Checkpoint) {
  const { repository } = lock;
  const operation = plan ? planFiles.read(repository, plan)?.operation : undefined;
  const own = operation?.kind === 'commit' ? operation.commits.map(({ message }) => message.trim()) : [];
  const isByHand = ({ action }: { action: string }) => {
    const subject = commitByHand.exec(action)?.[1];
    if (subject === undefined) return false;
    if (operation?.kind === 'edit') return !subject.startsWith(titleOf(operation).trim());
    return !own.some((message) => message.startsWith(subject));
  };

  for (const [ref, then] of before.refs) {
    const tip = now.refs.get(ref);
    if (!tip || !ref.startsWith('refs/heads/')) continue;
    const moves = await readReflog(repository, ref, {});
    const start = moves.findIndex(({ id }) => id === then);
    if ((start === -1 ? moves : moves.slice(0, start)).some(isByHand)) await keepOnBranch(lock, tip);
  }
  await rescueCommitsOfStop(lock, now);
}
