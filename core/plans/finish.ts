import { listConfig } from '../git/config/list';
import type { WriteLock } from '../git/lock';
import { type Entry, isPushing, readChange, readEntry, writeEntry } from '../journal/entries';
import { readRepositoryState } from '../journal/repository-state';
import { Refusal } from '../schemas/refusal';
import { rehearsePush } from './operations/push';
import type { RunOptions } from './rehearsal';
import { planFiles, updateStoredPlan } from './stored-plan';
import { followSubmodules, submodulesFollow } from './submodules';

async function takeSubmodulesAlong(
  { repository }: WriteLock,
  closed: Entry,
  options: RunOptions,
): Promise<Entry> {
  const operation = planFiles.read(repository, closed.plan ?? '')?.operation;
  if (!operation || !submodulesFollow({ config: await listConfig(repository) }, operation)) return closed;
  const { before, after } = readChange(repository, closed.id) ?? {};
  if (!before?.head || !after?.head) return closed;
  let entry = closed;
  const note = (moved: NonNullable<Entry['submodules']>[number]) => {
    entry = { ...entry, submodules: [...(entry.submodules ?? []), moved] };
    writeEntry(repository, entry);
  };
  const [failure] = await followSubmodules(
    repository,
    [before.head.commit, after.head.commit],
    note,
    options,
  );
  if (failure) await updateStoredPlan(repository, entry.plan, { leftBehind: failure.toJSON() });
  return entry;
}

/**
 * Does what follows a plan's own transaction, if that is done: submodules follow, and a sync pushes. Its entry is
 * closed by then, so the local part stands, and can be undone, whatever becomes of these.
 */
export async function finishPlan(lock: WriteLock, entryId: string, options: RunOptions): Promise<void> {
  const { repository } = lock;
  const closed = readEntry(repository, entryId);
  if (closed?.state !== 'done') return;
  const entry = await takeSubmodulesAlong(lock, closed, options);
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
