import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { distinctIds } from '../git/rev-list';
import type { RefMove } from '../schemas/journal';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { type Checkpoint, readCheckpoint } from './checkpoint';
import { keepObjects } from './content';
import {
  changeFiles,
  damagedSnapshot,
  type Entry,
  entryFiles,
  isHere,
  isUnderWay,
  readEntries,
  snapshotFiles,
  worktreeKey,
} from './entries';
import { pin } from './pins';
import { applyLimits, removeUnneeded } from './retention';
import { blobsIn, changeSince, type Scope, takeSnapshot } from './snapshot';
import { stashesMissingFrom } from './stashes';
import type { Change, Head, Snapshot, State } from './state';
import { stopName } from './stop';
import { newStoreId } from './store';

/** A journal entry that has its snapshot and has not ended. */
export interface Run {
  entry: Entry;
  snapshot: Snapshot;
}

export type RunFacts = Pick<Entry, 'kind' | 'summary'> &
  Partial<
    Pick<Entry, 'id' | 'plan' | 'undoes' | 'undoable' | 'pushes' | 'pause' | 'allOrNothing' | 'returnsTo'>
  >;

function nextSequence(newestFirst: readonly Entry[]): number {
  return (newestFirst[0]?.sequence ?? 0) + 1;
}

function changesWorktree({ head, merge, index, flags, files }: State): boolean {
  return head !== undefined || merge !== undefined || index.size + flags.size + files.size > 0;
}

export function refMoves(
  from: Pick<State, 'head'> & { refs: ReadonlyMap<string, string | null> },
  to: State,
): RefMove[] {
  const place = (head: Head | undefined) => head?.ref ?? head?.commit ?? null;
  const moves = [...to.refs].map(([name, id]) => ({ name, from: from.refs.get(name) ?? null, to: id }));
  if (to.head) moves.push({ name: 'HEAD', from: place(from.head), to: place(to.head) });
  return moves.filter((move) => move.from !== move.to);
}

export function reopenRun(repository: Repository, entry: Entry): Run {
  const snapshot = snapshotFiles.read(repository, entry.id);
  if (!snapshot) throw damagedSnapshot(entry);
  return { entry, snapshot };
}

export async function markRun(lock: WriteLock, run: Run, state: Entry['state']): Promise<void> {
  run.entry = { ...run.entry, state };
  await entryFiles.write(lock.repository, run.entry.id, run.entry);
}

async function writeOpening(
  lock: WriteLock,
  facts: RunFacts,
  now: Checkpoint,
  scope: Scope,
  signal?: AbortSignal,
) {
  const { repository } = lock;
  const id = facts.id ?? newStoreId();
  const snapshot = await takeSnapshot(repository, id, now, scope, signal);
  const pins = distinctIds([
    now.head.commit,
    ...(now.merge?.heads ?? []),
    ...(snapshot.allRefs ? [] : snapshot.refs.values()),
    ...(scope.stashes ?? []).map((stash) => `${stash.id}^1`),
  ]);
  const entry: Entry = {
    ...{ plan: null, undoes: [], undoable: true, ...facts, id, pins },
    sequence: nextSequence(readEntries(repository)),
    state: 'running',
    createdAt: new Date().toISOString(),
    worktree: repository.root,
    worktreeKey: worktreeKey(repository),
    local: true,
    during: await stopName(repository, now.operation),
    refs: [],
    fileCount: [...snapshot.files.values()].filter(({ kind }) => kind !== 'absent').length,
  };
  await snapshotFiles.write(repository, id, snapshot);
  await pin(lock, pins);
  await entryFiles.write(repository, id, entry);
  return { entry, snapshot };
}

/** Takes the snapshot and writes the entry. If this fails, nothing in the repository has changed. */
export async function openRun(
  lock: WriteLock,
  facts: RunFacts,
  now: Checkpoint,
  scope: Scope,
  signal?: AbortSignal,
): Promise<Run> {
  try {
    return await writeOpening(lock, facts, now, scope, signal);
  } catch (error) {
    // The disk may be full, so the part that was written must not stay.
    await removeUnneeded(lock).catch(() => {});
    const { code, message, output } = Refusal.from(error);
    if (code !== 'storage_failed' && code !== 'internal') throw error;
    throw new Refusal(
      'storage_failed',
      msg`The snapshot could not be written, so nothing was changed.`,
      msg`Check the free space and the permissions of ${lock.repository.storeDir}, then try again.`,
      output ?? message,
    );
  }
}

/** Packs what the run took out of the index or the stash list, if its snapshot could not know that it would. */
async function keepLeftovers(repository: Repository, { entry, snapshot }: Run, { before, after }: Change) {
  const packed = new Set(snapshot.packed);
  const blobs = [...before.index].flatMap(([path, stages]) =>
    snapshot.staged.has(path) ? blobsIn(stages) : [],
  );
  const stashes = stashesMissingFrom(after.stashes ?? [], before.stashes ?? []).map(({ id }) => id);
  await keepObjects(repository, entry.id, {
    blobs: blobs.filter((id) => !packed.has(id)),
    stashes: stashes.filter((id) => !packed.has(id)),
  });
  return stashes.map((id) => `${id}^1`);
}

function discardRun({ repository }: WriteLock, { entry }: Run): void {
  entryFiles.remove(repository, entry.id);
  snapshotFiles.remove(repository, entry.id);
}

/** Records what changed, and ends the entry. An action that changed nothing leaves none. */
export async function closeRun(
  lock: WriteLock,
  run: Run,
  state: 'done' | 'failed' | 'aborted',
  known?: Checkpoint,
): Promise<Entry> {
  const { repository } = lock;
  const now = known ?? (await readCheckpoint(repository));
  const change = await changeSince(repository, run.snapshot, now);
  const { before, after } = change;
  const local = changesWorktree(before);
  if (run.entry.kind === 'action' && !local && before.refs.size === 0 && !before.stashes) {
    discardRun(lock, run);
    return run.entry;
  }

  const stashBases = await keepLeftovers(repository, run, change);
  const pins = distinctIds([...run.entry.pins, after.head?.commit, ...before.refs.values(), ...stashBases]);
  const others = readEntries(repository).filter(({ id }) => id !== run.entry.id);
  const withinPlan = others.some((entry) => entry.state === 'paused' && isHere(repository, entry));
  const entry: Entry = {
    ...{ ...run.entry, state, local, pins },
    sequence: nextSequence(others),
    during: now.operation || withinPlan ? run.entry.during : null,
    refs: refMoves(before, after),
  };
  await changeFiles.write(repository, entry.id, change);
  await pin(lock, pins.slice(run.entry.pins.length));
  await entryFiles.write(repository, entry.id, entry);
  snapshotFiles.remove(repository, entry.id);
  await applyLimits(lock, [entry, ...others]);
  return entry;
}

/** Ends the small entries whose process died, before anything else is changed. */
export async function closeLeftovers(lock: WriteLock): Promise<void> {
  const { repository } = lock;
  for (const entry of readEntries(repository)) {
    const isSmall = ['action', 'step'].includes(entry.kind) && !entry.allOrNothing;
    if (!isUnderWay(entry) || !isHere(repository, entry) || !isSmall) continue;
    const snapshot = snapshotFiles.read(repository, entry.id);
    if (snapshot) await closeRun(lock, { entry, snapshot }, 'done');
  }
}

/** Snapshots, runs and journals `work`. Whatever it changed is recorded even if it throws. */
export async function journalled<T>(
  lock: WriteLock,
  facts: RunFacts,
  now: Checkpoint,
  scope: Scope,
  work: () => Promise<T>,
): Promise<T> {
  const run = await openRun(lock, facts, now, scope);
  try {
    return await work();
  } finally {
    // The work is done, so its own outcome is what the caller needs. An entry left open shows as interrupted.
    await closeRun(lock, run, 'done').catch(() => {});
  }
}
