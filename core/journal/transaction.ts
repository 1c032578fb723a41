import { blobId } from '../git/formats/object-id';
import type { WriteLock } from '../git/lock';
import { atomically } from './database';
import { Disk, withoutBlocking } from './disk';
import { damagedSnapshot, type Entry, readSnapshot, writeEntry, writeRecord } from './entries';
import type { RepositoryState } from './repository-state';
import { retain } from './retained-files';
import { writeStored } from './store';
import type { FileState, Head, Snapshot } from './stored-state';

/** What a write may change, and so what has to be saved first. Whatever else changes is someone else's doing. */
export interface Scope {
  /** The Git commands that it runs, such as `merge`. They decide which hooks may run. */
  commands?: readonly string[] | undefined;
  /** The refs that it may move, each with where it will point: `null` if deleted, `undefined` if not known yet. */
  refs?: ReadonlyMap<string, string | null | undefined> | undefined;
  /** Where HEAD will be, if it leaves its branch. */
  head?: Head | undefined;
  /** The first line of each commit that `git commit` will be asked to make. */
  subjects?: readonly string[] | undefined;
  /** Sections of the configuration, such as `remote.origin`. Those of its branches need not be named. */
  config?: readonly string[] | undefined;
  /** The working files that it may write or delete, with whatever is in their way. */
  files?: readonly string[] | undefined;
  /** Git will overwrite every changed file without asking, as in a hard reset. */
  resetsFiles?: boolean | undefined;
  /** The paths whose staged content it may replace. */
  staged?: readonly string[] | 'any' | undefined;
  /** The stashes that it may drop or put back. */
  stashes?: readonly string[] | undefined;
  setAside?: Snapshot['setAside'] | undefined;
}

type Facts =
  | 'id'
  | 'kind'
  | 'plan'
  | 'undoes'
  | 'undoable'
  | 'pushMode'
  | 'pause'
  | 'allOrNothing'
  | 'returnsTo'
  | 'submodules';

/** What a write is about to do. Its `kind` is `action` unless it says otherwise. */
export interface Intent extends Scope, Pick<Entry, 'summary'>, Partial<Pick<Entry, Facts>> {
  /** How the repository stands, if the caller has just read that under the lock. */
  state?: RepositoryState;
  signal?: AbortSignal | undefined;
  onProgress?: ((text: string) => void) | undefined;
}

/** What this process saw before it let Git run. A transaction that is taken up after a crash has none of it. */
export interface LiveRun {
  startedAt: number;
  hooksMayRun: boolean;
  resetsFiles: boolean;
  stagesAnything: boolean;
  /** Git was stopped from outside, or could not write, so it may have left half of a file. */
  mayHavePartialWrites?: boolean;
  /** The stamp of each of the snapshot's bystanders. */
  unrelatedStamps: ReadonlyMap<string, string>;
  /** The tracked files that were edited already. */
  unstaged: ReadonlySet<string>;
}

/**
 * A write that is under way. It holds the lock, and its journal entry and snapshot are on the disk, so whatever
 * becomes of this process, what it replaces can be had back. Only `transact` and `resume` hand one out.
 */
export interface Transaction extends WriteLock {
  entry: Entry;
  snapshot: Snapshot;
  /** How each file looked when it was saved. One that differs now holds a newer save, and must not be replaced. */
  stamps: Map<string, string>;
  live: LiveRun | null;
}

/** Takes up a transaction that is paused, or whose process died. */
export function reopenTransaction(lock: WriteLock, entry: Entry): Transaction {
  const snapshot = readSnapshot(lock.repository, entry.id);
  if (!snapshot) throw damagedSnapshot(entry);
  return { ...lock, entry, snapshot, stamps: new Map(), live: null };
}

/** Writes the entry, with these changes, and its snapshot as they stand. */
export function saveTransaction(transaction: Transaction, change: Partial<Entry> = {}): void {
  const { repository, snapshot } = transaction;
  transaction.entry = { ...transaction.entry, ...change };
  atomically(repository, () => {
    writeEntry(repository, transaction.entry);
    writeRecord(repository, transaction.entry.id, { snapshot });
  });
}

export async function stampFiles(root: string, paths: Iterable<string>): Promise<Map<string, string>> {
  const [disk, stamps] = [new Disk(root), new Map<string, string>()];
  for await (const path of withoutBlocking(paths)) stamps.set(path, disk.stamp(path));
  return stamps;
}

/** Says, before it is added, that this stash is the transaction's own. */
export function declareStash(transaction: Transaction, id: string): void {
  transaction.snapshot.declared.stashes.push(id);
  saveTransaction(transaction);
}

/** Puts bytes in the store while the transaction lasts, and gives the file that `restore` makes of them. */
export async function keepAsFile(
  { repository, entry }: Transaction,
  bytes: Buffer,
  mode: number,
): Promise<FileState> {
  const id = blobId(repository, bytes);
  await writeStored(repository, 'kept', id, [bytes]);
  retain(repository, entry.id, [id]);
  return { kind: 'file', id, size: bytes.length, mode };
}
