import { isConflicted } from '../git/commands/index-state';
import type { Message } from '../schemas/message';
import { hasCode } from '../schemas/refusal';
import { type Checkpoint, readCheckpoint } from './checkpoint';
import { Disk } from './disk';
import { findUncommittedFiles, findWrittenByOthers, mergeNewerEdits } from './newer-work';
import { unpackMissing } from './packs';
import { readFile } from './read-files';
import { objectsOf, restore, scopeOfRestoring, withObstaclesRemoved } from './restore';
import { isSameFile, type State } from './state';
import { asStep } from './step';
import { save, stampFiles, type Transaction } from './transaction';

const attempts = 3;

/** What to put back, from where the repository stands now. */
export interface PuttingBack {
  target: State;
  conflicts?: readonly string[];
  /** Whether the operation itself may have left this file changed. In any other file, a change is a person's. */
  mayBeOwn(path: string): boolean;
  /** Newer edits in those files are replaced too, as when Git aborts. */
  overwritesEdits?: boolean;
  /** Runs when what is about to be overwritten has been kept. */
  first?(): Promise<void>;
}

async function attempt(
  transaction: Transaction,
  summary: Message,
  choose: (now: Checkpoint) => Promise<PuttingBack>,
) {
  const { repository, snapshot, entry, watch } = transaction;
  const stamps = await stampFiles(repository.root, snapshot.files.keys());
  const now = await readCheckpoint(repository);
  const { target: wanted, conflicts = [], mayBeOwn, overwritesEdits, first } = await choose(now);
  await unpackMissing(repository, [entry.id], objectsOf(wanted));

  const disk = new Disk(repository.root);
  const differing: string[] = [];
  for (const path of await findUncommittedFiles(repository, now, wanted.files.keys())) {
    const current = await readFile(repository, disk, path);
    if (isSameFile(current, wanted.files.get(path))) wanted.files.delete(path);
    else if (!isSameFile(current, snapshot.files.get(path))) differing.push(path);
  }
  const { own = [], onHead = [] } = Object.groupBy(differing, (path) =>
    mayBeOwn(path) || isConflicted(now.staged.get(path)?.stages ?? []) ? 'own' : 'onHead',
  );
  const onIndex = overwritesEdits ? [] : await findWrittenByOthers(transaction, now, own);
  const newConflicts = await mergeNewerEdits(transaction, wanted, now, { onHead, onIndex });
  const edited = new Set(snapshot.edited);
  for (const path of [...onHead, ...onIndex])
    snapshot[watch?.hooksMayRun && !edited.has(path) ? 'hooked' : 'edited'].push(path);
  const conflictedWork = [...new Set([...conflicts, ...newConflicts])];
  if (conflictedWork.length + onHead.length + onIndex.length > 0) save(transaction, { conflictedWork });

  const target = await withObstaclesRemoved(repository, wanted);
  const scope = scopeOfRestoring(target, now);
  const write = async () => {
    await first?.();
    await restore({ ...transaction, stamps }, target, now);
  };
  const obstacles = [...target.files.keys()].filter((path) => !wanted.files.has(path));
  // What Git wrote just now, under our eyes, is not worth an entry, for which a full disk would have no room.
  const worthKeeping = watch ? [...onHead, ...onIndex] : differing;
  const replacesWork =
    obstacles.length > 0 ||
    worthKeeping.some((path) => target.files.has(path) || target.index.has(path)) ||
    (!watch && scope.staged.some((path) => now.staged.has(path)));
  await (replacesWork ? asStep(transaction, { ...scope, summary, now }, write) : write());
}

/**
 * Writes earlier work back into a working tree in which someone may have worked since. Their edits are merged with
 * it, and every file that is replaced is first kept in an entry with this summary.
 */
export async function putBack(
  transaction: Transaction,
  summary: Message,
  choose: (now: Checkpoint) => Promise<PuttingBack>,
) {
  for (let left = attempts; ; left--) {
    try {
      return await attempt(transaction, summary, choose);
    } catch (error) {
      if (left === 1 || !hasCode(error, 'stale')) throw error;
    }
  }
}
