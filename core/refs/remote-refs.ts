import { withoutLock } from '../git/lock';
import { deleteRemoteRef } from '../git/remotes/push';
import type { TransportOptions } from '../git/remotes/transport';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { isProtectedBranch, readTeamRules } from '../settings/team-rules';

/** Deletes a branch or a tag from a remote, unless the team protects it. Returns the id that would restore it. */
export async function deleteFromRemote(
  repository: Repository,
  target: { remote: string; ref: string; commit: string },
  options: TransportOptions = {},
): Promise<string> {
  const branch = /^refs\/heads\/(.+)$/.exec(target.ref)?.[1];
  if (branch && isProtectedBranch(await readTeamRules(repository), branch)) {
    throw new Refusal(
      'not_allowed',
      msg`gitmanager.yaml protects ${branch}, so it cannot be deleted from a remote.`,
      msg`Ask your team before taking it off protectedBranches.`,
    );
  }
  return deleteRemoteRef(withoutLock(repository), target, options);
}
