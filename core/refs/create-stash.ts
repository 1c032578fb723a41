import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { readRepositoryState } from '../journal/repository-state';
import { scopeOfRestoring } from '../journal/restore';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import { requireWorkToStash, type StashChoice, stashWork } from '../plans/stash-work';
import { msg } from '../schemas/message';

type StashRequest = StashChoice & { message: string };

/** As `createStash`, for a caller that holds the lock. */
export async function stashUnderLock(lock: WriteLock, request: StashRequest): Promise<void> {
  const { repository } = lock;
  const state = await readRepositoryState(repository);
  const target = await requireWorkToStash({ repository, state }, request);
  const intent = {
    summary: msg`Stash changes`,
    commands: ['update-ref'],
    state,
    ...scopeOfRestoring(target, state),
  };
  await transact(lock, intent, (transaction) => stashWork(transaction, state, target, request.message));
}

/** Stashes the chosen work, as a journal entry. */
export function createStash(repository: Repository, request: StashRequest): Promise<void> {
  return withJournal(repository, (lock) => stashUnderLock(lock, request));
}
