import { ifUnlocked } from '../git/lock';
import type { Repository } from '../git/repository';
import { stoppedOperation } from '../git/stopped-operation';
import { holdsWork, settle } from '../plans/finish';
import { type Entry, entryFiles, isHere, isPushing, isUnderWay, readEntries, snapshotFiles } from './entries';
import { isStillStopped } from './stop';

export interface LiveEntries {
  /** Newest first. */
  entries: Entry[];
  /** Those whose process has died. */
  interrupted: Set<string>;
}

async function canSettle(repository: Repository, entry: Entry): Promise<boolean> {
  if (entry.state !== 'paused' || !isHere(repository, entry) || repository.untrusted.length > 0) return false;
  if (await isStillStopped(repository, entry, await stoppedOperation(repository))) return false;
  const snapshot = snapshotFiles.read(repository, entry.id);
  return snapshot !== null && !holdsWork(snapshot);
}

/** Reads the journal. It writes only to record a plan that was ended in a terminal, or a push that died. */
export async function readLiveEntries(repository: Repository): Promise<LiveEntries> {
  const entries = readEntries(repository);
  const settling = await Promise.all(entries.map((entry) => canSettle(repository, entry)));
  const ended = new Set(entries.filter((_, index) => settling[index]).map(({ id }) => id));
  if (ended.size === 0 && !entries.some((entry) => isUnderWay(entry) || isPushing(entry)))
    return { entries, interrupted: new Set() };

  // A run holds the lock from start to end, so one that is under way while the lock is free has died.
  const live = await ifUnlocked(repository, async (lock) => {
    for (const entry of readEntries(repository)) {
      if (ended.has(entry.id)) await settle(lock, entry);
      if (isPushing(entry)) await entryFiles.write(repository, entry.id, { ...entry, push: 'unconfirmed' });
    }
    const current = readEntries(repository);
    return { entries: current, interrupted: new Set(current.filter(isUnderWay).map(({ id }) => id)) };
  });
  return live ?? { entries, interrupted: new Set() };
}
