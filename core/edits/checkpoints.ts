import type { Repository } from '../git/repository';
import {
  createUndoneTest,
  damagedSnapshot,
  findEntry,
  isInThisWorktree,
  readChange,
  readEntries,
  readEntry,
} from '../journal/entries';
import { waitForIndex } from '../journal/git-locks';
import { requireNothingInProgress } from '../journal/preconditions';
import { openJournal } from '../journal/refresh';
import { type RepositoryContext, readRepositoryState } from '../journal/repository-state';
import { restore, scopeOfRestoring, withObstaclesRemoved } from '../journal/restore';
import { versionOf } from '../journal/store';
import { transact } from '../journal/transact';
import { keepAsFile } from '../journal/transaction';
import { requireAsShown } from '../journal/undo';
import { findUnfinished, unfinishedRefusal } from '../journal/unfinished';
import { withJournal } from '../journal/with-journal';
import type { CheckpointPreview, EditCheckpoint } from '../schemas/edit';
import { refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { filesAtCheckpoint } from './checkpoint-files';
import { historyAtCheckpoint } from './checkpoint-history';
import { readStoredEdit, type StoredEdit } from './stored-edit';

interface CheckpointRequest {
  id: string;
  checkpoint: number;
}

/** Counts the batches of an applied edit that have not been taken back. */
function countAppliedBatches(repository: Repository, { entry, edit }: StoredEdit): number {
  const [isUndone, since] = [
    createUndoneTest(repository),
    readEntry(repository, entry)?.sequence ?? Infinity,
  ];
  const kept: number[] = [];
  for (const later of readEntries(repository)) {
    if (later.sequence <= since) break;
    if (later.state === 'done' && later.returnsTo?.entry === entry && !isUndone(later))
      kept.push(later.returnsTo.checkpoint);
  }
  return Math.min(edit.run?.batches.length ?? 0, ...kept);
}

/** Lists an applied edit's checkpoints: the state before each batch, and the state after the last. */
export function listCheckpoints(repository: Repository, stored: StoredEdit): EditCheckpoint[] {
  const standing = countAppliedBatches(repository, stored);
  const names = ['', ...(stored.edit.run?.batches ?? []).map(({ name }) => name)];
  return names.map((name, number) => ({ number, name, canGoBack: number < standing }));
}

function findApplied({ repository, state }: RepositoryContext, stored: StoredEdit, checkpoint: number) {
  const entry = findEntry(repository, stored.entry ?? stored.id);
  const isApplied =
    entry.state === 'done' && !createUndoneTest(repository)(entry) && isInThisWorktree(repository, entry);
  const later = stored.edit.run?.batches.slice(checkpoint, countAppliedBatches(repository, stored)) ?? [];
  if (!isApplied || later.length === 0) {
    throw new Refusal(
      'invalid_state',
      msg`Plan ${stored.id} has no checkpoint ${checkpoint} to go back to here.`,
      msg`Look at the plan for its checkpoints.`,
    );
  }
  const change = readChange(repository, entry.id);
  if (!change) throw damagedSnapshot(entry);
  requireNothingInProgress(state);
  const branch = change.after.head?.ref ?? stored.head.split(' ')[0] ?? '';
  if (state.refs.has(branch) && state.head.ref !== branch) {
    throw new Refusal(
      'invalid_state',
      msg`This edit was made on ${refLabel(branch)}.`,
      msg`Switch to that branch first.`,
    );
  }
  const paths = new Set(later.flatMap((batch) => batch.paths));
  return { entry, change, edited: stored.operation.files.filter(({ path }) => paths.has(path)) };
}

async function prepare(repository: Repository, { id, checkpoint }: CheckpointRequest) {
  const stored = readStoredEdit(repository, id);
  const context = { repository, state: await readRepositoryState(repository) };
  const { entry, change, edited } = findApplied(context, stored, checkpoint);
  const files = await filesAtCheckpoint(context, entry.id, change, edited);
  const { target: history, notes } = await historyAtCheckpoint(context, change, checkpoint);
  const target = await withObstaclesRemoved(repository, { ...history, files: files.targets });
  const obstacles = [...target.files.keys()].filter((path) => !files.targets.has(path));
  const preview: CheckpointPreview = {
    summary:
      checkpoint === 0
        ? msg`Undo: ${entry.summary}`
        : msg`Go back to checkpoint ${checkpoint} of: ${entry.summary}`,
    files: [...target.files.keys()].sort(),
    merged: [...files.merged.keys()].sort(),
    overwrites: [...files.overwrites, ...obstacles].sort(),
    notes,
    version: versionOf([checkpoint, target, files.current]),
  };
  return { state: context.state, entry, target, merged: files.merged, preview };
}

/** Describes what going back to a checkpoint would change, without changing anything. */
export async function previewCheckpoint(
  repository: Repository,
  request: CheckpointRequest,
): Promise<CheckpointPreview> {
  await openJournal(repository);
  return (await prepare(repository, request)).preview;
}

/**
 * Reverts the batches after a checkpoint, and nothing else. This is recorded in the journal, so it can be
 * undone.
 */
export function goBackToCheckpoint(
  repository: Repository,
  request: CheckpointRequest & { version?: string | undefined },
) {
  return withJournal(repository, async (lock): Promise<CheckpointPreview> => {
    const unfinished = await findUnfinished(lock);
    if (unfinished) throw unfinishedRefusal(unfinished);
    await waitForIndex(repository);
    const { state, entry, target, merged, preview } = await prepare(repository, request);
    requireAsShown(preview, request.version);
    const { checkpoint } = request;
    const kind =
      checkpoint === 0
        ? { kind: 'undo' as const, undoes: [entry.id] }
        : { kind: 'action' as const, returnsTo: { entry: entry.id, checkpoint } };
    const intent = {
      ...kind,
      ...scopeOfRestoring(target, state),
      state,
      summary: preview.summary,
      allOrNothing: true,
    };
    await transact(lock, intent, async (transaction) => {
      for (const [path, { bytes, mode }] of merged)
        target.files.set(path, await keepAsFile(transaction, bytes, mode));
      await restore(transaction, target, state);
    });
    return preview;
  });
}
