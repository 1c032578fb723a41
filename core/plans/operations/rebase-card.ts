import type { CommitParts } from '../../git/commands/rev-list';
import type { RepositoryContext } from '../../journal/repository-state';
import { refLabel } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import type { OutlineEntry } from '../../schemas/plan';
import { branchesFollow } from '../left-behind';
import { commitItem, quoteCommit, subjectOf } from '../names';
import type { Simulation } from '../simulation';
import type { RebaseRange } from './rebase-range';
import type { Group, RebaseTodo } from './rebase-todo';

function items(commits: readonly CommitParts[]): string[] {
  return commits.map(({ id, message }) => commitItem(id, message));
}

/** Returns an outline entry about these commits, or no entry if there are none. */
function entryFor(commits: readonly CommitParts[], one: Message, many: Message): OutlineEntry[] {
  return commits.length === 0 ? [] : [{ text: commits.length === 1 ? one : many, items: items(commits) }];
}

/** Lists the commits from the first that has changed its position to the last that has. */
function reordered({ segments }: RebaseRange, groups: readonly Group[]): CommitParts[] {
  const leaders = groups.map(({ leader }) => leader);
  const kept = new Set(leaders.map(({ id }) => id));
  const before = segments.flat().filter(({ id }) => kept.has(id));
  const hasMoved = ({ id }: CommitParts, index: number) => id !== before[index]?.id;
  return leaders.slice(Math.max(0, leaders.findIndex(hasMoved)), leaders.findLastIndex(hasMoved) + 1);
}

/** Describes what the steps ask for: squashing, rewording, dropping, reordering and editing. */
export function describeSteps(range: RebaseRange, { groups, dropped }: RebaseTodo): OutlineEntry[] {
  const squashes = groups
    .filter(({ folded }) => folded.length > 0)
    .map(({ leader, folded, message }) => ({
      text: msg`Squash ${folded.length + 1} commits into 1`,
      items: [...items([leader, ...folded.map(({ commit }) => commit)]), `→ ${subjectOf(message)}`],
    }));
  const reworded = groups.filter(
    ({ leader, folded, message }) => folded.length === 0 && message !== leader.message,
  );
  const rewording = {
    text: reworded.length === 1 ? msg`Reword 1 commit` : msg`Reword ${reworded.length} commits`,
    items: reworded.map(
      ({ leader, message }) => `${commitItem(leader.id, leader.message)} → ${subjectOf(message)}`,
    ),
  };
  const edited = groups.filter(({ stopsToEdit }) => stopsToEdit).map(({ leader }) => leader);
  const moved = reordered(range, groups);
  return [
    ...squashes,
    ...(reworded.length > 0 ? [rewording] : []),
    ...entryFor(dropped, msg`Drop 1 commit`, msg`Drop ${dropped.length} commits`),
    ...(moved.length > 0 ? [{ text: msg`Reorder ${moved.length} commits`, items: items(moved) }] : []),
    ...entryFor(edited, msg`Stop to edit 1 commit`, msg`Stop to edit ${edited.length} commits`),
  ];
}

/** Summarizes the steps in one sentence. `onto` is the name of the new base, or `null` if the base stays. */
export function summarizeRebase(
  branch: string,
  onto: string | null,
  steps: readonly OutlineEntry[],
  [dropped, ...alsoDropped]: readonly CommitParts[],
): Message | null {
  const [first, ...others] = steps;
  if (!first) return null;
  if (others.length > 0) {
    return onto
      ? msg`Rewrite the commits of ${branch}, and rebase it onto ${onto}`
      : msg`Rewrite the commits of ${branch}`;
  }
  // One key drops a commit, so the notice and Undo say which it was.
  const text =
    dropped && alsoDropped.length === 0 ? msg`Drop ${quoteCommit(dropped.id, dropped.message)}` : first.text;
  return onto ? msg`${text}, and rebase ${branch} onto ${onto}` : text;
}

/** Describes what else happens to the commits: which are replayed, and which are left out. */
export function describeReplay(
  todo: RebaseTodo,
  simulation: Simulation,
  onto: string | null,
): OutlineEntry[] {
  const { redundant, carried, leftOutMerges: gone } = todo;
  const cancelled = todo.cancelled.filter(({ id }) => !simulation.isAdded(id));
  const replayed = todo.groups
    .filter(({ leader, folded, message }) => folded.length === 0 && message === leader.message)
    .map(({ leader }) => leader);
  return [
    ...(onto
      ? entryFor(replayed, msg`Replay 1 commit on ${onto}`, msg`Replay ${replayed.length} commits on ${onto}`)
      : []),
    ...entryFor(
      redundant.filter(({ id }) => simulation.copied.has(id)),
      msg`Leave out a commit whose changes are there already`,
      msg`Leave out the commits whose changes are there already`,
    ),
    ...entryFor(
      cancelled,
      msg`Leave out a commit that would be empty`,
      msg`Leave out the commits that cancel each other`,
    ),
    ...entryFor(gone, msg`Leave out 1 merge commit`, msg`Leave out ${gone.length} merge commits`),
    ...carried.map(({ merge, paths }) => ({
      text: msg`Carry over the changes that were made in the merge ${quoteCommit(merge.id, merge.message)} itself`,
      items: paths,
    })),
  ];
}

export function warnOfMovingBranches({ state }: RepositoryContext, { refs }: RebaseTodo): Message[] {
  const names = [...refs].filter(([ref, id]) => state.refs.get(ref) !== id).map(([ref]) => refLabel(ref));
  return names.length > 0 ? [branchesFollow(names.join(', '))] : [];
}
