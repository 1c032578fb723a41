import { noCommitsYet } from '../git/commands/rev-parse';
import { refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { type Checkpoint, conflictedPaths } from './checkpoint';

export function requireCommit({ head }: Checkpoint): string {
  if (head.commit) return head.commit;
  throw noCommitsYet();
}

export function requireNoConflicts(now: Checkpoint): void {
  const [path] = conflictedPaths(now);
  if (path === undefined) return;
  throw new Refusal(
    'conflict',
    msg`${path} still has a conflict.`,
    msg`Resolve and stage it, then try again.`,
  );
}

export function requireSettled(now: Checkpoint): void {
  if (now.operation) {
    throw new Refusal(
      'invalid_state',
      msg`git ${now.operation} has stopped part-way here.`,
      msg`Continue or abort it first.`,
    );
  }
  requireNoConflicts(now);
}

export function requireNotInUse({ inUse }: Checkpoint, ref: string): void {
  const folder = inUse.get(ref);
  if (folder === undefined) return;
  throw new Refusal(
    'invalid_state',
    msg`${refLabel(ref)} is checked out in ${folder}.`,
    msg`Switch that working tree to another branch first.`,
  );
}
