import { diffTrees } from '../git/commands/diff-tree';
import { distinctIds } from '../git/commands/rev-list';
import type { Repository } from '../git/repository';
import type { RefMove } from '../schemas/journal';
import { adoptHookedFiles } from './bystanders';
import { changeSince } from './changes';
import { type Checkpoint, readCheckpoint } from './checkpoint';
import { largeFileBytes, separateFromWorktree } from './content';
import { Disk, inTurns } from './disk';
import {
  activeEntries,
  deleteEntry,
  type Entry,
  isHere,
  nextSequence,
  writeEntry,
  writeRecord,
} from './entries';
import { heldBy, holdOnly } from './holds';
import { findUncommittedFiles, findWrittenByOthers } from './newer-work';
import { findOwnMoves, type OwnMoves } from './own-moves';
import { keepLeavingCommits, keepObjects, keepRecentCommits } from './packs';
import { readFile } from './read-files';
import { applyLimits } from './retention';
import { blobsIn, tagsAmong, trunksOf } from './snapshot';
import {
  type Change,
  changesNothing,
  changesWorktree,
  type Files,
  type Head,
  isSameFile,
  rawFiles,
  type State,
} from './state';
import type { Transaction } from './transaction';

export function refMoves(
  from: Pick<State, 'head'> & { refs: ReadonlyMap<string, string | null> },
  to: State,
): RefMove[] {
  const place = (head: Head | undefined) => head?.ref ?? head?.commit ?? null;
  const moves = [...to.refs].map(([name, id]) => ({ name, from: from.refs.get(name) ?? null, to: id }));
  if (to.head) moves.push({ name: 'HEAD', from: place(from.head), to: place(to.head) });
  return moves.filter((move) => move.from !== move.to);
}

/** Reads the repository as far as the transaction can have changed it, and notes what hooks did to files. */
export async function lookAgain(transaction: Transaction): Promise<Checkpoint> {
  const { repository, snapshot, watch } = transaction;
  const touchesFiles = snapshot.files.size > 0 || snapshot.setAside || watch?.hooksMayRun;
  const now = await readCheckpoint(repository, undefined, touchesFiles ? 'tracked' : 'index');
  const rewritten = watch?.hooksMayRun
    ? await diffTrees(repository, snapshot.head.commit, now.head.commit)
    : [];
  await adoptHookedFiles(
    transaction,
    now,
    rewritten.map(({ path }) => path),
  );
  return now;
}

/** The files that can be taken out of the entry. A large one that is back in its place need not be kept twice. */
async function filesToKeep({ repository, snapshot, watch }: Transaction, changed: Files): Promise<Files> {
  const large = largeFileBytes(repository);
  const kept = new Map(
    [...snapshot.files].filter(([path, file]) => changed.has(path) || !('id' in file) || file.size <= large),
  );
  const disk = new Disk(repository.root);
  // Nobody saw whether a hook or a person changed these, so undo leaves them, and the earlier bytes can be had.
  for await (const [path, file] of inTurns(watch ? [] : rawFiles(snapshot.bystanders))) {
    if (!isSameFile(file, await readFile(repository, disk, path))) kept.set(path, file);
  }
  return kept;
}

/** What a transaction has changed, without what others have done to the same files since. */
export async function ownChange(transaction: Transaction, now: Checkpoint, moves: OwnMoves): Promise<Change> {
  const { repository, snapshot, watch } = transaction;
  const isAllOwn =
    watch !== null && (watch.stagesAnything || watch.hooksMayRun || transaction.entry.kind === 'step');
  const { before, after, committed } = await changeSince(
    transaction,
    now,
    moves,
    isAllOwn || moves.isStopped,
  );
  const kept = await filesToKeep(transaction, before.files);

  const uncommitted = watch ? [] : await findUncommittedFiles(repository, now, before.files.keys());
  const later = await diffTrees(repository, moves.head.to.commit, now.head.commit);
  const others = [
    ...snapshot.edited,
    ...later.map(({ path }) => path),
    ...(await findWrittenByOthers(transaction, now, uncommitted)),
  ];
  for (const path of others.filter((candidate) => !committed.has(candidate))) {
    before.files.delete(path);
    if (!watch || !moves.isHeadOwn) for (const { index } of [before, after]) index.delete(path);
  }
  for (const path of [...others, ...snapshot.hooked, ...uncommitted]) after.files.delete(path);
  if (before.files.size === 0) before.folders.clear();
  return { before, after, kept };
}

/** Packs what the change took out of the refs, the stash list or the index, and the history that it rests on. */
async function keepObjectsOf(
  { repository, entry, snapshot }: Transaction,
  now: Checkpoint,
  { before, after }: Change,
) {
  const commitsOf = ({ head, refs, stashes = [], merge }: State) => [
    ...refs.values(),
    ...stashes.map(({ id }) => id),
    ...(merge?.heads ?? []),
    head?.ref ? null : head?.commit,
  ];
  const staying = distinctIds([...commitsOf(after), now.head.commit]);
  await keepLeavingCommits(repository, entry.id, {
    tips: distinctIds(commitsOf(before)),
    staying,
    trunks: trunksOf(now, before.refs),
  });
  const claimed = new Set(snapshot.claims.staged);
  const blobs = [...before.index.keys()].flatMap((path) =>
    claimed.has(path) ? [] : blobsIn(snapshot.staged.get(path)?.stages ?? []),
  );
  const tags = tagsAmong(new Map([...before.refs].filter(([name]) => !snapshot.claims.refs.has(name))));
  await keepObjects(repository, entry.id, [...blobs, ...tags]);
  if (before.head || before.refs.size > 0 || before.stashes || before.files.size > 0)
    await keepRecentCommits(
      repository,
      entry.id,
      distinctIds([before.head?.commit, after.head?.commit ?? now.head.commit]),
    );
}

/** The commits that are new with this change, as far as their tips. Those that it only moved to were known before. */
function madeBy({ snapshot: { claims } }: Transaction, { after }: Change): string[] {
  const known = new Set([...claims.refs.values(), claims.head?.commit]);
  const branches = [...after.refs].filter(([name]) => name.startsWith('refs/heads/')).map(([, id]) => id);
  return distinctIds([...branches, after.head?.commit]).filter((id) => !known.has(id));
}

/** Ends an entry with this change, and lets go of all that the change does not need. */
export async function record(repository: Repository, entry: Entry, change: Change): Promise<void> {
  const files = [...rawFiles(change.kept), ...rawFiles(change.before.files)].map(([, file]) => file);
  const staged = [...change.before.index.values()].flatMap(blobsIn);
  const packs = heldBy(repository, entry.id).filter((name) => name.endsWith('.pack'));
  await separateFromWorktree(repository, files);
  holdOnly(repository, entry.id, [...files.map(({ id }) => id), ...staged, ...packs], () => {
    writeEntry(repository, entry);
    writeRecord(repository, entry.id, { change });
  });
}

/** Records what changed, and ends the entry. A small write that changed nothing leaves none. */
export async function close(
  transaction: Transaction,
  state: 'done' | 'failed' | 'aborted',
  facts: Partial<Entry> = {},
): Promise<Entry> {
  const { repository, watch } = transaction;
  const now = await lookAgain(transaction);
  const moves = await findOwnMoves(transaction, now, watch !== null && state === 'done');
  const change = await ownChange(transaction, now, moves);
  const { id, kind, submodules = [], during, undoable } = transaction.entry;
  const isIdle = changesNothing(change.before) && submodules.length === 0;
  const keepsMore = change.kept.keys().some((path) => !transaction.snapshot.files.has(path));
  if (kind === 'action' && isIdle && !keepsMore && !transaction.entry.conflictedWork?.length) {
    holdOnly(repository, id, [], () => deleteEntry(repository, id));
    return transaction.entry;
  }

  await keepObjectsOf(transaction, now, change);
  const isWithinPlan = activeEntries(repository).some(
    (other) => other.id !== id && other.state === 'paused' && isHere(repository, other),
  );
  const entry: Entry = {
    ...{ ...transaction.entry, ...facts, state, setAside: 0 },
    local: changesWorktree(change.before) || submodules.length > 0,
    // A failure is put back, apart from what its hooks did.
    undoable: undoable && (!isIdle || (state === 'done' && kind !== 'action')),
    sequence: nextSequence(repository),
    during: now.operation || isWithinPlan ? during : null,
    refs: refMoves(change.before, change.after),
    fileCount: [...change.kept.values()].filter((file) => file.kind !== 'absent').length,
    made: madeBy(transaction, change),
    overtakenIn: watch ? moves.overtakenIn : undefined,
  };
  await record(repository, entry, change);
  transaction.entry = entry;
  applyLimits(repository, entry);
  return entry;
}
