import type { RepositoryContext } from '../../journal/repository-state';
import type { Rehearsal } from '../rehearsal';
import type { PlanOperation } from '../stored-plan';
import { rehearseCommit } from './commit';
import { rehearseDeleteBranch } from './delete-branch';
import { rehearseDiscard } from './discard';
import { rehearseDropStash } from './drop-stash';
import { rehearseEdit } from './edit';
import { rehearseMerge } from './merge';
import { rehearsePick } from './pick';
import { rehearsePush } from './push';
import { rehearseRebase } from './rebase';
import { rehearseReset } from './reset';
import { rehearseSwitch } from './switch';
import { rehearseSync } from './sync';

export async function rehearse(context: RepositoryContext, operation: PlanOperation): Promise<Rehearsal> {
  switch (operation.kind) {
    case 'reset':
      return rehearseReset(context, operation);
    case 'rebase':
      return rehearseRebase(context, operation);
    case 'revert':
    case 'cherry-pick':
      return rehearsePick(context, operation);
    case 'merge':
      return rehearseMerge(context, operation);
    case 'sync':
      return rehearseSync(context, operation);
    case 'push':
      return rehearsePush(context, operation);
    case 'switch':
      return rehearseSwitch(context, operation);
    case 'delete-branch':
      return rehearseDeleteBranch(context, operation);
    case 'discard':
      return rehearseDiscard(context, operation);
    case 'drop-stash':
      return rehearseDropStash(context, operation);
    case 'commit':
      return rehearseCommit(context, operation);
    case 'edit':
      return rehearseEdit(context, operation);
  }
}
