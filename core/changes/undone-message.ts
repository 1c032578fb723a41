import { findObjectIds } from '../git/commands/cat-file';
import { readCommit } from '../git/commands/log';
import { currentBranchRef } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import { createUndoneTest, isInThisWorktree, readEntries } from '../journal/entries';
import { refreshJournal } from '../journal/refresh';
import type { UndoneMessage } from '../schemas/changes';

const mostEntriesLookedAt = 50;

/** Finds the message of the commit that Undo took off HEAD, unless the branch has moved on since. */
export async function readUndoneMessage(repository: Repository): Promise<UndoneMessage | null> {
  await refreshJournal(repository);
  const isUndone = createUndoneTest(repository);
  const recent = [...readEntries(repository, { skipsStaging: true }).take(mostEntriesLookedAt)].filter(
    (entry) => entry.undoes.length === 0 && isInThisWorktree(repository, entry),
  );
  if (!recent.some((entry) => entry.commit && isUndone(entry))) return null;

  const [branch, [head = null]] = await Promise.all([
    currentBranchRef(repository),
    findObjectIds(repository, ['HEAD']),
  ]);
  for (const entry of recent) {
    const move = entry.refs.find(({ name }) => name === (branch ?? 'HEAD'));
    if (!move) continue;
    if (!isUndone(entry)) return null;
    if (!entry.commit || !move.to || move.from !== head) continue;
    // Git may have pruned the commit since. The journal unpacks it only for a redo.
    if (!(await findObjectIds(repository, [move.to]))[0]) return null;
    const { message, parents } = await readCommit(repository, move.to);
    const isUnchanged =
      entry.commit === 'amend' && head && (await readCommit(repository, head)).message === message;
    return isUnchanged ? null : { entry: entry.id, text: message.trimEnd(), isMerge: parents.length > 1 };
  }
  return null;
}
