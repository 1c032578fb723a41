import { resolveCommit } from '../../git/commands/rev-parse';
import { keepsOnlyOurs } from '../../git/merging/method';
import { requireCommit, requireNothingInProgress, requireNotInUse } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { nameRevision, requireLocalBranch } from '../names';
import { headLabel, moveHeadTo, type Rehearsal } from '../rehearsal';
import { Simulation } from '../simulation';
import { BranchSeries } from './branch-series';
import type { OperationDeclaration } from './declaration';
import { oursWarning, readPickMethod } from './merge-settings';
import { describeReplay, describeSteps, summarizeRebase, warnOfMovingBranches } from './rebase-card';
import { arrangeSteps } from './rebase-order';
import { isMerge, readRebaseRange } from './rebase-range';
import {
  type PullRebase,
  type RebaseRequest,
  readRebaseSettings,
  requireMergeBackend,
} from './rebase-settings';
import { RebaseTodo } from './rebase-todo';
import { type Replay, rehearseReplay } from './replay';

/** Returns the branch that is rebased, with its tip. */
function findSubject({ state }: RepositoryContext, branch: string | undefined) {
  const commit = requireCommit(state);
  if (branch === undefined || branch === 'HEAD') return { ref: state.head.ref, commit };
  const ref = requireLocalBranch(state, branch);
  requireNotInUse(state, ref);
  return { ref, commit: state.refs.get(ref) ?? commit };
}

export async function rehearseRebase(
  context: RepositoryContext,
  operation: RebaseRequest,
  pull?: PullRebase,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  requireNothingInProgress(state);
  const settings = readRebaseSettings(state, operation, pull);
  const method = await readPickMethod(state, 'pick');
  const subject = findSubject(context, operation.branch);
  const isCurrent = subject.ref === state.head.ref;
  const upstream = operation.upstream && (await resolveCommit(repository, operation.upstream, signal));
  const range = await readRebaseRange(
    context,
    operation.onto,
    { ...settings, ...(upstream && { forkPoint: upstream }) },
    subject,
  );
  const { head, onto, commits } = range;
  const movesBase = range.firstParentBase !== onto;
  const isPlain = !settings.isInteractive && onto !== null;
  // Git then says that the branch is up to date, and runs no hook.
  const isUpToDate = isPlain && !movesBase && !commits.some(isMerge);
  if (isPlain && !isUpToDate && commits.length > 0) requireMergeBackend(state);
  if (!settings.updateRefs) range.branches.clear();
  const simulation = await Simulation.start(context, requireCommit(state), {
    replays: commits.map(({ id }) => id),
    visits: [...(onto ? [onto] : []), ...(isCurrent ? [] : [head])],
    method,
  });
  const steps = await arrangeSteps(context, range, operation.steps ?? [], (id) => simulation.commit(id));

  // The pre-rebase hook is given the upstream: a name as it was typed, or an id from `git pull`.
  const below = pull && onto ? (pull.forkPoint ?? onto) : (operation.upstream ?? operation.onto ?? '--root');
  const branch = headLabel({ head: subject });
  const hookArguments = [below, ...(operation.branch === undefined ? [] : [branch])];
  let todo: RebaseTodo;
  let replay: Replay;
  if (isCurrent && (onto || !upstream)) {
    todo = await new RebaseTodo(context, range, simulation).addAll(steps);
    const args = [...(onto && (pull || upstream) ? ['--onto', onto] : []), ...hookArguments];
    const isLeftToGit = !settings.isInteractive && !upstream;
    replay = {
      simulation,
      isLeftToGit,
      args,
      hookArguments,
      todos: [todo],
      lines: todo.lines,
      refs: todo.refs,
    };
  } else {
    const series = new BranchSeries(context, simulation);
    ({ todo } = await series.replay(subject.ref, range, steps));
    replay = series.finish(hookArguments);
  }
  const discarded = todo.redundant.filter(({ id }) => keepsOnlyOurs(method) && !range.upstream.has(id));
  for (const { id } of new Set(todo.redundant).difference(new Set(discarded))) simulation.copied.add(id);
  const replayed = await rehearseReplay(context, replay);

  const tip = replay.refs.get(subject.ref ?? '') ?? simulation.tip.id;
  const target = onto && (await nameRevision(context, operation.onto ?? onto, onto));
  const changes = describeSteps(range, todo);
  return {
    ...(isUpToDate
      ? { ...moveHeadTo(state, simulation.tip.id), commands: [], dependsOn: onto, run: async () => {} }
      : replayed),
    ...(replayed.simulated && { simulated: replayed.simulated }),
    summary:
      summarizeRebase(branch, movesBase ? target : null, changes, todo.dropped) ??
      (target ? msg`Rebase ${branch} onto ${target}` : msg`Rebase ${branch} from its root commit`),
    outline: [...changes, ...describeReplay(todo, simulation, movesBase ? target : null)],
    dependsOn: [onto, head, replayed.dependsOn],
    ...(!movesBase && !pull && { editsInPlace: { drops: todo.dropped.map(({ id }) => id) } }),
    warnings: [
      ...(discarded.length > 0 ? [oursWarning()] : []),
      ...replayed.warnings,
      ...warnOfMovingBranches(context, todo),
      ...(tip === head ? [msg`These steps leave ${branch} as it is.`] : []),
    ],
  };
}

export const rebaseOperation: OperationDeclaration<'rebase'> = {
  rehearse: rehearseRebase,
  traits: () => ({ previewsWorkingFiles: false, mayEditInPlace: true }),
};
