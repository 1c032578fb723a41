import { relative } from 'node:path';
import { z } from 'zod';
import { workPathSchema } from '../git/files/work-paths';
import type { Repository } from '../git/repository';
import { objectIdSchema } from '../schemas/git';
import { entryKinds, type ListChoice, type RecordsChoice, recordCauses } from '../schemas/journal';
import { messageSchema, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { atomically, query, queryColumn } from './database';
import { fromJson, storeIdSchema, toJson } from './store';
import { type Change, changeSchema, type Snapshot, snapshotSchema } from './stored-state';

export const commentCharacters = ['#', ';', '%', '!', '$', '^', '&', '|'] as const;

const pauseSchema = z.object({
  in: z.enum(['rebase', 'merge', 'cherry-pick', 'revert']),
  /** Replaces `core.commentChar` when a message has a line that begins with it, which Git would strip. */
  commentCharacter: z.enum(commentCharacters).optional(),
});
/** Says that a write may stop part-way, as a rebase does at a conflict, and what is needed to continue it. */
export type Pause = z.infer<typeof pauseSchema>;

export const entrySchema = z.object({
  id: storeIdSchema,
  /** Its position in the journal. Times are not used for ordering, because a clock can be set back. */
  sequence: z.int(),
  kind: z.enum(entryKinds),
  summary: messageSchema,
  /** In `giving-back`, Git is done and set-aside work is being restored. `forgotten` marks a deleted undo. */
  state: z.enum(['running', 'paused', 'giving-back', 'done', 'failed', 'aborted', 'forgotten']),
  createdAt: z.iso.datetime(),
  plan: storeIdSchema.nullable(),
  /** The ids of the entries that this one undid. */
  undoes: z.array(storeIdSchema),
  undoable: z.boolean(),
  /** It only staged or unstaged, or undid that. Such entries are many, so lists and scripts can leave them out. */
  isStaging: z.boolean().optional(),
  /** It made a commit from the commit box, which gets the message back if the entry is undone. */
  commit: z.enum(['new', 'amend']).optional(),
  /** Whether it is `only` a push, or pushes `afterwards`, once its local part is done. */
  pushMode: z.enum(['only', 'afterwards']).optional(),
  /** How far the push that follows its local part has come. It is unset once the remote has accepted it. */
  pushState: z.enum(['under-way', 'unconfirmed']).optional(),
  /** It deleted this ref from a remote. The entry keeps the object, so that it can be pushed back. */
  deletedFromRemote: z.object({ remote: z.string(), ref: z.string(), id: objectIdSchema }).optional(),
  pause: pauseSchema.optional(),
  /** If it is interrupted, it can be rolled back but not finished. */
  allOrNothing: z.boolean().optional(),
  /** It took an edit back to one of its checkpoints. */
  returnsTo: z.object({ entry: storeIdSchema, checkpoint: z.int() }).optional(),
  worktree: z.string(),
  /** Tells working trees apart even after the repository has been moved. */
  worktreeKey: z.string(),
  /** It changed HEAD, the index or files, and so can be undone only in its own working tree. */
  isWorktreeLocal: z.boolean(),
  /** The stop of a merge, rebase or pick during which it ran, from `identifyStop`. It can be undone only there. */
  duringStop: z.string().nullable(),
  refs: z.array(z.object({ name: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
  /** How many files can be taken out of it. */
  fileCount: z.int(),
  /** How many uncommitted files it has taken off the working tree and not yet given back. */
  setAsideCount: z.int().optional(),
  /** The paths of uncommitted work that it gave back with conflicts. */
  conflictedWork: z.array(z.string()).optional(),
  /** The branch, or `HEAD`, in which someone else committed on top of it while it ran. */
  refMovedByOthers: z.string().optional(),
  /** The commit that HEAD was at when it ended. */
  headAfter: objectIdSchema.nullable().optional(),
  /** The tips of the commits that it created. */
  newTips: z.array(objectIdSchema).optional(),
  /** The entries that it made in the journals of submodules, oldest first. */
  submodules: z.array(z.object({ path: workPathSchema, entry: storeIdSchema })).optional(),
  /** Its working tree was removed before it ended. */
  lostWorktree: z.boolean().optional(),
  /** Set if its kind is `record`. */
  record: z
    .object({
      cause: z.enum(recordCauses),
      /** Someone asked for it, with this label or an empty one. */
      label: z.string().optional(),
      /** What had disappeared when it was made, and the record that still has it. */
      loss: z
        .object({ keptIn: storeIdSchema, files: z.int(), stashes: z.int(), branches: z.int() })
        .optional(),
      /** Work that only it holds may have been lost at this time. It is never thinned out, and ages from then. */
      pinnedAt: z.iso.datetime().optional(),
      /** Its lost work has been brought back or declined. */
      isAnswered: z.boolean().optional(),
    })
    .optional(),
});
/**
 * The journal's record of one write: what it was, how far it has come, and whether it can be undone. An open entry
 * has a `Snapshot` stored beside it, and an ended one has a `Change`.
 */
export type Entry = z.infer<typeof entrySchema>;

const entriesPerRead = 200;

/** An SQL condition on a row of `entries`. A damaged row does not meet it. */
export const isStagingRow = "iif(json_valid(json), json ->> 'isStaging' IS 1, 0)";

/** A record has no plan, so that column holds this and its working tree's key, and the index finds its records. */
export const recordsPrefix = 'records:';
export const isRecordRow = `ifnull(plan GLOB '${recordsPrefix}*', 0)`;

const recordFact = (name: string) => `iif(json_valid(json), json ->> '$.record.${name}', NULL)`;
/** The condition that a record has to meet to be listed. */
const listedRecords: Record<RecordsChoice, string> = {
  none: '0',
  notable: `${recordFact('cause')} IS 'outside' OR ${recordFact('label')} > ''`,
  'not-own': `${recordFact('cause')} IS NOT 'own' OR ${recordFact('label')} NOT NULL`,
  all: '1',
};

export function selectEntries(
  repository: Repository,
  condition: string,
  ...values: (string | number)[]
): Entry[] {
  return queryColumn(repository, `SELECT json FROM entries WHERE ${condition}`, ...values).flatMap(
    (json) => fromJson(entrySchema, json) ?? [],
  );
}

export function readEntry(repository: Repository, id: string | null): Entry | null {
  return selectEntries(repository, 'id = ?', id ?? '')[0] ?? null;
}

/** Finds an entry by its own id, or by its plan's. */
export function findEntry(repository: Repository, id: string): Entry {
  const entry =
    readEntry(repository, id) ?? selectEntries(repository, 'plan = ? ORDER BY sequence DESC', id)[0];
  if (entry && entry.state !== 'forgotten') return entry;
  throw new Refusal('not_found', msg`The journal has no entry ${id}.`, msg`Look in the journal for its id.`);
}

/** Yields every entry, newest first. Rows are read in batches, only as far as the caller goes. */
export function* readEntries(
  repository: Repository,
  { skipsStaging = false, records = 'none' }: ListChoice = {},
): Generator<Entry> {
  const condition = `AND (NOT ${isRecordRow} OR ${listedRecords[records]}) ${skipsStaging ? `AND NOT ${isStagingRow}` : ''}`;
  const sql = `SELECT sequence, json FROM entries WHERE sequence < ? ${condition} ORDER BY sequence DESC LIMIT ${entriesPerRead}`;
  for (let rows = query(repository, sql, Infinity); rows.length > 0; ) {
    for (const { json } of rows) {
      const entry = fromJson(entrySchema, json);
      if (entry) yield entry;
    }
    rows = query(repository, sql, Number(rows.at(-1)?.sequence));
  }
}

/** Lists the entries of all working trees that are open or still pushing, newest first. */
export function listActiveEntries(repository: Repository): Entry[] {
  return selectEntries(repository, 'is_active = 1').sort((one, other) => other.sequence - one.sequence);
}

/** Returns the ids of the running entries. To a caller that holds the lock, these are the interrupted ones. */
export function listRunningIds(repository: Repository): Set<string> {
  return new Set(listActiveEntries(repository).flatMap((entry) => (isRunning(entry) ? entry.id : [])));
}

/** Lists one batch of the ended entries that were created before a time. */
export function entriesBefore(repository: Repository, time: Date): Entry[] {
  return selectEntries(
    repository,
    'created_at < ? AND +is_active = 0 LIMIT ?',
    time.toISOString(),
    entriesPerRead,
  );
}

/** Lists the entries that undid this one, including any that have been undone themselves. */
export function undosOf(repository: Repository, id: string): Entry[] {
  return selectEntries(repository, 'id IN (SELECT entry FROM undoes WHERE undone = ?)', id);
}

/** Returns a function that says whether an entry is undone now. An undo that was itself undone does not count. */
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
  const { id, sequence, createdAt } = entry;
  const plan = entry.record ? recordsPrefix + entry.worktreeKey : entry.plan;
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

/** Replaces the snapshot or change that is stored for an entry. With neither given, it deletes them. */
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

/** Identifies a working tree within its repository. It is empty for the main one. */
export function worktreeKey({ commonDir, gitDir }: Repository): string {
  return relative(commonDir, gitDir);
}

export function isInThisWorktree(repository: Repository, entry: Entry): boolean {
  return entry.worktreeKey === worktreeKey(repository);
}

/** Whether a process is working on the entry, or died while doing so. */
export function isRunning({ state }: Entry): boolean {
  return state === 'running' || state === 'giving-back';
}

/** Whether the entry has not ended: it is running, paused or was interrupted. */
export function isOpen(entry: Entry): boolean {
  return entry.state === 'paused' || isRunning(entry);
}

/** Whether the entry's local part is done, but its push failed, was interrupted or never began. */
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

export function lostCommits({ summary }: Entry): Refusal {
  return new Refusal(
    'not_found',
    msg`Git no longer has the history that this entry rests on: ${summary}`,
    msg`Fetch it from a remote that has it, or take the files that you need out of the snapshot one by one.`,
  );
}
