import { isDeepStrictEqual } from 'node:util';
import { diffTrees } from '../git/commands/diff-tree';
import { asStages } from '../git/commands/index-state';
import { listCommitIds } from '../git/commands/rev-list';
import type { RepositoryContext } from '../journal/repository-state';
import { type Change, emptyState, type PartialState } from '../journal/stored-state';
import { refLabel } from '../schemas/git';
import { type Message, msg } from '../schemas/message';

/**
 * Returns the commit of each checkpoint, starting with number 0. An edit that was not committed has only that
 * one.
 */
async function commitsOf(
  { repository }: RepositoryContext,
  { before, after }: Change,
): Promise<(string | null)[]> {
  const [start = null, end] = [before.head?.commit, after.head?.commit];
  const made = end ? await listCommitIds(repository, { tips: [end], without: start ? [start] : [] }) : [];
  return [start, ...made.toReversed()];
}

/**
 * Computes where HEAD, its branch and the index move for a checkpoint. If the user has committed, pushed or
 * staged since the edit, they stay as they are and only the files are restored.
 */
export async function historyAtCheckpoint(
  context: RepositoryContext,
  change: Change,
  checkpoint: number,
): Promise<{ target: PartialState; notes: Message[] }> {
  const { repository, state } = context;
  const { before, after } = change;
  const target = emptyState();
  if (!before.head || state.head.ref !== after.head?.ref) return { target, notes: [] };
  const commits = await commitsOf(context, change);
  const reached = commits.indexOf(state.head.commit);
  const commit = commits[Math.min(checkpoint, reached)] ?? null;
  const taken = reached > checkpoint ? await diffTrees(repository, commit, state.head.commit) : [];
  const isRestaged = ({ path }: { path: string }) =>
    state.staged.has(path) && !isDeepStrictEqual(state.staged.get(path)?.stages, after.index.get(path));
  const pushed = state.refs.get(state.upstreams.get(state.head.ref ?? '') ?? '');
  const isPushed = pushed !== undefined && commits.indexOf(pushed) > checkpoint;
  if (reached === -1 || isPushed || taken.some(isRestaged)) {
    const note = msg`You have committed, staged or pushed since, so the branch stays, and the files go back as uncommitted changes.`;
    return { target, notes: [note] };
  }

  const notes: Message[] = [];
  for (const { path, from } of taken) target.index.set(path, before.index.get(path) ?? asStages(from));
  if (taken.length > 0) {
    target.head = { ref: state.head.ref, commit };
    if (state.head.ref) target.refs.set(state.head.ref, commit);
    notes.push(msg`The commits of the later batches are taken off the branch.`);
  }
  const [home, made] = [before.head.ref, state.head.ref];
  if (
    checkpoint === 0 &&
    home &&
    made &&
    home !== made &&
    state.refs.get(home) === commit &&
    !state.inUse.has(home)
  ) {
    target.head = before.head;
    target.refs.set(made, null);
    notes.push(msg`You return to ${refLabel(home)}, and the branch ${refLabel(made)} is deleted.`);
  }
  return { target, notes };
}
