import type { Repository } from '../git/repository';
import { requireCommit, requireNoConflicts, requireNothingInProgress } from '../journal/preconditions';
import { readRepositoryState } from '../journal/repository-state';
import { scopeOfRestoring } from '../journal/restore';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import { type StashChoice, stashWork, stateAfterStashing } from '../plans/stash-work';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

/** Stashes the chosen work, as a journal entry. */
export function createStash(
  repository: Repository,
  request: StashChoice & { message: string },
): Promise<void> {
  return withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository);
    requireCommit(state);
    requireNoConflicts(state);
    const target = await stateAfterStashing({ repository, state }, request);
    if (target.index.size + target.files.size === 0) {
      throw new Refusal(
        'invalid_state',
        msg`There is nothing to stash.`,
        msg`Change a file, or include untracked ones.`,
      );
    }
    // Stashing a merge's staged changes would let it be committed without them.
    if (state.merge && [...target.index.keys()].some((path) => state.staged.has(path)))
      requireNothingInProgress(state);

    const intent = {
      summary: msg`Stash changes`,
      commands: ['update-ref'],
      state,
      ...scopeOfRestoring(target, state),
    };
    await transact(lock, intent, (transaction) => stashWork(transaction, state, target, request.message));
  });
}
