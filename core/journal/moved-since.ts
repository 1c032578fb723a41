/* HEAD may have been moved outside the journal, by a commit or a switch in a terminal, since an entry ended. */
import { diffTrees } from '../git/commands/diff-tree';
import { findCommit } from '../git/commands/rev-parse';
import { refLabel, shortId } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { Entry } from './entries';
import type { RepositoryContext } from './repository-state';
import { type Change, changesNothing, type Head } from './stored-state';

function nameOf({ ref, commit }: Head): string {
  return ref ? refLabel(ref) : shortId(commit ?? '');
}

/**
 * Allows for that in undoing one entry, and returns what a person has to be told first. Staging that has been
 * committed since is taken out of `change`, because undoing it would stage the reverse of that commit.
 */
export async function allowForMovedHead(
  { repository, state, signal }: RepositoryContext,
  { headAfter, summary }: Entry,
  { before, after }: Change,
): Promise<Message[]> {
  if (before.head && after.head) {
    return after.head.ref === state.head.ref || before.head.ref === state.head.ref
      ? []
      : [msg`This was not done on ${nameOf(state.head)}. Undoing it switches to ${nameOf(before.head)}.`];
  }
  if (headAfter === undefined || headAfter === state.head.commit) return [];
  if (before.index.size + before.files.size === 0) return [];
  if (headAfter && !(await findCommit(repository, headAfter, signal))) return [];
  const moved = (await diffTrees(repository, headAfter, state.head.commit, { signal })).map(
    ({ path }) => path,
  );
  if (before.files.size > 0) {
    return moved.some((path) => before.files.has(path))
      ? [
          msg`A commit or a switch has changed some of these files since. They come back whole, as they were then, without that change.`,
        ]
      : [];
  }
  for (const path of moved) for (const map of [before.index, before.flags]) map.delete(path);
  if (!changesNothing(before)) return [];
  throw new Refusal(
    'invalid_state',
    msg`A commit or a switch has changed these files since, so there is nothing left to undo: ${summary}`,
    msg`Choose another entry in the journal.`,
  );
}
