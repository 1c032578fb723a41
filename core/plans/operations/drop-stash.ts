import type { RepositoryContext } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { singleCommand } from '../commands';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';

function rehearseDropStash({ state }: RepositoryContext, operation: OperationOf<'drop-stash'>): Rehearsal {
  const given = String(operation.stash);
  const number = /^(?:stash@\{(\d+)\}|(\d{1,6}))$/.exec(given)?.slice(1).find(Boolean);
  const position = number
    ? Number(number)
    : state.stashes.findIndex(({ id }) => given.length > 6 && id.startsWith(given));
  const stash = state.stashes[position];
  if (!stash) {
    throw new Refusal(
      'not_found',
      msg`There is no stash ${given}.`,
      msg`Give its number, a name such as stash@{0}, or its commit id.`,
    );
  }
  return {
    summary: msg`Drop stash: ${stash.message}`,
    ...singleCommand(['stash', 'drop', `stash@{${position}}`]),
    dropsStashes: [stash],
    dependsOn: stash.id,
  };
}

export const dropStashOperation: OperationDeclaration<'drop-stash'> = {
  rehearse: rehearseDropStash,
  traits: () => ({ previewsWorkingFiles: false }),
};
