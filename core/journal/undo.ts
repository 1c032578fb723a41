import { type WriteLock, withWriteLock } from '../git/lock';
import { describeCommits } from '../git/log';
import type { Repository } from '../git/repository';
import { versionOf } from '../plans/card';
import { findUnfinished, unfinishedRefusal } from '../plans/finish';
import type { Stage } from '../plans/rehearsal';
import type { JournalEntry, UndoPreview, UndoRequest } from '../schemas/journal';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { type Checkpoint, readCheckpoint } from './checkpoint';
import { unpackObjects } from './content';
import {
  changeFiles,
  damagedSnapshot,
  type Entry,
  findEntry,
  isOpen,
  isUnderWay,
  readEntries,
} from './entries';
import { clearDeadLocks, waitForIndex } from './git-locks';
import { readLiveEntries } from './liveness';
import { restore, scopeOfRestoring } from './restore';
import { planReversal } from './reversal';
import { rollBack } from './roll-back';
import { closeRun, openRun, type RunFacts, refMoves, reopenRun } from './run';
import { changeSince } from './snapshot';
import type { Change, State } from './state';
import { Timeline } from './timeline';
import { chooseUndo, type UndoChoice } from './undo-choice';

const mostCommitsShown = 50;

async function changeOf({ repository, now }: Stage, entry: Entry): Promise<Change> {
  if (isOpen(entry)) return changeSince(repository, reopenRun(repository, entry).snapshot, now);
  const change = changeFiles.read(repository, entry.id);
  if (change) return change;
  throw damagedSnapshot(entry);
}

function warningsFor(entries: readonly Entry[]): Message[] {
  return [
    ...(entries.some(({ pushes }) => pushes) ? [msg`What was pushed stays on the remote.`] : []),
    ...(entries.some(isOpen)
      ? [msg`This aborts it. Files that you have changed since are kept in the journal.`]
      : []),
  ];
}

async function prepare(
  repository: Repository,
  { summary, entries, passed }: UndoChoice,
  signal?: AbortSignal,
) {
  const now = await readCheckpoint(repository, signal);
  const stage = { repository, now, signal };
  const changes = await Promise.all(entries.map((entry) => changeOf(stage, entry)));
  const { target, current, overwrites, newerCommits, notKept } = await planReversal(stage, changes);
  const refs = refMoves(now, target);
  const ids = entries.map(({ id }) => id);
  const preview: UndoPreview = {
    ...{ summary, entries: ids, refs, overwrites, notKept },
    files: [...new Set([...target.files.keys(), ...target.index.keys()])].sort(),
    newerCommits: await describeCommits(repository, newerCommits.slice(0, mostCommitsShown), signal),
    warnings: warningsFor([...entries, ...passed]),
    version: versionOf([
      ids,
      refs,
      overwrites.map((path) => [path, current.get(path), now.staged.get(path)]),
    ]),
  };
  return { now, target, preview };
}

/** What an undo would change, and what newer work it would overwrite. */
export async function previewUndo(
  repository: Repository,
  request: UndoRequest,
  signal?: AbortSignal,
): Promise<UndoPreview> {
  const timeline = await Timeline.of(repository, await readLiveEntries(repository));
  return (await prepare(repository, chooseUndo(timeline, request), signal)).preview;
}

/** `shown` is the version of the preview that a person saw, if they saw one. */
export function requireAsShown({ version }: { version: string }, shown: string | undefined): void {
  if (shown === undefined || shown === version) return;
  throw new Refusal(
    'stale',
    msg`The repository has changed since this undo was shown.`,
    msg`Look at it again.`,
  );
}

/** Restores a state as one journal entry. If that fails, everything is put back. */
export async function restoreAsEntry(
  lock: WriteLock,
  facts: RunFacts,
  target: State,
  now: Checkpoint,
): Promise<Entry> {
  const run = await openRun(lock, facts, now, scopeOfRestoring(target, now));
  try {
    await restore(lock, target, now);
  } catch (error) {
    await rollBack(lock, run, 'failed');
    throw error;
  }
  return closeRun(lock, run, 'done');
}

async function runUndo(lock: WriteLock, choice: UndoChoice, version?: string): Promise<Entry> {
  await waitForIndex(lock.repository);
  const { now, target, preview } = await prepare(lock.repository, choice);
  requireAsShown(preview, version);
  const facts = { kind: choice.kind, summary: choice.summary, undoes: preview.entries };
  await unpackObjects(lock, preview.entries);
  return restoreAsEntry(lock, facts, target, now);
}

/** Does again what an interrupted undo set out to do. */
export function undoEntries(lock: WriteLock, { kind, summary, undoes }: Entry): Promise<Entry> {
  const all = readEntries(lock.repository);
  return runUndo(lock, { kind, summary, entries: undoes.map((id) => findEntry(all, id)), passed: [] });
}

/** Undoes, redoes or goes back. That is a journal entry itself, so whatever it overwrites can be had back. */
export function undo(
  repository: Repository,
  { version, ...request }: UndoRequest & { version?: string | undefined },
): Promise<JournalEntry> {
  return withWriteLock(repository, async (lock) => {
    const readTimeline = () => {
      const entries = readEntries(repository);
      return Timeline.of(repository, {
        entries,
        interrupted: new Set(entries.filter(isUnderWay).map(({ id }) => id)),
      });
    };
    const unfinished = await findUnfinished(lock);
    const choice = chooseUndo(await readTimeline(), request);
    let entry: Entry;
    if (unfinished && choice.entries[0]?.id === unfinished.id) {
      const run = reopenRun(repository, unfinished);
      if (isUnderWay(unfinished)) await clearDeadLocks(repository, run);
      entry = await rollBack(lock, run, 'aborted');
    } else {
      const isWithinPause =
        unfinished?.state === 'paused' &&
        choice.entries.every(({ sequence }) => sequence > unfinished.sequence);
      if (unfinished && !isWithinPause) throw unfinishedRefusal(unfinished);
      entry = await runUndo(lock, choice, version);
    }
    return (await readTimeline()).describe(entry);
  });
}
