import type { LockOptions, WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import type { JournalEntry, UndoRequest } from '../schemas/journal';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { type Entry, findEntry, isRunning, listRunningIds } from './entries';
import { clearDeadLocks, waitForIndex } from './git-locks';
import { restore, scopeOfRestoring } from './restore';
import { rollBack } from './roll-back';
import { newStoreId } from './store';
import { Timeline } from './timeline';
import { transact } from './transact';
import { reopenTransaction, saveTransaction } from './transaction';
import { chooseUndo, type UndoChoice } from './undo-choice';
import { entriesInSubmodules, isUndoableNow, prepareUndo } from './undo-preview';
import { findUnfinished, unfinishedRefusal } from './unfinished';
import { withJournal } from './with-journal';

/** Refuses if a person saw a preview, with version `shown`, that differs from the one computed now. */
export function requireAsShown({ version }: { version: string }, shown: string | undefined): void {
  if (shown === undefined || shown === version) return;
  throw new Refusal(
    'stale',
    msg`The repository has changed since this undo was shown.`,
    msg`Look at it again.`,
  );
}

async function runUndo(lock: WriteLock, choice: UndoChoice, version?: string): Promise<Entry> {
  const { repository } = lock;
  await waitForIndex(repository);
  const { state, target, preview } = await prepareUndo(repository, choice);
  requireAsShown(preview, version);
  const facts = { id: newStoreId(), kind: choice.kind, summary: choice.summary, undoes: preview.entries };
  const isStaging = (choice.kind !== 'go-back' && choice.entries[0]?.isStaging) || undefined;
  await transact(
    lock,
    { ...facts, isStaging, state, ...scopeOfRestoring(target, state) },
    async (transaction) => {
      await restore(transaction, target, state);
      for (const { path, submodule, entry } of await entriesInSubmodules(repository, choice.entries)) {
        if (!(await isUndoableNow(submodule, entry))) continue;
        const { id } = await undo(submodule, { kind: 'undo', entry: entry.id });
        saveTransaction(transaction, {
          submodules: [...(transaction.entry.submodules ?? []), { path, entry: id }],
        });
      }
    },
  );
  return findEntry(repository, facts.id);
}

/** Runs an interrupted undo again, from the start. */
export function undoEntries(lock: WriteLock, { kind, summary, undoes }: Entry): Promise<Entry> {
  return runUndo(lock, {
    kind,
    summary,
    entries: undoes.map((id) => findEntry(lock.repository, id)),
    skipped: [],
  });
}

/**
 * Undoes, redoes or goes back. Each of these is a journal entry itself, so whatever it overwrites can be restored.
 */
export function undo(
  repository: Repository,
  { version, ...request }: UndoRequest & { version?: string | undefined },
  options: LockOptions = {},
): Promise<JournalEntry> {
  const readTimeline = () => Timeline.of(repository, listRunningIds(repository));
  const work = async (lock: WriteLock) => {
    const unfinished = await findUnfinished(lock);
    const choice = await chooseUndo(await readTimeline(), request);
    if (unfinished && choice.entries[0]?.id === unfinished.id) {
      const transaction = reopenTransaction(lock, unfinished);
      if (isRunning(unfinished)) await clearDeadLocks(transaction);
      return rollBack(transaction, 'aborted');
    }
    const isWithinPause =
      unfinished?.state === 'paused' &&
      choice.entries.every(({ sequence }) => sequence > unfinished.sequence);
    if (unfinished && !isWithinPause) throw unfinishedRefusal(unfinished);
    return runUndo(lock, choice, version);
  };
  return withJournal(
    repository,
    async (lock) => {
      const entry = await work(lock);
      return (await readTimeline()).describe(entry);
    },
    options,
  );
}
