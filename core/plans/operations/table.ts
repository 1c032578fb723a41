import type { Rehearsal, Stage } from '../rehearsal';
import type { Planned } from '../stored-plan';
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

export async function rehearse(stage: Stage, operation: Planned): Promise<Rehearsal> {
  switch (operation.kind) {
    case 'reset':
      return rehearseReset(stage, operation);
    case 'rebase':
      return rehearseRebase(stage, operation);
    case 'revert':
    case 'cherry-pick':
      return rehearsePick(stage, operation);
    case 'merge':
      return rehearseMerge(stage, operation);
    case 'sync':
      return rehearseSync(stage, operation);
    case 'push':
      return rehearsePush(stage, operation);
    case 'switch':
      return rehearseSwitch(stage, operation);
    case 'delete-branch':
      return rehearseDeleteBranch(stage, operation);
    case 'discard':
      return rehearseDiscard(stage, operation);
    case 'drop-stash':
      return rehearseDropStash(stage, operation);
    case 'commit':
      return rehearseCommit(stage, operation);
    case 'edit':
      return rehearseEdit(stage, operation);
  }
}
