import { configValue } from '../../git/formats/config-entry';
import { keepsOnlyOurs } from '../../git/merging/method';
import { requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { commandText, runGit } from '../commands';
import { nameRevision } from '../names';
import { headLabel, moveHeadTo, type Rehearsal } from '../rehearsal';
import { Simulation } from '../simulation';
import { commentConfig, safeCommentCharacter, withoutStrippedLines } from './comments';
import type { OperationDeclaration } from './declaration';
import { editorFiles, withEditors } from './editors';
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

const mostLinesShown = 200;

function commandWithTodo(args: readonly string[], lines: readonly string[]): string {
  const shown = lines
    .slice(0, mostLinesShown)
    .map((line) => `  ${line.replace(/\b[0-9a-f]{40,64}\b/g, shortId)}`);
  return [commandText(args), ...shown, ...(lines.length > shown.length ? ['  …'] : [])].join('\n');
}

export async function rehearseRebase(
  context: RepositoryContext,
  operation: RebaseRequest,
  pull?: PullRebase,
): Promise<Rehearsal> {
  const { state } = context;
  requireNothingInProgress(state);
  const settings = readRebaseSettings(state, operation, pull);
  const method = await readPickMethod(state, 'pick');
  const range = await readRebaseRange(context, operation.onto, settings);
  const { head, onto, commits } = range;
  const movesBase = range.firstParentBase !== onto;
  const isPlain = !settings.isInteractive && onto !== null;
  // Git then says that the branch is up to date, and runs no hook.
  const isUpToDate = isPlain && !movesBase && !commits.some(isMerge);
  if (isPlain && !isUpToDate && commits.length > 0) requireMergeBackend(state);
  if (!settings.updateRefs) range.branches.clear();
  const ids = commits.map(({ id }) => id);
  const simulation = await Simulation.start(context, head, {
    replays: ids,
    visits: onto ? [onto] : [],
    method,
  });
  const steps = await arrangeSteps(context, range, operation.steps ?? [], (id) => simulation.commit(id));

  const todo = new RebaseTodo(context, range, simulation);
  for (const [index, segment] of range.segments.entries()) await todo.add(segment, steps[index] ?? []);
  const discarded = todo.redundant.filter(({ id }) => keepsOnlyOurs(method) && !range.upstream.has(id));
  for (const { id } of new Set(todo.redundant).difference(new Set(discarded))) simulation.copied.add(id);
  const files = await editorFiles(state, todo);

  const branch = headLabel(state);
  const target = onto && (await nameRevision(context, operation.onto ?? onto, onto));
  const changes = describeSteps(range, todo);
  const args = [
    ...['rebase', '--interactive', '--empty=drop', '--no-autostash', '--no-autosquash', '--no-fork-point'],
    todo.refs.size > 0 ? '--update-refs' : '--no-update-refs',
    // The pre-rebase hook is given the last of these: a name as it was typed, or an id from `git pull`.
    ...(pull && onto ? ['--onto', onto, pull.forkPoint ?? onto] : [operation.onto ?? '--root']),
  ];
  const messages = [...ids.map((id) => simulation.commit(id).message), ...todo.messages.values()];
  const pause = { in: 'rebase', commentCharacter: await safeCommentCharacter(state, messages) } as const;
  const config = {
    ...commentConfig(pause),
    ...(configValue(state.config, 'rebase.missingcommitscheck') && {
      'rebase.missingCommitsCheck': 'ignore',
    }),
  };
  const moves = moveHeadTo(state, simulation.tip.id);
  return {
    summary:
      summarizeRebase(branch, movesBase ? target : null, changes) ??
      (target ? msg`Rebase ${branch} onto ${target}` : msg`Rebase ${branch} from its root commit`),
    outline: [...changes, ...describeReplay(todo, simulation, movesBase ? target : null)],
    commands: isUpToDate ? [] : [commandWithTodo(args, todo.lines)],
    head: moves.head,
    refs: new Map([...moves.refs, ...todo.refs]),
    ...(await simulation.finish()),
    dependsOn: [onto, todo.lines, todo.messages, method.strategies, method.options],
    setsAside: isUpToDate ? 'overlapping' : 'all',
    pause,
    warnings: [
      ...(discarded.length > 0 ? [oursWarning()] : []),
      ...(await withoutStrippedLines(state, simulation.tip.id === head ? [] : messages)).warnings,
      ...warnOfMovingBranches(context, todo),
      ...(simulation.tip.id === head ? [msg`These steps leave ${branch} as it is.`] : []),
    ],
    unforeseen: todo.groups.some(({ stopsToEdit }) => stopsToEdit)
      ? [msg`The rebase stops for you to edit, and what follows depends on your changes.`]
      : [],
    run: async (lock, options) =>
      isUpToDate ||
      withEditors(files, (env) =>
        runGit(lock, args, { ...options, env: { ...options.env, ...env }, config }),
      ),
  };
}

export const rebaseOperation: OperationDeclaration<'rebase'> = {
  rehearse: rehearseRebase,
  traits: () => ({
    runsDuringPause: false,
    dependsOnUntrackedFiles: false,
    previewsWorkingFiles: false,
    movesSubmodules: false,
  }),
};
