import { isConflicted } from '../git/commands/index-state';
import type { Message } from '../schemas/message';
import { hasCode } from '../schemas/refusal';
import { Disk } from './disk';
import { findUncommittedFiles, findWrittenByOthers, mergeNewerEdits } from './newer-work';
import { unpackMissing } from './packs';
import { readFile } from './read-files';
import { type RepositoryState, readRepositoryState } from './repository-state';
import { objectsOf, restore, scopeOfRestoring, withObstaclesRemoved } from './restore';
import { runAsStep } from './step';
import { isSameFile, type PartialState } from './stored-state';
import { saveTransaction, stampFiles, type Transaction } from './transaction';

const attempts = 3;

/** What `restoreWork` should write, as worked out from a fresh reading of the repository. */
export interface WorkToRestore {
  target: PartialState;
  conflicts?: readonly string[];
  /** Whether the operation itself may have changed this file. A change in any other file is a person's. */
  mayBeOwn(path: string): boolean;
  /** Newer edits in the operation's own files are overwritten and not merged, as when Git aborts. */
  overwritesEdits?: boolean;
  /** Runs once everything that will be overwritten has been saved. */
  beforeWriting?(): Promise<void>;
}

async function tryToRestore(
  transaction: Transaction,
  summary: Message,
  chooseTarget: (state: RepositoryState) => Promise<WorkToRestore>,
) {
  const { repository, snapshot, entry, live } = transaction;
  const stamps = await stampFiles(repository.root, snapshot.files.keys());
  const state = await readRepositoryState(repository);
  const {
    target: wanted,
    conflicts = [],
    mayBeOwn,
    overwritesEdits,
    beforeWriting,
  } = await chooseTarget(state);
  await unpackMissing(repository, [entry.id], objectsOf(wanted));

  const disk = new Disk(repository.root);
  const differing: string[] = [];
  const abortedHookOutput = new Set<string>();
  for (const path of await findUncommittedFiles(repository, state, wanted.files.keys())) {
    const current = await readFile(repository, disk, path);
    if (isSameFile(current, wanted.files.get(path))) wanted.files.delete(path);
    else if ('id' in current && current.id === snapshot.checkedOut?.[path]) continue;
    else if (!isSameFile(current, snapshot.files.get(path))) differing.push(path);
    if (overwritesEdits && 'id' in current && current.id === snapshot.leftByHooks?.[path])
      abortedHookOutput.add(path);
  }
  const { possiblyOwn = [], onHead = [] } = Object.groupBy(differing, (path) =>
    mayBeOwn(path) || abortedHookOutput.has(path) || isConflicted(state.staged.get(path)?.stages ?? [])
      ? 'possiblyOwn'
      : 'onHead',
  );
  const onIndex = overwritesEdits ? [] : await findWrittenByOthers(transaction, state, possiblyOwn);
  const newConflicts = await mergeNewerEdits(transaction, wanted, state, { onHead, onIndex });
  const edited = new Set(snapshot.editedByOthers);
  for (const path of [...onHead, ...onIndex])
    snapshot[live?.hooksMayRun && !edited.has(path) ? 'changedByHooks' : 'editedByOthers'].push(path);
  const conflictedWork = [...new Set([...conflicts, ...newConflicts])];
  if (conflictedWork.length + onHead.length + onIndex.length > 0)
    saveTransaction(transaction, { conflictedWork });

  const target = await withObstaclesRemoved(repository, wanted);
  const scope = scopeOfRestoring(target, state);
  const write = async () => {
    await beforeWriting?.();
    await restore({ ...transaction, stamps }, target, state);
  };
  const obstacles = [...target.files.keys()].filter((path) => !wanted.files.has(path));
  // What Git wrote during this process's own run needs no entry, and a full disk would have no room for one.
  const worthKeeping = live ? [...onHead, ...onIndex] : differing;
  const replacesWork =
    obstacles.length > 0 ||
    worthKeeping.some((path) => target.files.has(path) || target.index.has(path)) ||
    (!live && scope.staged.some((path) => state.staged.has(path)));
  await (replacesWork ? runAsStep(transaction, { ...scope, summary, state }, write) : write());
}

/**
 * Writes earlier work back into a working tree that someone may have edited since. Their edits are merged with it,
 * and each file that is replaced is first saved in an entry with this summary. If a file changes meanwhile, it
 * starts over.
 */
export async function restoreWork(
  transaction: Transaction,
  summary: Message,
  chooseTarget: (state: RepositoryState) => Promise<WorkToRestore>,
) {
  for (let left = attempts; ; left--) {
    try {
      return await tryToRestore(transaction, summary, chooseTarget);
    } catch (error) {
      if (left === 1 || !hasCode(error, 'stale')) throw error;
    }
  }
}
