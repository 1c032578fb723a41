/* When work has disappeared, the window offers it back until a person has answered. */
import { withWriteLock } from '../../git/lock';
import type { Repository } from '../../git/repository';
import type { Offer } from '../../schemas/journal';
import { readEntry, worktreeKey, writeEntry } from '../entries';
import { dayMs } from '../retention';
import { type OpenRecord, readLatest, readLink } from './chain';
import { type RecordedState, tipsOf } from './state';

/** A deleted file that is written again this soon was being replaced, as by a generator. */
const replacedWithinMs = 5000;

/** Whether all the work whose loss the record `id` tells of is in `state` again. A new edit does not stand for it. */
export function isBack(repository: Repository, id: string, state: RecordedState): boolean {
  const [entry, loss] = [readEntry(repository, id), readLink(repository, id)?.loss];
  if (!entry || !loss) return true;
  const isRecent = Date.now() - Date.parse(entry.createdAt) < replacedWithinMs;
  const isFileBack = (path: string) => {
    const [file, status] = [state.files.get(path), state.status.get(path)];
    const wasReplaced = isRecent && (status === 'untracked' || status === 'ignored');
    return file && 'id' in file && (file.id === loss.versions?.get(path) || wasReplaced);
  };
  return (
    loss.files.every(isFileBack) &&
    (!loss.reset || tipsOf(state).includes(loss.reset.from)) &&
    loss.branches.every((name) => state.refs.has(name)) &&
    loss.stashes.every((stash) => state.stashes.some((each) => each.id === stash))
  );
}

/** Lists the recent losses that are not answered, newest first. */
export function listOffers(repository: Repository, { recentLosses }: OpenRecord): Offer[] {
  return recentLosses.flatMap((each) => {
    const entry = readEntry(repository, each);
    const loss = entry?.record?.loss;
    if (!loss || entry.record?.isAnswered || Date.now() - Date.parse(entry.createdAt) > dayMs) return [];
    const files = readLink(repository, entry.id)?.loss?.files ?? [];
    return readEntry(repository, loss.keptIn) ? { id: entry.id, summary: entry.summary, files } : [];
  });
}

/** Ends the offers of the work that these records keep. The caller holds the write lock. */
export function answerOffers(repository: Repository, isAnswered: (keptIn: string) => boolean): void {
  for (const id of readLatest(repository, worktreeKey(repository))?.recentLosses ?? []) {
    const entry = readEntry(repository, id);
    if (entry?.record?.loss && !entry.record.isAnswered && isAnswered(entry.record.loss.keptIn))
      writeEntry(repository, { ...entry, record: { ...entry.record, isAnswered: true } });
  }
}

/** Ends all the offers. The work stays in the journal. */
export function declineOffers(repository: Repository): Promise<void> {
  return withWriteLock({ ...repository, untrusted: [] }, async () => answerOffers(repository, () => true));
}
