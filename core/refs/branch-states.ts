import { readBranchStates } from '../git/branches/states';
import type { Repository } from '../git/repository';
import { refLabel } from '../schemas/git';
import type { BranchStates } from '../schemas/refs';
import { hasCode } from '../schemas/refusal';
import { isProtectedBranch, readTeamRules } from '../settings/team-rules';

/** Reads the states of all local or all remote branches, in the background, and marks those that the team protects. */
export async function listBranchStates(
  repository: Repository,
  kind: 'branch' | 'remote',
  options: Parameters<typeof readBranchStates>[2],
): Promise<BranchStates> {
  const prefix = kind === 'branch' ? 'refs/heads/' : 'refs/remotes/';
  const states = await readBranchStates(
    { ...repository, lowPriority: true },
    (ref) => ref.startsWith(prefix),
    options,
  );
  try {
    const rules = await readTeamRules(repository);
    for (const state of states.branches)
      if (isProtectedBranch(rules, refLabel(state.ref))) state.isProtected = true;
  } catch (error) {
    // The card of a plan that deletes a branch says that the rules could not be read.
    if (!hasCode(error, 'invalid_settings')) throw error;
  }
  return states;
}
