import { tryWithWriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import {
  type Entry,
  isInThisWorktree,
  isPushing,
  isRunning,
  listActiveEntries,
  listRunningIds,
} from './entries';
import { migrate, needsMigration } from './migrate';
import { reopenTransaction } from './transaction';
import { closeEndedOutside, hasEndedOutside } from './unfinished';
import { closeAbandonedEntries, hasLostWorktree } from './with-journal';

/**
 * Migrates a version 1 journal if there is one. That runs none of the repository's programs, so it needs no trust.
 */
export async function openJournal(repository: Repository): Promise<void> {
  if (repository.withoutGit || !needsMigration(repository)) return;
  await withWriteLock({ ...repository, untrusted: [] }, (lock) => migrate({ ...lock, repository }));
}

/**
 * Prepares the journal for reading, and returns the ids of the entries whose process has died. It writes only to
 * record what ended outside the app: a plan finished in a terminal, a push that died, or a removed working tree.
 */
export async function refreshJournal(repository: Repository): Promise<Set<string>> {
  await openJournal(repository);
  const active = listActiveEntries(repository);
  const isTrusted = repository.untrusted.length === 0;
  const ended = await Promise.all(active.map((entry) => isTrusted && hasEndedOutside(repository, entry)));
  const mayHaveEnded = (entry: Entry) =>
    isRunning(entry) || isPushing(entry) || hasLostWorktree(repository, entry);
  if (!ended.includes(true) && !active.some(mayHaveEnded)) return new Set();

  // A transaction holds the lock from start to end, so an entry that is running while the lock is free has died.
  const interrupted = await tryWithWriteLock(repository, async (lock) => {
    await closeAbandonedEntries(lock, { includeActions: false });
    for (const entry of isTrusted ? listActiveEntries(repository) : []) {
      if (await hasEndedOutside(repository, entry)) await closeEndedOutside(reopenTransaction(lock, entry));
    }
    return listRunningIds(repository);
  });
  return interrupted ?? new Set();
}

/** Returns a note if a plan has taken uncommitted work off this working tree. It never waits for the lock. */
export async function describeSetAside(repository: Repository): Promise<Message | undefined> {
  try {
    if (!repository.withoutGit && needsMigration(repository)) await tryWithWriteLock(repository, migrate);
    return needsMigration(repository) ? undefined : await describeSetAsideWork(repository);
  } catch (error) {
    return msg`It is not known whether a plan holds uncommitted work: ${Refusal.from(error).reason}`;
  }
}

async function describeSetAsideWork(repository: Repository): Promise<Message | undefined> {
  const entry = listActiveEntries(repository).find(
    (each) => each.setAsideCount && isInThisWorktree(repository, each),
  );
  if (!entry) return undefined;
  const { setAsideCount = 0, summary, plan } = entry;
  if ((await refreshJournal(repository)).has(entry.id))
    return msg`Uncommitted work in ${setAsideCount} file(s) is set aside by an operation that was interrupted (${summary}). "gitmanager recover" gets it back.`;
  return msg`Uncommitted work in ${setAsideCount} file(s) is set aside by plan ${plan ?? entry.id} (${summary}). It comes back when that ends or is aborted.`;
}
