import { relative } from 'node:path';
import { z } from 'zod';
import { workPathSchema } from '../git/files/work-paths';
import type { Repository } from '../git/repository';
import { objectIdSchema } from '../schemas/git';
import { entryKinds } from '../schemas/journal';
import { messageSchema, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { atomically, query, queryColumn } from './database';
import { fromJson, storeIdSchema, toJson } from './store';
import { type Change, changeSchema, type Snapshot, snapshotSchema } from './stored-state';

export const commentCharacters = ['#', ';', '%', '!', '$', '^', '&', '|'] as const;

const pauseSchema = z.object({
  in: z.enum(['rebase', 'merge', 'cherry-pick', 'revert']),
  /** Set where a line of some message begins with the usual one, and Git would strip it. */
  commentCharacter: z.enum(commentCharacters).optional(),
});
export type Pause = z.infer<typeof pauseSchema>;

export const entrySchema = z.object({
  id: storeIdSchema,
  /** Its place in the journal. A clock can be set back. */
  sequence: z.int(),
  kind: z.enum(entryKinds),
  summary: messageSchema,
  state: z.enum(['running', 'paused', 'giving-back', 'done', 'failed', 'aborted', 'forgotten']),
  createdAt: z.iso.datetime(),
  plan: storeIdSchema.nullable(),
  undoes: z.array(storeIdSchema),
  undoable: z.boolean(),
  pushMode: z.enum(['only', 'afterwards']).optional(),
  /** The push that follows its local part, until the remote has accepted it. */
  pushState: z.enum(['under-way', 'unconfirmed']).optional(),
  pause: pauseSchema.optional(),
  /** If it is interrupted, it can only be put back. */
  allOrNothing: z.boolean().optional(),
  /** It took an edit back to one of its checkpoints. */
  returnsTo: z.object({ entry: storeIdSchema, checkpoint: z.int() }).optional(),
  worktree: z.string(),
  /** Tells working trees apart even after the repository has been moved. */
  worktreeKey: z.string(),
  /** Whether it changed HEAD, the index or files, rather than only what all working trees share. */
  isWorktreeLocal: z.boolean(),
  /** The stop of a merge, rebase or the like that it was made in. It can be undone only there. */
  duringStop: z.string().nullable(),
  refs: z.array(z.object({ name: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
  fileCount: z.int(),
  /** Uncommitted files that it has taken off the working tree, and not yet given back. */
  setAside: z.int().optional(),
  /** Uncommitted work that it gave back with conflicts. */
  conflictedWork: z.array(z.string()).optional(),
  /** Someone else committed on top of it while it ran, in this branch or `HEAD`. */
  refMovedByOthers: z.string().optional(),
  /** The tips of the commits that it made. */
  newTips: z.array(objectIdSchema).optional(),
  /** What it did in submodules: an entry in the journal of each, in order. */
  submodules: z.array(z.object({ path: workPathSchema, entry: storeIdSchema })).optional(),
  /** Its working tree was removed before it ended. */
  lostWorktree: z.boolean().optional(),
});
export type Entry = z.infer<typeof entrySchema>;

const entriesPerRead = 200;

function select(repository: Repository, condition: string, ...values: (string | number)[]): Entry[] {
  return queryColumn(repository, `SELECT json FROM entries WHERE ${condition}`, ...values).flatMap(
    (json) => fromJson(entrySchema, json) ?? [],
  );
}

export function readEntry(repository: Repository, id: string | null): Entry | null {
  return select(repository, 'id = ?', id ?? '')[0] ?? null;
}

/** Finds an entry by its own id, or by its plan's. */
export function findEntry(repository: Repository, id: string): Entry {
  const entry = readEntry(repository, id) ?? select(repository, 'plan = ? ORDER BY sequence DESC', id)[0];
  if (entry && entry.state !== 'forgotten') return entry;
  throw new Refusal('not_found', msg`The journal has no entry ${id}.`, msg`Look in the journal for its id.`);
}

/** Every entry, newest first. Only as many are read as are asked for. */
export function* readEntries(repository: Repository): Generator<Entry> {
  const sql = `SELECT sequence, json FROM entries WHERE sequence < ? ORDER BY sequence DESC LIMIT ${entriesPerRead}`;
  for (let rows = query(repository, sql, Infinity); rows.length > 0; ) {
    for (const { json } of rows) {
      const entry = fromJson(entrySchema, json);
      if (entry) yield entry;
    }
    rows = query(repository, sql, Number(rows.at(-1)?.sequence));
  }
}

/** The entries of all working trees that have not ended, or whose push has not, newest first. */
export function listActiveEntries(repository: Repository): Entry[] {
  return select(repository, 'is_active = 1').sort((one, other) => other.sequence - one.sequence);
}

/** Some of the ended entries that were made before a time. */
export function entriesBefore(repository: Repository, time: Date): Entry[] {
  return select(repository, 'created_at < ? AND +is_active = 0 LIMIT ?', time.toISOString(), entriesPerRead);
}

/** The entries that have undone this one, whether or not they have been undone themselves. */
export function undosOf(repository: Repository, id: string): Entry[] {
  return select(repository, 'id IN (SELECT entry FROM undoes WHERE undone = ?)', id);
}

/** Tests whether an entry stands undone: an undo counts unless it has been undone itself. */
export function createUndoneTest(repository: Repository): (entry: Entry) => boolean {
  const known = new Map<string, boolean>();
  return function isUndone({ id, sequence }): boolean {
    const counts = (undo: Entry) =>
      undo.sequence > sequence && (undo.state === 'done' || undo.state === 'forgotten') && !isUndone(undo);
    if (!known.has(id)) known.set(id, undosOf(repository, id).some(counts));
    return known.get(id) === true;
  };
}

export function nextSequence(repository: Repository): number {
  return Number(query(repository, 'SELECT max(sequence) AS last FROM entries')[0]?.last ?? 0) + 1;
}

export function writeEntry(repository: Repository, entry: Entry): void {
  const { id, sequence, plan, createdAt } = entry;
  const isActive = Number(isOpen(entry) || isPushing(entry));
  atomically(repository, () => {
    query(
      repository,
      'REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)',
      id,
      sequence,
      plan,
      createdAt,
      isActive,
      toJson(entry),
    );
    for (const undone of entry.undoes)
      query(repository, 'INSERT OR IGNORE INTO undoes VALUES (?, ?)', undone, id);
  });
}

export function deleteEntry(repository: Repository, id: string): void {
  query(repository, 'DELETE FROM entries WHERE id = ?', id);
  query(repository, 'DELETE FROM undoes WHERE entry = ?', id);
  writeRecord(repository, id, {});
}

export function readSnapshot(repository: Repository, id: string): Snapshot | null {
  return fromJson(
    snapshotSchema,
    query(repository, 'SELECT snapshot FROM records WHERE entry = ?', id)[0]?.snapshot,
  );
}

export function readChange(repository: Repository, id: string): Change | null {
  return fromJson(
    changeSchema,
    query(repository, 'SELECT change FROM records WHERE entry = ?', id)[0]?.change,
  );
}

/** Replaces an entry's snapshot or change with what is given. */
export function writeRecord(
  repository: Repository,
  id: string,
  { snapshot, change }: { snapshot?: Snapshot; change?: Change },
): void {
  if (!snapshot && !change) query(repository, 'DELETE FROM records WHERE entry = ?', id);
  else
    query(
      repository,
      'REPLACE INTO records VALUES (?, ?, ?)',
      id,
      snapshot ? toJson(snapshot) : null,
      change ? toJson(change) : null,
    );
}

export function worktreeKey({ commonDir, gitDir }: Repository): string {
  return relative(commonDir, gitDir);
}

export function isInThisWorktree(repository: Repository, entry: Entry): boolean {
  return entry.worktreeKey === worktreeKey(repository);
}

/** Some process is working on it, or died doing so. */
export function isRunning({ state }: Entry): boolean {
  return state === 'running' || state === 'giving-back';
}

export function isOpen(entry: Entry): boolean {
  return entry.state === 'paused' || isRunning(entry);
}

/** Its local part is done, and the push that was to follow failed, was interrupted or never began. */
export function hasUnconfirmedPush({ pushState }: Entry): boolean {
  return pushState === 'unconfirmed';
}

export function isPushing({ pushState }: Entry): boolean {
  return pushState === 'under-way';
}

export function damagedSnapshot(entry: Entry): Refusal {
  return new Refusal(
    'storage_failed',
    msg`The snapshot of journal entry ${entry.id} is missing or damaged.`,
    msg`Forget the entry. Git's reflog may still have its commits.`,
  );
}
