import { t } from 'i18next';
import { shortName } from '../../core/schemas/git';
import type { Journal, JournalEntry, RefMove } from '../../core/schemas/journal';

/** The entry of the operation that an undo or a redo refers to. For any other entry, that entry itself. */
export function originalEntryOf(
  { entries }: Pick<Journal, 'entries'>,
  id: string | null,
): JournalEntry | undefined {
  const at = entries.findIndex((entry) => entry.id === id);
  const older = entries.slice(at + 1);
  const undone = older.findLast((entry) => entries[at]?.undoes.includes(entry.id));
  return undone ? originalEntryOf({ entries: older }, undone.id) : entries[at];
}

export function describeMove({ name, from, to }: RefMove): string {
  const [before, after] = [from, to].map((value) => (value ? shortName(value) : t('plans:journal.none')));
  return `${shortName(name)}: ${before} → ${after}`;
}
