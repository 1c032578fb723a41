import { isAncestor } from '../../git/commands/merge-base';
import { distinctIds } from '../../git/commands/rev-list';
import { resolveCommit } from '../../git/commands/rev-parse';
import { requireCommit, requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { type FoundStack, findStacks, type StackedBranch } from '../../rewrite/stacks';
import { type Message, msg } from '../../schemas/message';
import type { OutlineEntry } from '../../schemas/plan';
import { Refusal } from '../../schemas/refusal';
import { commitItem, listInSentence, nameRevision, requireLocalBranch } from '../names';
import { headLabel, type OperationOf, type Rehearsal } from '../rehearsal';
import { Simulation } from '../simulation';
import { BranchSeries } from './branch-series';
import type { OperationDeclaration } from './declaration';
import { readPickMethod } from './merge-settings';
import { describeReplay } from './rebase-card';
import { arrangeSteps } from './rebase-order';
import { type RebaseRange, readRebaseRange } from './rebase-range';
import { readRebaseSettings } from './rebase-settings';
import type { LabelledTip } from './rebase-todo';
import { rehearseReplay } from './replay';

/** A branch that has to move, with the one that it goes onto, or none for the trunk. */
interface Move {
  branch: StackedBranch;
  parent: StackedBranch | undefined;
  range: RebaseRange;
}

/** Finds the stack of the branch. From a branch that is in none, such as the trunk, it finds the only one there is. */
async function requireStack(context: RepositoryContext, { onto, branch }: OperationOf<'restack'>) {
  const { repository, state, signal } = context;
  const ref = branch === undefined ? (state.head.ref ?? '') : requireLocalBranch(state, branch);
  const tip = onto && (await resolveCommit(repository, onto, signal));
  const trunk = onto && tip ? { ref: await nameRevision(context, onto, tip), tip } : undefined;
  const [own] = await findStacks(context, (refs) => refs.includes(ref), trunk);
  const all = own || branch !== undefined ? [] : await findStacks(context, ({ length }) => length > 1, trunk);
  const stack = own ?? (all.length === 1 ? all[0] : undefined);
  if (stack) return stack;
  throw new Refusal(
    'not_found',
    msg`${branch ?? headLabel(state)} is not part of a stack.`,
    msg`Name one of the stack's branches. If there is no default branch, such as main, give onto too.`,
  );
}

async function listMoves(context: RepositoryContext, stack: FoundStack) {
  const { repository, state, signal } = context;
  const settings = readRebaseSettings(state, { onto: null, autosquash: false });
  const byName = new Map(stack.branches.map((branch) => [branch.name, branch]));
  const moves: Move[] = [];
  const blocked: StackedBranch[] = [];
  for (const branch of stack.branches.filter(({ merged }) => !merged)) {
    const lower = byName.get(branch.parent ?? '');
    const parent = lower?.merged ? undefined : lower;
    const isBehind = parent
      ? moves.some((move) => move.branch === parent)
      : !(await isAncestor(repository, stack.trunkTip, branch.tip, signal));
    if (!isBehind && !branch.needsRestack) continue;
    if (branch.worktree) {
      blocked.push(branch);
      continue;
    }
    const subject = { ref: branch.ref, commit: branch.tip, below: branch.below };
    const range = await readRebaseRange(context, parent?.tip ?? stack.trunkTip, settings, subject);
    range.branches.clear();
    moves.push({ branch, parent, range });
  }
  return { moves, blocked };
}

function describeBlocked({ name, worktree }: StackedBranch): Message {
  return msg`${name} is checked out in another working tree, ${worktree ?? ''}, so it stays where it is.`;
}

async function rehearseRestack(
  context: RepositoryContext,
  operation: OperationOf<'restack'>,
): Promise<Rehearsal> {
  const { state } = context;
  requireNothingInProgress(state);
  const head = requireCommit(state);
  const stack = await requireStack(context, operation);
  const { moves, blocked } = await listMoves(context, stack);
  const [first] = moves;
  if (!first) {
    throw blocked[0]
      ? new Refusal('invalid_state', describeBlocked(blocked[0]), msg`Restack in that working tree.`)
      : new Refusal(
          'invalid_state',
          msg`Every branch of the stack is in place on ${stack.trunk}.`,
          msg`There is nothing to restack.`,
        );
  }
  const simulation = await Simulation.start(context, head, {
    replays: moves.flatMap(({ range }) => range.commits.map(({ id }) => id)),
    visits: distinctIds(moves.flatMap(({ range }) => [range.onto, range.head])),
    method: await readPickMethod(state, 'pick'),
  });
  const series = new BranchSeries(context, simulation);
  const tips = new Map<StackedBranch | undefined, LabelledTip>();
  const outline: OutlineEntry[] = [];
  for (const { branch, parent, range } of moves) {
    const steps = await arrangeSteps(context, range, [], (id) => simulation.commit(id));
    const { todo, tip } = await series.replay(branch.ref, range, steps, tips.get(parent));
    tips.set(branch, tip);
    for (const { id } of [...todo.redundant, ...branch.outdated.filter(({ hasCopy }) => hasCopy)])
      simulation.copied.add(id);
    const onto = parent?.name ?? stack.trunk;
    const outdated = branch.outdated.map(({ id, subject }) => commitItem(id, subject)).reverse();
    outline.push(
      {
        text: msg`Put ${branch.name} on ${onto}`,
        items: todo.groups.map(({ leader }) => commitItem(leader.id, leader.message)),
      },
      ...(outdated.length > 0
        ? [{ text: msg`Leave out of ${branch.name} the commits that ${onto} has replaced`, items: outdated }]
        : []),
      ...describeReplay(todo, simulation, null),
    );
  }
  const replayed = await rehearseReplay(context, series.finish([first.range.onto ?? '', first.branch.name]));
  const merged = stack.branches.filter((branch) => branch.merged);
  return {
    ...replayed,
    summary: msg`Restack ${listInSentence(moves.map(({ branch }) => branch.name))}`,
    leavesBranches: [...merged, ...blocked].map(({ ref }) => ref),
    outline: [
      ...outline,
      ...(merged.length > 0
        ? [
            {
              text: msg`Leave these branches, which are merged into ${stack.trunk}`,
              items: merged.map(({ name }) => name),
            },
          ]
        : []),
    ],
    warnings: [
      ...blocked.map((branch) => msg`${describeBlocked(branch)} Restack there afterwards.`),
      ...(stack.isIncomplete
        ? [msg`Not all of ${stack.trunk} could be searched for squashed branches.`]
        : []),
      ...replayed.warnings,
    ],
  };
}

export const restackOperation: OperationDeclaration<'restack'> = {
  rehearse: rehearseRestack,
  traits: () => ({ previewsWorkingFiles: false, alwaysNeedsCard: true }),
};
