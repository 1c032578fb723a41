import type { Repository } from '../git/repository';
import type { JournalSpace } from '../schemas/journal';
import { msg, verbatim } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { findEntry, isOpen, readSnapshot, writeEntry, writeRecord } from './entries';
import { openJournal } from './refresh';
import { retainOnly } from './retained-files';
import { dropCaches, measureJournal, removeEntry } from './retention';
import { withJournal } from './with-journal';

export async function journalSpace(repository: Repository): Promise<JournalSpace> {
  await openJournal(repository);
  return measureJournal(repository);
}

/** Deletes an entry's snapshot for good. */
export function forgetEntry(repository: Repository, id: string): Promise<void> {
  return withJournal(repository, async () => {
    const entry = findEntry(repository, id);
    if (isOpen(entry) && readSnapshot(repository, entry.id)) {
      throw new Refusal(
        'invalid_state',
        msg`That operation has not ended, and its snapshot may hold your uncommitted work.`,
        msg`Finish it or go back first.`,
      );
    }
    dropCaches(repository);
    if (entry.undoes.length === 0) return removeEntry(repository, entry);
    // An undo leaves an empty entry behind, so that what it undid still counts as undone.
    retainOnly(repository, entry.id, [], () => {
      writeEntry(repository, { ...entry, state: 'forgotten', summary: verbatim(''), refs: [] });
      writeRecord(repository, entry.id, {});
    });
  });
}
