/*
 * Makes a record. The slow part, reading and copying, holds no lock, so it never delays a write. GitManager's own lock
 * is taken only to add the record, and the reading is repeated if another record or a write came in between.
 */

import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { readStamp } from '../../git/files/stamp';
import { tryWithWriteLock, withWriteLock } from '../../git/lock';
import { whyReadOnly } from '../../git/programs/restriction';
import type { Repository } from '../../git/repository';
import { msg } from '../../schemas/message';
import { hasCode, Refusal } from '../../schemas/refusal';
import { makeStorePrivate } from '../database';
import { type Entry, nextSequence, readEntry, worktreeKey, writeEntry } from '../entries';
import { openJournal } from '../refresh';
import { type RepositoryState, readRepositoryState } from '../repository-state';
import { removeUnretained, retainOnly } from '../retained-files';
import { applyLimits } from '../retention';
import { newStoreId, storedFiles } from '../store';
import { captureState, keepCommits, keepContent } from './capture';
import { type Addition, addRecord, type OpenRecord, openLatest } from './chain';
import { isByProduct } from './choose-files';
import { describeRecord, withLabel } from './naming';
import { readNewReflog } from './new-reflog';
import { isBack } from './offer';
import { compressReplaced } from './older-versions';
import { findOutsideChange, type OutsideChange } from './outside';
import { contentIn, differenceBetween, type Parts, type RecordedState, splitKey, toParts } from './state';
import { thinRecords } from './thin';

const mostAttempts = 5;
const retryMs = 60;
/** An `index.lock` that is older than this was left by a Git that died, or by one that waits for an editor. */
const liveLockMs = 10_000;
const mostOffers = 10;

export interface SaveOptions {
  /** Given, even if empty, when someone asks for the record. Without it, by-products alone make no record. */
  label?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface Saved {
  entry: Entry;
  /** False if nothing had changed, so that the latest record stands for the present state. */
  isNew: boolean;
}

/** One try at making a record. */
interface Attempt extends SaveOptions {
  repository: Repository;
  /** The new record's id, which also retains its packs until it is added. */
  id: string;
  /** It takes the state as it finds it, even while Git or a program is changing it. */
  isLast: boolean;
}

/** Returns a text that changes whenever Git writes the index or moves HEAD, or `null` while it is doing so. */
function stampGit({ gitDir }: Repository): string | null {
  const lockedAt = lstatSync(join(gitDir, 'index.lock'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - lockedAt) < liveLockMs) return null;
  return ['index', 'HEAD', 'logs/HEAD'].map((name) => readStamp(join(gitDir, name))).join();
}

/** Whether a difference is worth a record. */
function isNews(difference: Parts, sides: readonly RecordedState[], isAskedFor: boolean): boolean {
  return difference.keys().some((key) => {
    const [name, path] = splitKey(key);
    if (name === 'skipped')
      return sides.some(({ skipped }) => (skipped.get(path) ?? 'ignored') !== 'ignored');
    if (isAskedFor) return true;
    if (name === 'files' || name === 'status') return !sides.some(({ status }) => isByProduct(path, status));
    return name !== 'folders';
  });
}

/** What one attempt has read. */
interface Reading extends Awaited<ReturnType<typeof captureState>> {
  state: RepositoryState;
  previous: OpenRecord | null;
  /** From `stampGit`, before the reading began. */
  stamp: string | null;
  /** Git was at work meanwhile, so a file may only seem to have been edited, or to be gone. */
  isHalfDone: boolean;
}

/** Tells what happened since the record before, and returns the reflog's lines that have now been accounted for. */
async function compareWithPrevious(
  repository: Repository,
  { state, recorded, previous, stamp, isHalfDone }: Reading,
) {
  const [known, hasGitRun] = [previous?.reflog ?? [], previous?.gitStamp !== stamp];
  const { added, newest } = hasGitRun ? await readNewReflog(repository, known) : { added: [], newest: known };
  // Lines that Git has added since the reading belong to the next record.
  const reflog = isHalfDone || stampGit(repository) !== stamp ? known : newest;
  const change =
    previous &&
    (await findOutsideChange(repository, previous, recorded, { state, reflog: added, hasGitRun }));
  if (!change || !isHalfDone) return { change, reflog };
  const loss = { files: [], stashes: [], branches: [] };
  return {
    reflog,
    change: { ...change, loss, leftCommits: false, mayHaveOverwritten: mayHaveLostWork(change) },
  };
}

function mayHaveLostWork({ loss, leftCommits, mayHaveOverwritten }: OutsideChange): boolean {
  return (
    leftCommits ||
    mayHaveOverwritten ||
    [loss.files, loss.stashes, loss.branches].some(({ length }) => length > 0)
  );
}

/** Works out all that is stored for a new record, and for the one before it. */
async function prepareAddition({ repository, id, label }: Attempt, reading: Reading): Promise<Addition> {
  const { state, recorded, previous, stamps, stamp, isHalfDone } = reading;
  const [{ packs, ...ofCommits }, { change, reflog }] = await Promise.all([
    keepCommits(repository, id, state, recorded, previous),
    compareWithPrevious(repository, reading),
  ]);
  const entry = withLabel(describeRecord(repository, id, recorded, previous, change), label);
  const isPinned = change !== null && mayHaveLostWork(change);
  const parts = toParts(recorded);
  const toEarlier = differenceBetween(previous?.parts ?? new Map(), parts);
  const { files, staged } = contentIn(parts);
  const find = storedFiles(repository, 'kept');
  const content = files.union(new Set([...staged].filter(find)));
  // What may be the only copy of lost work stays a plain file.
  const { bases, compressed } = await compressReplaced(
    repository,
    isPinned ? null : previous,
    recorded,
    content.union(contentIn(toEarlier).staged),
  );
  const isNewlyChanged = (path: string) => !previous?.state.status.has(path);
  const writtenByGit = [
    ...reading.writtenByGit,
    ...(isHalfDone ? recorded.status.keys().filter(isNewlyChanged) : []),
  ];
  const stillLost = previous?.recentLosses.filter((each) => !isBack(repository, each, recorded)) ?? [];
  const recentLosses = [...(entry.record?.loss ? [id] : []), ...stillLost].slice(0, mostOffers);
  const earlier = previous?.entry.record && {
    ...previous.entry,
    record: { ...previous.entry.record, ...(isPinned && { pinnedAt: entry.createdAt }) },
  };
  return {
    entry,
    loss: entry.record?.loss && change?.loss,
    names: [...content, ...packs],
    previous: earlier ? { entry: earlier, toEarlier, compressed } : null,
    latest: {
      id,
      parts,
      stamps,
      bases,
      writtenByGit,
      reflog,
      recentLosses,
      gitStamp: stamp ?? '',
      ...ofCommits,
    },
  };
}

/** Returns `null` if something changed while it was reading, so that it has to be tried again. */
async function tryToSave(attempt: Attempt): Promise<Saved | null> {
  const { repository, label, signal, isLast } = attempt;
  const [stamp, sequence] = [stampGit(repository), nextSequence(repository)];
  if (stamp === null && !isLast) return null;
  const reading = readRepositoryState(repository, signal, 'all');
  const [state, previous] = await Promise.all([
    reading,
    Promise.try(openLatest, repository, worktreeKey(repository)),
  ]);
  const captured = await captureState(repository, state, previous);
  const { recorded, stamps } = captured;
  const isHalfDone = stamp === null || stampGit(repository) !== stamp;
  if (isHalfDone && !isLast) return null;
  const ifNothingCameBetween = (write: () => Saved | null) =>
    withWriteLock(
      repository,
      async () => {
        const isSame = !previous || isDeepStrictEqual(readEntry(repository, previous.id), previous.entry);
        return isSame && nextSequence(repository) === sequence ? write() : null;
      },
      { signal },
    );

  const sides = previous ? [previous.state, recorded] : [];
  if (previous && !isNews(differenceBetween(previous.parts, toParts(recorded)), sides, label !== undefined)) {
    const known = previous.entry.record?.label;
    if (label === undefined || label === known || (known && !label))
      return { entry: previous.entry, isNew: false };
    // Each label gets a record of its own.
    if (!known)
      return ifNothingCameBetween(() => {
        const entry = withLabel(previous.entry, label);
        writeEntry(repository, entry);
        return { entry, isNew: false };
      });
  }

  const missed = await keepContent(repository, recorded, previous);
  if (missed.length > 0 && !isLast) return null;
  for (const path of missed) stamps.delete(path);
  const addition = await prepareAddition(attempt, { state, previous, stamp, isHalfDone, ...captured });
  return ifNothingCameBetween(() => {
    if (!addRecord(repository, addition)) return null;
    makeStorePrivate(repository);
    thinRecords(repository);
    applyLimits(repository, addition.entry);
    return { entry: addition.entry, isNew: true };
  });
}

/** Deletes what a failed save has copied, since the disk may be full. If that fails too, the daily clean-up does it. */
async function cleanUp(repository: Repository, id: string): Promise<void> {
  await tryWithWriteLock(repository, async () => {
    removeUnretained(repository);
    retainOnly(repository, id, []);
  }).catch(() => {});
}

function saveFailure({ storeDir }: Repository, error: unknown): unknown {
  const { code, reason } = Refusal.from(error);
  if (code !== 'storage_failed') return error;
  return new Refusal(
    code,
    msg`The present state could not be recorded. ${reason}`,
    msg`Check the free space and the permissions of ${storeDir}. The earlier records are still there.`,
  );
}

/**
 * Records the working tree's present state in the journal, unless the latest record has it already. A record that
 * nobody asked for is refused as `busy` while Git keeps changing the repository, since it would show a half-done state.
 */
export async function saveRecord(repository: Repository, options: SaveOptions = {}): Promise<Saved> {
  const refusal = whyReadOnly(repository);
  if (refusal) throw refusal;
  await openJournal(repository);
  const id = newStoreId();
  try {
    for (let count = 1; count <= 2 * mostAttempts; count++) {
      const isLast = count >= mostAttempts;
      if (isLast && options.label === undefined && !(await isGitQuiet(repository))) break;
      // A clean-up in another process may delete a copy as it is being written.
      const saved = await tryToSave({ ...options, repository, id, isLast }).catch((error) =>
        !isLast && hasCode(error, 'ENOENT', 'ENOTDIR') ? null : Promise.reject(error),
      );
      if (saved) return saved;
      await pause(retryMs * Math.random() + retryMs / 2, null, { signal: options.signal });
    }
  } catch (error) {
    if (Refusal.from(error).code === 'storage_failed') await cleanUp(repository, id);
    throw saveFailure(repository, error);
  }
  throw new Refusal(
    'busy',
    msg`The repository kept changing while it was being recorded.`,
    msg`Let the other command finish, and try again.`,
  );
}

async function isGitQuiet(repository: Repository): Promise<boolean> {
  const stamp = stampGit(repository);
  await pause(retryMs * 4);
  return stamp !== null && stampGit(repository) === stamp;
}
