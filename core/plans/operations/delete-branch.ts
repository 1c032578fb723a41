import { requireNotInUse } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { refLabel } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { singleCommand } from '../commands';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';

function rehearseDeleteBranch(
  { state }: RepositoryContext,
  { branch }: OperationOf<'delete-branch'>,
): Rehearsal {
  const ref = [`refs/heads/${branch}`, branch].find(
    (name) => name.startsWith('refs/heads/') && state.refs.has(name),
  );
  if (!ref) {
    throw new Refusal('not_found', msg`There is no local branch named ${branch}.`, msg`Check the spelling.`);
  }
  if (ref === state.head.ref) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} is the current branch.`,
      msg`Switch to another branch first.`,
    );
  }
  requireNotInUse(state, ref);
  return {
    summary: msg`Delete branch ${refLabel(ref)}`,
    ...singleCommand(['branch', '--delete', '--force', '--', refLabel(ref)]),
    refs: new Map([[ref, null]]),
    dependsOn: ref,
  };
}

export const deleteBranchOperation: OperationDeclaration<'delete-branch'> = {
  rehearse: rehearseDeleteBranch,
  traits: () => ({
    runsDuringPause: false,
    dependsOnUntrackedFiles: false,
    previewsWorkingFiles: false,
    movesSubmodules: false,
  }),
};
