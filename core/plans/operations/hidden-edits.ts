import { diffTrees, entryId, readTreeEntries } from '../../git/commands/diff-tree';
import type { IndexFlag } from '../../git/commands/index-state';
import { collidesWith } from '../../git/files/work-paths';
import { readText } from '../../git/run';
import {
  indexEntryOf,
  isSkipWorktree,
  type RepositoryContext,
  type RepositoryState,
} from '../../journal/repository-state';
import { restore } from '../../journal/restore';
import { emptyState } from '../../journal/stored-state';
import type { Transaction } from '../../journal/transaction';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';

/** Whether a file differs from the index after Git's conversions. Its raw bytes may differ only because of them. */
async function differsFromIndex(
  { repository, state, signal }: RepositoryContext,
  path: string,
): Promise<boolean> {
  const entry = indexEntryOf(
    state,
    path,
    await readTreeEntries(repository, state.head.commit, [path], signal),
  );
  const id = await readText(repository, ['hash-object', '--', path], { signal, expect: [128] });
  return !entry || id !== entryId(entry);
}

/**
 * Returns the context without the edits to `skip-worktree` files, which a hard reset and a stash leave alone. Like
 * Git, it refuses if going to `target` would have to write one of them.
 */
export async function ignoringSkippedFiles(
  context: RepositoryContext,
  target: string,
): Promise<RepositoryContext> {
  const { repository, state, signal } = context;
  const skipped = new Set(state.unstaged.filter((path) => isSkipWorktree(state, path)));
  if (skipped.size === 0) return context;
  const changes = await diffTrees(repository, state.head.commit, target, { signal });
  const isWritten = collidesWith([...changes.map(({ path }) => path), ...state.staged.keys()]);
  for (const path of [...skipped].filter(isWritten)) {
    skipped.delete(path);
    if (!(await differsFromIndex(context, path))) continue;
    throw new Refusal(
      'invalid_state',
      msg`${path} is marked skip-worktree and has edits, and Git would have to overwrite it.`,
      msg`Take the mark off with "git update-index --no-skip-worktree", or move the file away first.`,
    );
  }
  return { ...context, state: { ...state, unstaged: state.unstaged.filter((path) => !skipped.has(path)) } };
}

/**
 * Runs `work` with the index flags that hide edits removed. Git neither stashes nor reliably overwrites a hidden
 * edit.
 */
export async function withEditsVisible(
  transaction: Transaction,
  state: RepositoryState,
  target: string,
  work: () => Promise<unknown>,
) {
  const hidden = state.unstaged.filter(
    (path) => (state.flags.get(path) ?? 'intent-to-add') !== 'intent-to-add',
  );
  const setFlags = (paths: string[], flagOf: (path: string) => IndexFlag | null) =>
    restore(
      transaction,
      { ...emptyState(), flags: new Map(paths.map((path) => [path, flagOf(path)])) },
      state,
    );
  await setFlags(hidden, () => null);
  await work();
  const staying = await readTreeEntries(transaction.repository, target, hidden);
  await setFlags([...staying.keys()], (path) => state.flags.get(path) ?? null);
}
