import type { Repository } from '../git/repository';
import { readRepositoryState } from '../journal/repository-state';
import { scopeOfRestoring } from '../journal/restore';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import { requireWorkToStash, type StashChoice, stashWork } from '../plans/stash-work';
import { msg } from '../schemas/message';

/** Stashes the chosen work, as a journal entry. */
export function createStash(
  repository: Repository,
  request: StashChoice & { message: string },
): Promise<void> {
  return withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository);
    const target = await requireWorkToStash({ repository, state }, request);
    const intent = {
      summary: msg`Stash changes`,
      commands: ['update-ref'],
      state,
      ...scopeOfRestoring(target, state),
    };
    await transact(lock, intent, (transaction) => stashWork(transaction, state, target, request.message));
  });
}
