import { type WriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { planFiles } from '../plans/stored-plan';
import type { JournalSpace } from '../schemas/journal';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { readSettings } from '../settings/settings';
import {
  changeFiles,
  type Entry,
  entryFiles,
  findEntry,
  isOpen,
  readEntries,
  snapshotFiles,
} from './entries';
import { unpinAllBut } from './pins';
import { listStored, removeStored, type StoreFolder, storedFiles } from './store';

export const dayMs = 86_400_000;

function sizesIn(repository: Repository, folder: StoreFolder): Map<string, number> {
  const find = storedFiles(repository, folder);
  return new Map(listStored(repository, folder).map((name) => [name, find(name)?.stats.size ?? 0]));
}

function total(sizes: Iterable<number>): number {
  return [...sizes].reduce((sum, size) => sum + size, 0);
}

export function journalSpace(repository: Repository): JournalSpace {
  const settings = readSettings(repository);
  const folders = ['content', 'journal', 'plans'] as const;
  return {
    usedBytes: total(folders.map((folder) => total(sizesIn(repository, folder).values()))),
    limitBytes: settings['journal.maxSizeMb'] * 2 ** 20,
    maxAgeDays: settings['journal.maxAgeDays'],
  };
}

/** The files in `content/` that an entry needs. */
function contentOf(repository: Repository, { id }: Entry, names: readonly string[]): string[] {
  const files = [snapshotFiles.read(repository, id)?.files, changeFiles.read(repository, id)?.kept];
  const blobs = files.flatMap((kept) =>
    [...(kept?.values() ?? [])].flatMap((file) => ('id' in file ? file.id : [])),
  );
  return [...blobs, ...names.filter((name) => name.startsWith(`${id}.`))];
}

/** Removes the entries that `expires` picks, newest first, and all that only they needed. */
async function sweep(lock: WriteLock, expires: (entry: Entry, bytesSoFar: number) => boolean): Promise<void> {
  const { repository } = lock;
  const entries = readEntries(repository);
  const sizes = sizesIn(repository, 'content');
  const documents = [...sizes.keys()].filter((name) => name.includes('.'));
  const needed = new Set<string>();
  const kept: Entry[] = [];
  let bytes = 0;
  for (const entry of entries) {
    const content = new Set(contentOf(repository, entry, documents)).difference(needed);
    bytes += total(content.values().map((name) => sizes.get(name) ?? 0));
    if (expires(entry, bytes) && !isOpen(entry)) {
      entryFiles.remove(repository, entry.id);
      if (entry.plan) planFiles.remove(repository, entry.plan);
    } else if (entry.state !== 'forgotten') {
      kept.push(entry);
      for (const name of content) needed.add(name);
    }
  }
  // An entry that this release cannot read may need any of it.
  if (entryFiles.ids(repository).length > entryFiles.readAll(repository).length) return;
  removeStored(repository, 'content', new Set(sizes.keys()).difference(needed));
  await unpinAllBut(
    lock,
    kept.flatMap(({ pins }) => pins),
  );
}

export function removeUnneeded(lock: WriteLock): Promise<void> {
  return sweep(lock, () => false);
}

/** Holds the journal to its age and size limits. The newest entry always stays, so the last step can be undone. */
export async function applyLimits(lock: WriteLock, newestFirst: readonly Entry[]): Promise<void> {
  const { repository } = lock;
  const { usedBytes, limitBytes, maxAgeDays } = journalSpace(repository);
  const cutoff = Date.now() - maxAgeDays * dayMs;
  const isOld = ({ createdAt }: { createdAt: string }) => Date.parse(createdAt) < cutoff;
  const findPlan = storedFiles(repository, 'plans');
  for (const id of planFiles.ids(repository)) {
    const isStillNeeded = newestFirst.some((entry) => entry.plan === id);
    if (!isStillNeeded && (findPlan(`${id}.json`)?.stats.mtimeMs ?? 0) < cutoff)
      planFiles.remove(repository, id);
  }
  if (usedBytes <= limitBytes && !newestFirst.some((entry) => isOld(entry) && !isOpen(entry))) return;
  await sweep(
    lock,
    (entry, bytes) => entry.id !== newestFirst[0]?.id && (isOld(entry) || bytes > limitBytes),
  );
}

/** Deletes an entry's snapshot for good. */
export function forgetEntry(repository: Repository, id: string): Promise<void> {
  return withWriteLock(repository, async (lock) => {
    const entry = findEntry(readEntries(repository), id);
    if (isOpen(entry) && snapshotFiles.read(repository, entry.id)) {
      throw new Refusal(
        'invalid_state',
        msg`That operation has not ended, and its snapshot may hold your uncommitted work.`,
        msg`Finish it or go back first.`,
      );
    }
    // What an undo undid stays undone, so its mark stays.
    await entryFiles.write(repository, entry.id, {
      ...entry,
      state: 'forgotten',
      summary: '',
      refs: [],
      pins: [],
    });
    await sweep(lock, (candidate) => candidate.id === entry.id && entry.undoes.length === 0);
  });
}
