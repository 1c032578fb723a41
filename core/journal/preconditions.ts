import { noCommitsYet } from '../git/commands/rev-parse';
import { type GitOperation, refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { conflictedPaths, type RepositoryState } from './repository-state';

/** Returns HEAD's commit, and refuses if there is none yet. */
export function requireCommit({ head }: RepositoryState): string {
  if (head.commit) return head.commit;
  throw noCommitsYet();
}

export function requireNoConflicts(state: RepositoryState): void {
  const [path] = conflictedPaths(state);
  if (path === undefined) return;
  throw new Refusal(
    'conflict',
    msg`${path} still has a conflict.`,
    msg`Resolve and stage it, then try again.`,
  );
}

export function stoppedPartWay(operation: GitOperation): Refusal {
  return new Refusal(
    'invalid_state',
    msg`git ${operation} has stopped part-way here.`,
    msg`Continue or abort it first.`,
  );
}

/** Refuses if a Git command has stopped part-way, or a file has a conflict. */
export function requireNothingInProgress(state: RepositoryState): void {
  if (state.operation) throw stoppedPartWay(state.operation);
  requireNoConflicts(state);
}

/** Refuses if another working tree has this branch checked out. */
export function requireNotInUse({ inUse }: RepositoryState, ref: string): void {
  const folder = inUse.get(ref);
  if (folder === undefined) return;
  throw new Refusal(
    'invalid_state',
    msg`${refLabel(ref)} is checked out in ${folder}.`,
    msg`Switch that working tree to another branch first.`,
  );
}
