import { diffTrees } from '../git/commands/diff-tree';
import { distinctIds } from '../git/commands/rev-list';
import type { Repository } from '../git/repository';
import type { RefMove } from '../schemas/journal';
import { compareWithSnapshot } from './changes';
import { largeFileBytes, separateFromWorktree } from './content';
import { Disk, withoutBlocking } from './disk';
import {
  deleteEntry,
  type Entry,
  isInThisWorktree,
  listActiveEntries,
  nextSequence,
  writeEntry,
  writeRecord,
} from './entries';
import { findUncommittedFiles, findWrittenByOthers } from './newer-work';
import { findOwnMoves, type OwnMoves } from './own-moves';
import { keepObjects, keepRecentCommits, keepRemovedCommits } from './packs';
import { readFile } from './read-files';
import { type RepositoryState, readRepositoryState } from './repository-state';
import { listRetained, retainOnly } from './retained-files';
import { applyLimits } from './retention';
import { blobsIn, defaultBranchTips, tagsAmong } from './snapshot';
import {
  type Change,
  changesNothing,
  changesWorktree,
  type Files,
  type Head,
  isSameFile,
  type PartialState,
  rawFiles,
} from './stored-state';
import type { Transaction } from './transaction';
import { addFilesChangedByHooks } from './unrelated-files';

export function listRefMoves(
  from: Pick<PartialState, 'head'> & { refs: ReadonlyMap<string, string | null> },
  to: PartialState,
): RefMove[] {
  const place = (head: Head | undefined) => head?.ref ?? head?.commit ?? null;
  const moves = [...to.refs].map(([name, id]) => ({ name, from: from.refs.get(name) ?? null, to: id }));
  if (to.head) moves.push({ name: 'HEAD', from: place(from.head), to: place(to.head) });
  return moves.filter((move) => move.from !== move.to);
}

/** Reads the repository as far as the transaction can have changed it, and notes what hooks did to files. */
export async function readStateAfterRun(transaction: Transaction): Promise<RepositoryState> {
  const { repository, snapshot, live } = transaction;
  const touchesFiles = snapshot.files.size > 0 || snapshot.setAside || live?.hooksMayRun;
  const state = await readRepositoryState(repository, undefined, touchesFiles ? 'tracked' : 'index');
  const rewritten = live?.hooksMayRun
    ? await diffTrees(repository, snapshot.head.commit, state.head.commit)
    : [];
  await addFilesChangedByHooks(
    transaction,
    state,
    rewritten.map(({ path }) => path),
  );
  return state;
}

/** The files that can be taken out of the entry. A large one that is back in its place need not be kept twice. */
async function filesToKeep({ repository, snapshot, live }: Transaction, changed: Files): Promise<Files> {
  const large = largeFileBytes(repository);
  const kept = new Map(
    [...snapshot.files].filter(([path, file]) => changed.has(path) || !('id' in file) || file.size <= large),
  );
  const disk = new Disk(repository.root);
  // Nobody saw whether a hook or a person changed these, so undo leaves them, and the earlier bytes can be had.
  for await (const [path, file] of withoutBlocking(live ? [] : rawFiles(snapshot.unrelatedFiles))) {
    if (!isSameFile(file, await readFile(repository, disk, path))) kept.set(path, file);
  }
  return kept;
}

/** What a transaction has changed, without what others have done to the same files since. */
export async function findOwnChange(
  transaction: Transaction,
  state: RepositoryState,
  moves: OwnMoves,
): Promise<Change> {
  const { repository, snapshot, live } = transaction;
  const isAllOwn =
    live !== null && (live.stagesAnything || live.hooksMayRun || transaction.entry.kind === 'step');
  const { before, after, committed } = await compareWithSnapshot(
    transaction,
    state,
    moves,
    isAllOwn || moves.isStopped,
  );
  const kept = await filesToKeep(transaction, before.files);

  const uncommitted = live ? [] : await findUncommittedFiles(repository, state, before.files.keys());
  const later = await diffTrees(repository, moves.head.to.commit, state.head.commit);
  const others = [
    ...snapshot.editedByOthers,
    ...later.map(({ path }) => path),
    ...(await findWrittenByOthers(transaction, state, uncommitted)),
  ];
  for (const path of others.filter((candidate) => !committed.has(candidate))) {
    before.files.delete(path);
    if (!live || !moves.isHeadOwn) for (const { index } of [before, after]) index.delete(path);
  }
  for (const path of [...others, ...snapshot.changedByHooks, ...uncommitted]) after.files.delete(path);
  if (before.files.size === 0) before.folders.clear();
  return { before, after, kept };
}

/** Packs what the change took out of the refs, the stash list or the index, and the history that it rests on. */
async function keepObjectsOf(
  { repository, entry, snapshot }: Transaction,
  state: RepositoryState,
  { before, after }: Change,
) {
  const commitsOf = ({ head, refs, stashes = [], merge }: PartialState) => [
    ...refs.values(),
    ...stashes.map(({ id }) => id),
    ...(merge?.heads ?? []),
    head?.ref ? null : head?.commit,
  ];
  const staying = distinctIds([...commitsOf(after), state.head.commit]);
  await keepRemovedCommits(repository, entry.id, {
    tips: distinctIds(commitsOf(before)),
    staying,
    defaultBranches: defaultBranchTips(state, before.refs),
  });
  const claimed = new Set(snapshot.declared.staged);
  const blobs = [...before.index.keys()].flatMap((path) =>
    claimed.has(path) ? [] : blobsIn(snapshot.staged.get(path)?.stages ?? []),
  );
  const tags = tagsAmong(new Map([...before.refs].filter(([name]) => !snapshot.declared.refs.has(name))));
  await keepObjects(repository, entry.id, [...blobs, ...tags]);
  if (before.head || before.refs.size > 0 || before.stashes || before.files.size > 0)
    await keepRecentCommits(
      repository,
      entry.id,
      distinctIds([before.head?.commit, after.head?.commit ?? state.head.commit]),
    );
}

/** The commits that are new with this change, as far as their tips. Those that it only moved to were known before. */
function listNewTips({ snapshot: { declared } }: Transaction, { after }: Change): string[] {
  const known = new Set([...declared.refs.values(), declared.head?.commit]);
  const branches = [...after.refs].filter(([name]) => name.startsWith('refs/heads/')).map(([, id]) => id);
  return distinctIds([...branches, after.head?.commit]).filter((id) => !known.has(id));
}

/** Ends an entry with this change, and lets go of all that the change does not need. */
export async function recordChange(repository: Repository, entry: Entry, change: Change): Promise<void> {
  const files = [...rawFiles(change.kept), ...rawFiles(change.before.files)].map(([, file]) => file);
  const staged = [...change.before.index.values()].flatMap(blobsIn);
  const packs = listRetained(repository, entry.id).filter((name) => name.endsWith('.pack'));
  await separateFromWorktree(repository, files);
  retainOnly(repository, entry.id, [...files.map(({ id }) => id), ...staged, ...packs], () => {
    writeEntry(repository, entry);
    writeRecord(repository, entry.id, { change });
  });
}

/** Records what changed, and ends the entry. A small write that changed nothing leaves none. */
export async function closeTransaction(
  transaction: Transaction,
  outcome: 'done' | 'failed' | 'aborted',
  facts: Partial<Entry> = {},
): Promise<Entry> {
  const { repository, live } = transaction;
  const state = await readStateAfterRun(transaction);
  const moves = await findOwnMoves(transaction, state, live !== null && outcome === 'done');
  const change = await findOwnChange(transaction, state, moves);
  const { id, kind, submodules = [], duringStop, undoable } = transaction.entry;
  const isIdle = changesNothing(change.before) && submodules.length === 0;
  const keepsMore = change.kept.keys().some((path) => !transaction.snapshot.files.has(path));
  if (kind === 'action' && isIdle && !keepsMore && !transaction.entry.conflictedWork?.length) {
    retainOnly(repository, id, [], () => deleteEntry(repository, id));
    return transaction.entry;
  }

  await keepObjectsOf(transaction, state, change);
  const isWithinPlan = listActiveEntries(repository).some(
    (other) => other.id !== id && other.state === 'paused' && isInThisWorktree(repository, other),
  );
  const entry: Entry = {
    ...{ ...transaction.entry, ...facts, state: outcome, setAside: 0 },
    isWorktreeLocal: changesWorktree(change.before) || submodules.length > 0,
    // A failure is put back, apart from what its hooks did.
    undoable: undoable && (!isIdle || (outcome === 'done' && kind !== 'action')),
    sequence: nextSequence(repository),
    duringStop: state.operation || isWithinPlan ? duringStop : null,
    refs: listRefMoves(change.before, change.after),
    fileCount: [...change.kept.values()].filter((file) => file.kind !== 'absent').length,
    newTips: listNewTips(transaction, change),
    refMovedByOthers: live ? moves.refMovedByOthers : undefined,
  };
  await recordChange(repository, entry, change);
  transaction.entry = entry;
  applyLimits(repository, entry);
  return entry;
}
