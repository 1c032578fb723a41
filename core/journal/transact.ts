import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { GitKilled } from '../git/run';
import { msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';
import { begin, observe } from './begin';
import { readCheckpoint } from './checkpoint';
import { close, lookAgain } from './close';
import { separateFromWorktree } from './content';
import { clearDeadLocks } from './git-locks';
import { findUncommittedFiles } from './newer-work';
import { rollBack } from './roll-back';
import { giveWorkBack, setWorkAside } from './set-aside';
import { saveFiles } from './snapshot';
import { rawFiles } from './state';
import { isStillStopped } from './stop';
import { type Intent, save, type Transaction } from './transaction';
import { withJournal } from './with-journal';

type Work<T> = (transaction: Transaction) => Promise<T>;

/** The entry is still open then, so it shows as interrupted, and its snapshot has everything. */
function leftUnfinished(cause: Refusal, second: unknown): Refusal {
  const { code, message, output } = Refusal.from(second);
  return new Refusal(
    cause.code === 'cancelled' ? code : cause.code,
    msg`${cause.reason} It could not be put back yet, and your uncommitted work is safe in the journal.`,
    msg`Mend the cause, such as a full disk, and then go back: in the window, or with "gitmanager recover go-back".`,
    [cause.output, message, output].filter(Boolean).join('\n'),
  );
}

/** Pauses a transaction if Git has stopped, and otherwise gives the work back and ends it. */
export async function finish(transaction: Transaction): Promise<void> {
  const { repository, snapshot, entry } = transaction;
  try {
    if (entry.pause && (await isStillStopped(repository, entry, await findStoppedOperation(repository)))) {
      await lookAgain(transaction);
      // From here on, a change to any other file is a person's.
      snapshot.bystanders.clear();
      await separateFromWorktree(
        repository,
        rawFiles(snapshot.files).map(([, file]) => file),
      );
      return save(transaction, { state: 'paused' });
    }
    await giveWorkBack(transaction);
    await close(transaction, 'done', entry.pushes === 'afterwards' ? { push: 'under-way' } : {});
  } catch (error) {
    const { code, reason, output } = Refusal.from(error);
    throw new Refusal(
      code,
      msg`Git has done its part, but the rest could not be finished: ${reason}`,
      msg`Your uncommitted work is safe in the journal. Mend the cause, and then finish: in the window, or with "gitmanager recover finish".`,
      output,
    );
  }
}

/**
 * The one way to change a repository. It saves what Git could not give back, runs `work`, and records what that
 * changed as a journal entry. If `work` fails, its changes are put back. Given a repository, it takes the lock.
 */
export async function transact<T>(where: Repository | WriteLock, intent: Intent, work: Work<T>): Promise<T> {
  if (!('repository' in where)) return withJournal(where, (lock) => transact(lock, intent, work), intent);
  const now = await observe(where, intent);
  const transaction = await begin(where, { ...intent, now });
  let result: T;
  try {
    await setWorkAside(transaction, now);
    result = await work(transaction);
  } catch (error) {
    if (transaction.watch)
      transaction.watch.wasCutShort =
        error instanceof GitKilled || hasCode(Refusal.from(error), 'storage_failed', 'cancelled');
    try {
      if (error instanceof GitKilled) await clearDeadLocks(transaction);
      await rollBack(transaction, 'failed');
    } catch (second) {
      throw leftUnfinished(Refusal.from(error), second);
    }
    throw error;
  }
  await finish(transaction);
  return result;
}

/** Goes on with a paused transaction. If `work` fails, it stays paused. */
export async function resume(transaction: Transaction, work: () => Promise<unknown>): Promise<void> {
  const { repository, snapshot, entry } = transaction;
  const now = await readCheckpoint(repository, undefined, 'all');
  const intent = { summary: entry.summary, commands: [...snapshot.claims.commands, 'commit'] };
  const { bystanders, watch } = await saveFiles(repository, entry.id, now, intent, snapshot.files);
  // What is staged now is part of the operation, and was not there before it.
  snapshot.bystanders = new Map(
    [...bystanders].filter(([path]) => !now.staged.has(path) || now.unstaged.includes(path)),
  );
  snapshot.edited.push(...(await findUncommittedFiles(repository, now, snapshot.setAside?.spared ?? [])));
  if (now.head.commit && now.head.ref === snapshot.head.ref)
    snapshot.claims.adopted.set(now.head.ref ?? 'HEAD', now.head.commit);
  transaction.watch = watch;
  save(transaction);
  const outcome = work();
  await Promise.allSettled([outcome]);
  await finish(transaction);
  await outcome;
}
