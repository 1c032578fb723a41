import { listConfig } from '../git/config/list';
import type { WriteLock } from '../git/lock';
import { type Entry, isPushing, readChange, readEntry, writeEntry } from '../journal/entries';
import { readRepositoryState } from '../journal/repository-state';
import { Refusal } from '../schemas/refusal';
import { rehearsePush } from './operations/push';
import type { RunOptions } from './rehearsal';
import { planFiles, updateStoredPlan } from './stored-plan';
import { followSubmodules, submodulesFollow } from './submodules';

/** Moves submodules to the commits that the new HEAD records, if Git would, and notes each move in the entry. */
async function updateSubmodules(
  { repository }: WriteLock,
  closed: Entry,
  options: RunOptions,
): Promise<Entry> {
  const operation = planFiles.read(repository, closed.plan ?? '')?.operation;
  if (!operation || !submodulesFollow({ config: await listConfig(repository) }, operation)) return closed;
  const { before, after } = readChange(repository, closed.id) ?? {};
  if (!before?.head || !after?.head) return closed;
  let entry = closed;
  const recordMove = (moved: NonNullable<Entry['submodules']>[number]) => {
    entry = { ...entry, submodules: [...(entry.submodules ?? []), moved] };
    writeEntry(repository, entry);
  };
  const [failure] = await followSubmodules(
    repository,
    [before.head.commit, after.head.commit],
    recordMove,
    options,
  );
  if (failure) await updateStoredPlan(repository, entry.plan, { leftBehind: failure.toJSON() });
  return entry;
}

/**
 * Runs what follows a plan's transaction once that is done: submodules are updated, and a sync pushes. The entry is
 * closed by then, so the local part stays, and can be undone, even if these fail.
 */
export async function finishPlan(lock: WriteLock, entryId: string, options: RunOptions): Promise<void> {
  const { repository } = lock;
  const closed = readEntry(repository, entryId);
  if (closed?.state !== 'done') return;
  const entry = await updateSubmodules(lock, closed, options);
  if (!isPushing(entry)) return;
  try {
    await (await rehearsePush({ repository, state: await readRepositoryState(repository) }, {})).run(
      lock,
      options,
    );
  } catch (error) {
    await updateStoredPlan(repository, entry.plan, { failure: Refusal.from(error).toJSON() });
    writeEntry(repository, { ...entry, pushState: 'unconfirmed' });
    throw error;
  }
  writeEntry(repository, { ...entry, pushState: undefined });
}
