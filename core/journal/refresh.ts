import { tryWithWriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { isInThisWorktree, isPushing, isRunning, listActiveEntries } from './entries';
import { migrate, needsMigration } from './migrate';
import { reopenTransaction } from './transaction';
import { closeEndedOutside, hasEndedOutside } from './unfinished';
import { closeAbandonedEntries, hasLostWorktree } from './with-journal';

/** Brings a journal of version 1 up to date. That runs none of the repository's programs, so it needs no trust. */
export async function openJournal(repository: Repository): Promise<void> {
  if (repository.withoutGit || !needsMigration(repository)) return;
  await withWriteLock({ ...repository, untrusted: [] }, (lock) => migrate({ ...lock, repository }));
}

/**
 * Gets the journal ready to be read, and gives the entries whose process has died. It writes only to record what
 * has ended without us: a plan finished in a terminal, a push that died, or a working tree that is gone.
 */
export async function refreshJournal(repository: Repository): Promise<Set<string>> {
  await openJournal(repository);
  const active = listActiveEntries(repository);
  const isTrusted = repository.untrusted.length === 0;
  const ended = await Promise.all(active.map((entry) => isTrusted && hasEndedOutside(repository, entry)));
  if (
    !active.some(
      (entry, index) =>
        ended[index] || isRunning(entry) || isPushing(entry) || hasLostWorktree(repository, entry),
    )
  )
    return new Set();

  // A transaction holds the lock from start to end, so one that is under way while the lock is free has died.
  const interrupted = await tryWithWriteLock(repository, async (lock) => {
    await closeAbandonedEntries(lock, { includeActions: false });
    for (const entry of isTrusted ? listActiveEntries(repository) : []) {
      if (await hasEndedOutside(repository, entry)) await closeEndedOutside(reopenTransaction(lock, entry));
    }
    return new Set(
      listActiveEntries(repository)
        .filter(isRunning)
        .map(({ id }) => id),
    );
  });
  return interrupted ?? new Set();
}

/** Says that uncommitted work is off this working tree, and how to get it back, if that is so. It never waits. */
export async function describeSetAside(repository: Repository): Promise<Message | undefined> {
  try {
    if (!repository.withoutGit && needsMigration(repository)) await tryWithWriteLock(repository, migrate);
    return needsMigration(repository) ? undefined : await noteOnSetAside(repository);
  } catch (error) {
    return msg`It is not known whether a plan holds uncommitted work: ${Refusal.from(error).reason}`;
  }
}

async function noteOnSetAside(repository: Repository): Promise<Message | undefined> {
  const entry = listActiveEntries(repository).find(
    (each) => each.setAside && isInThisWorktree(repository, each),
  );
  if (!entry) return undefined;
  const { setAside = 0, summary, plan } = entry;
  if ((await refreshJournal(repository)).has(entry.id))
    return msg`Uncommitted work in ${setAside} file(s) is set aside by an operation that was interrupted (${summary}). "gitmanager recover" gets it back.`;
  return msg`Uncommitted work in ${setAside} file(s) is set aside by plan ${plan ?? entry.id} (${summary}). It comes back when that ends or is aborted.`;
}
