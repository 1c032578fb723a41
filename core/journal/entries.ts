import { relative } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import { entryKinds } from '../schemas/journal';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { changeSchema, snapshotSchema } from './state';
import { documents, storeIdSchema } from './store';

export const commentCharacters = ['#', ';', '%', '!', '$', '^', '&', '|'] as const;

const pauseSchema = z.object({
  in: z.enum(['rebase', 'merge', 'cherry-pick', 'revert']),
  /** Set where a line of some message begins with the usual one, and Git would strip it. */
  commentCharacter: z.enum(commentCharacters).optional(),
});
export type Pause = z.infer<typeof pauseSchema>;

const entrySchema = z.object({
  id: storeIdSchema,
  /** Its place in the journal. A clock can be set back. */
  sequence: z.int(),
  kind: z.enum(entryKinds),
  summary: z.string(),
  state: z.enum(['running', 'paused', 'giving-back', 'done', 'failed', 'aborted', 'forgotten']),
  createdAt: z.iso.datetime(),
  plan: storeIdSchema.nullable(),
  undoes: z.array(storeIdSchema),
  undoable: z.boolean(),
  pushes: z.enum(['only', 'afterwards']).optional(),
  /** The push that follows its local part, until the remote has accepted it. */
  push: z.enum(['under-way', 'unconfirmed']).optional(),
  pause: pauseSchema.optional(),
  /** If it is interrupted, it can only be put back. */
  allOrNothing: z.boolean().optional(),
  /** It took an edit back to one of its checkpoints. */
  returnsTo: z.object({ entry: storeIdSchema, checkpoint: z.int() }).optional(),
  worktree: z.string(),
  /** Tells working trees apart even after the repository has been moved. */
  worktreeKey: z.string(),
  /** Whether it changed HEAD, the index or files, rather than only what all working trees share. */
  local: z.boolean(),
  /** The stop of a merge, rebase or the like that it was made in. It can be undone only there. */
  during: z.string().nullable(),
  refs: z.array(z.object({ name: z.string(), from: z.string().nullable(), to: z.string().nullable() })),
  fileCount: z.int(),
  /** Commits and tags that a private ref keeps from `git gc`. `^1` is the commit that a stash was made on. */
  pins: z.array(z.string().regex(/^[0-9a-f]{40,64}(?:\^1)?$/)),
});
export type Entry = z.infer<typeof entrySchema>;

export const entryFiles = documents('journal', '.json', entrySchema);
export const snapshotFiles = documents('content', '.snapshot.json', snapshotSchema);
export const changeFiles = documents('content', '.change.json', changeSchema);

/** Newest first. */
export function readEntries(repository: Repository): Entry[] {
  return entryFiles.readAll(repository).sort((one, other) => other.sequence - one.sequence);
}

/** Finds an entry by its own id, or by its plan's. */
export function findEntry(entries: readonly Entry[], id: string): Entry {
  const entry = entries.find((candidate) => candidate.id === id || candidate.plan === id);
  if (entry && entry.state !== 'forgotten') return entry;
  throw new Refusal('not_found', msg`The journal has no entry ${id}.`, msg`Look in the journal for its id.`);
}

export function worktreeKey({ commonDir, gitDir }: Repository): string {
  return relative(commonDir, gitDir);
}

export function isHere(repository: Repository, entry: Entry): boolean {
  return entry.worktreeKey === worktreeKey(repository);
}

/** Some process is working on it, or died doing so. */
export function isUnderWay({ state }: Entry): boolean {
  return state === 'running' || state === 'giving-back';
}

export function isOpen(entry: Entry): boolean {
  return entry.state === 'paused' || isUnderWay(entry);
}

/** Its local part is done, and the push that was to follow failed, was interrupted or never began. */
export function lacksPush({ push }: Entry): boolean {
  return push === 'unconfirmed';
}

export function isPushing({ push }: Entry): boolean {
  return push === 'under-way';
}

/** The entries that stand undone: an undo counts unless it has been undone itself. */
export function undoneEntries(newestFirst: readonly Entry[]): Set<string> {
  const undone = new Set<string>();
  for (const { id, state, undoes } of newestFirst) {
    if (undone.has(id) || (state !== 'done' && state !== 'forgotten')) continue;
    for (const earlier of undoes) undone.add(earlier);
  }
  return undone;
}

export function damagedSnapshot(entry: Entry): Refusal {
  return new Refusal(
    'storage_failed',
    msg`The snapshot of journal entry ${entry.id} is missing or damaged.`,
    msg`Forget the entry. Git's reflog may still have its commits.`,
  );
}
