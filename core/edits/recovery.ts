import { objectSizes } from '../git/cat-file';
import { ifUnlocked } from '../git/lock';
import { describeCommits } from '../git/log';
import type { Repository } from '../git/repository';
import { listCommitIds } from '../git/rev-list';
import { readCheckpoint } from '../journal/checkpoint';
import { findContent } from '../journal/content';
import { type Entry, isHere, isUnderWay, readEntries } from '../journal/entries';
import { reopenRun } from '../journal/run';
import { changeSince } from '../journal/snapshot';
import type { Change } from '../journal/state';
import { titleOf } from '../plans/operations/edit';
import { recoverEntry } from '../plans/recovery';
import { readSettings } from '../settings/settings';
import { readStoredEdit } from './stored-edit';

async function hasOthersCommits(repository: Repository, { plan }: Entry, { before, after }: Change) {
  if (!after.head?.commit) return false;
  const range = { tips: [after.head.commit], without: before.head?.commit ? [before.head.commit] : [] };
  const commits = await describeCommits(repository, await listCommitIds(repository, range));
  const title = plan && titleOf(readStoredEdit(repository, plan).operation).trim();
  return commits.some(({ subject }) => !title || !subject.startsWith(title));
}

/** Whether the user has staged, committed or written something since the crash, which going back would undo. */
async function hasNewerWork(repository: Repository, entry: Entry): Promise<boolean> {
  const { snapshot } = reopenRun(repository, entry);
  const change = await changeSince(repository, snapshot, await readCheckpoint(repository));
  if (change.after.index.keys().some((path) => !snapshot.files.has(path))) return true;
  const written = [...change.after.files.values()].flatMap((file) =>
    'id' in file && file.size > 0 ? file.id : [],
  );
  const inGit = await objectSizes(repository, written);
  for (const id of written) if (!inGit.has(id) && !(await findContent(repository, id))) return true;
  return hasOthersCommits(repository, entry, change);
}

/**
 * Takes back an edit whose process died while applying it. It asks nobody, so it acts only where the user has
 * turned edits on, and has done nothing since. Any other stays interrupted, as a Git plan does.
 */
export async function recoverEdits(repository: Repository): Promise<void> {
  if (!readSettings(repository)['edits.enabled']) return;
  const unfinished = () =>
    readEntries(repository).filter(
      (entry) => entry.allOrNothing && isUnderWay(entry) && isHere(repository, entry),
    );
  if (unfinished().length === 0 || repository.untrusted.some(({ runsOn }) => runsOn === 'read')) return;
  await ifUnlocked(repository, async (lock) => {
    for (const entry of unfinished()) {
      if (!(await hasNewerWork(repository, entry))) await recoverEntry(lock, entry, 'go-back', {});
    }
  });
}
