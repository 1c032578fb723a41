import type { Repository } from '../git/repository';
import { readCheckpoint } from '../journal/checkpoint';
import { requireCommit, requireNoConflicts, requireSettled } from '../journal/preconditions';
import { scopeOfRestoring } from '../journal/restore';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import { stashWork, type WorkChoice, withoutWork } from '../plans/stash-work';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

export function createStash(
  repository: Repository,
  request: WorkChoice & { message: string },
): Promise<void> {
  return withJournal(repository, async (lock) => {
    const now = await readCheckpoint(repository);
    requireCommit(now);
    requireNoConflicts(now);
    const target = await withoutWork({ repository, now }, request);
    if (target.index.size + target.files.size === 0) {
      throw new Refusal(
        'invalid_state',
        msg`There is nothing to stash.`,
        msg`Change a file, or include untracked ones.`,
      );
    }
    // The merge would then be committed without its changes.
    if (now.merge && [...target.index.keys()].some((path) => now.staged.has(path))) requireSettled(now);

    const intent = {
      summary: msg`Stash changes`,
      commands: ['update-ref'],
      now,
      ...scopeOfRestoring(target, now),
    };
    await transact(lock, intent, (transaction) => stashWork(transaction, now, target, request.message));
  });
}
