import { isAncestor } from '../../git/commands/merge-base';
import { distinctIds, listCommitIds } from '../../git/commands/rev-list';
import { readText } from '../../git/run';
import { requireCommit, requireNotInUse } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { listTrunks } from '../../rewrite/trunks';
import { refLabel } from '../../schemas/git';
import { msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import { commitItem } from '../names';
import { requireFreeName } from '../new-refs';
import { headLabel, type OperationOf, type Rehearsal } from '../rehearsal';
import { Simulation } from '../simulation';
import { BranchSeries } from './branch-series';
import type { OperationDeclaration } from './declaration';
import { notOnBranch, readEditable, readRangeAbove } from './edit-in-place';
import { readPickMethod } from './merge-settings';
import { describeReplay, warnOfMovingBranches } from './rebase-card';
import type { RebaseRange } from './rebase-range';
import { rehearseReplay } from './replay';

/** Reads the current branch from below all of these commits. */
async function readRangeWith(context: RepositoryContext, revisions: readonly string[]) {
  const { repository, signal } = context;
  const parents = new Map<string, string | undefined>();
  for (const revision of revisions) {
    const {
      id,
      parents: [parent],
    } = await readEditable(context, revision);
    parents.set(id, parent);
  }
  if (parents.values().some((parent) => !parent)) {
    throw new Refusal(
      'invalid_argument',
      msg`The root commit cannot be moved.`,
      msg`Create a branch at it instead.`,
    );
  }
  const base = await readText(repository, ['merge-base', '--octopus', ...distinctIds(parents.values())], {
    signal,
  });
  const range = await readRangeAbove(context, base);
  const moved = range.commits.filter(({ id }) => parents.delete(id));
  const [missing] = parents.keys();
  if (missing) throw notOnBranch(context, missing);
  return { range, moved };
}

async function requireDestination({ repository, state }: RepositoryContext, ref: string): Promise<void> {
  if (ref === state.head.ref)
    throw new Refusal(
      'invalid_argument',
      msg`The commits are on ${refLabel(ref)} already.`,
      msg`Choose another branch.`,
    );
  if (state.refs.has(ref)) requireNotInUse(state, ref);
  else await requireFreeName(repository, 'branch', refLabel(ref));
}

/** Whether the current branch builds on this commit, and no trunk has it, as with a lower branch of its stack. */
async function isLowerInStack(
  { repository, state, signal }: RepositoryContext,
  tip: string,
): Promise<boolean> {
  const without = listTrunks(state).map((trunk) => trunk.tip);
  if (without.length === 0 || !(await isAncestor(repository, tip, requireCommit(state), signal)))
    return false;
  const own = await listCommitIds(repository, { tips: [tip], without, flags: ['--max-count=1'] }, signal);
  return own.length > 0;
}

/**
 * Copies commits to another branch and drops them from this one. A new branch starts below the oldest of them. If they
 * go down the stack, this branch is replayed on the copies, since its later commits may need them.
 */
async function rehearseMove(
  context: RepositoryContext,
  { commits, to }: OperationOf<'move'>,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const ref = to.startsWith('refs/heads/') ? to : `refs/heads/${to}`;
  await requireDestination(context, ref);
  const { range: own, moved } = await readRangeWith(context, commits);
  const existing = state.refs.get(ref);
  const start = existing ?? moved[0]?.parents[0] ?? own.head;
  const ids = new Set(moved.map(({ id }) => id));
  const lacking = new Set(await listCommitIds(repository, { tips: [...ids], without: [start] }, signal));
  const picked = moved.filter(({ id }) => lacking.has(id));
  const goesDown = !!existing && picked.length === moved.length && (await isLowerInStack(context, existing));
  const range = goesDown ? await readRangeAbove(context, start) : own;
  if (goesDown) range.replaced.add(start);
  for (const [id, refs] of range.branches)
    range.branches.set(
      id,
      refs.filter((name) => name !== ref),
    );
  const simulation = await Simulation.start(context, range.head, {
    replays: range.commits.map(({ id }) => id),
    visits: distinctIds([range.onto, start]),
    method: await readPickMethod(state, 'pick'),
  });

  const series = new BranchSeries(context, simulation);
  const stepOf = (action: RebaseStep['action'], commit: string) => ({ commit, action });
  const picking: RebaseRange = {
    ...range,
    onto: start,
    commits: picked,
    segments: [picked],
    merges: 'flatten',
    branches: new Map(),
    replaced: new Set(),
  };
  const copying =
    picked.length > 0
      ? await series.replay(ref, picking, [picked.map(({ id }) => stepOf('pick', id))])
      : null;
  const steps = range.segments.map((segment) =>
    segment.map(({ id }) => stepOf(ids.has(id) ? 'drop' : 'pick', id)),
  );
  const { todo } = await series.replay(state.head.ref, range, steps, goesDown ? copying?.tip : undefined);
  for (const { id } of [...todo.redundant, ...(copying?.todo.redundant ?? [])]) simulation.copied.add(id);
  for (const [id, copy] of copying?.todo.successors ?? []) if (id === copy) simulation.copied.delete(id);
  const replayed = await rehearseReplay(context, {
    ...series.finish([range.onto ?? '--root']),
    // A stack takes the commits that a rebase drops for outdated, and would drop them from the new branch too.
    reflogMessage: `gitmanager: move commits to ${refLabel(ref)}`,
  });

  const [name, count] = [refLabel(ref), moved.length === 1 ? msg`1 commit` : msg`${moved.length} commits`];
  return {
    ...replayed,
    summary: existing ? msg`Move ${count} to ${name}` : msg`Move ${count} to the new branch ${name}`,
    outline: [
      {
        text: goesDown
          ? msg`Put on ${name}, and keep ${headLabel(state)} on top of that`
          : msg`Take off ${headLabel(state)}, and put on ${name}`,
        items: moved.map(({ id, subject }) => commitItem(id, subject)),
      },
      ...[copying?.todo ?? [], todo].flat().flatMap((one) => describeReplay(one, simulation, null)),
    ],
    dependsOn: [start, replayed.dependsOn],
    editsInPlace: { drops: [] },
    warnings: [...replayed.warnings, ...warnOfMovingBranches(context, todo)],
  };
}

export const moveOperation: OperationDeclaration<'move'> = {
  rehearse: rehearseMove,
  traits: () => ({ previewsWorkingFiles: false, mayEditInPlace: true }),
};
