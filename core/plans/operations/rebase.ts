import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratchFolder } from '../../git/scratch';
import { requireSettled } from '../../journal/preconditions';
import { refLabel, shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { commandText, runGit } from '../commands';
import {
  headLabel,
  movingHead,
  type OperationOf,
  type Rehearsal,
  revisionLabel,
  type Stage,
} from '../rehearsal';
import { Simulation } from '../simulation/simulation';
import { commentConfig, safeCommentCharacter } from './comments';
import { arrangeSteps, defaultSteps } from './rebase-order';
import { isMerge, type RangeLimits, readRebaseRange } from './rebase-range';
import { RebaseTodo } from './rebase-todo';

/** Stands in for the todo's editor: copies our todo, and our messages, into Git's folder for the rebase. */
const todoEditor = 'copy() { cp "$GITMANAGER_REBASE"/* "$(dirname "$1")"; }; copy';

/** Stands in for the message editor: gives the message that was planned for the current step, if any. */
export const messageEditor = `give() {
  state=$(git rev-parse --git-path rebase-merge)
  planned="$state/planned-$(tail -n 1 "$state/done" | cut -d ' ' -f 2)"
  test ! -f "$planned" || cp "$planned" "$1"
}; give`;

const mostLinesShown = 200;

export async function rehearseRebase(
  stage: Stage,
  operation: Omit<OperationOf<'rebase'>, 'kind'>,
  limits: RangeLimits = {},
): Promise<Rehearsal> {
  const { now } = stage;
  requireSettled(now);
  const range = await readRebaseRange(stage, operation.onto, limits);
  const { onto } = range;
  if (operation.updateRefs === false) range.branches.clear();
  const ids = range.commits.map(({ id }) => id);
  const simulation = await Simulation.start(stage, range.head, { replays: ids, visits: onto ? [onto] : [] });
  const messageOf = (id: string) => simulation.commit(id).message;
  const defaults = defaultSteps(range, operation.autosquash ?? false, messageOf);
  const steps = await arrangeSteps(stage, range, defaults, operation.steps ?? []);

  const todo = new RebaseTodo(stage, range, simulation);
  for (const [index, segment] of range.segments.entries()) await todo.add(segment, steps[index] ?? []);

  const branch = headLabel(now);
  const stacked = [...todo.refs]
    .filter(([ref, id]) => now.refs.get(ref) !== id)
    .map(([ref]) => refLabel(ref));
  const edits = todo.lines.some((line) => line.startsWith('edit '));
  const remakesMerges = range.commits.some(isMerge) && simulation.tip.id !== range.head;
  const args = [
    ...['rebase', '--interactive', '--empty=drop', '--no-autostash', '--no-autosquash', '--no-fork-point'],
    todo.refs.size > 0 ? '--update-refs' : '--no-update-refs',
    onto ?? '--root',
  ];
  const pause = {
    in: 'rebase',
    commentCharacter: safeCommentCharacter(now, [...ids.map(messageOf), ...todo.messages.values()]),
  } as const;
  const shown = todo.lines
    .slice(0, mostLinesShown)
    .map((line) => `  ${line.replace(/\b[0-9a-f]{40,64}\b/g, shortId)}`);
  const moves = movingHead(now, simulation.tip.id);
  return {
    summary:
      operation.onto === null
        ? msg`Rebase ${branch} from its root commit`
        : msg`Rebase ${branch} onto ${revisionLabel(operation.onto)}`,
    commands: [
      [commandText(args), ...shown, ...(todo.lines.length > shown.length ? ['  …'] : [])].join('\n'),
    ],
    head: moves.head,
    refs: new Map([...moves.refs, ...todo.refs]),
    ...(await simulation.finish()),
    dependsOn: [todo.lines, todo.messages],
    carries: 'all',
    pause,
    warnings: [
      ...todo.warnings,
      ...(stacked.length > 0 ? [msg`These branches move with their commits: ${stacked.join(', ')}.`] : []),
      ...(remakesMerges
        ? [msg`Merges are made again. Changes that were made in a merge commit itself are not carried over.`]
        : []),
      ...(simulation.tip.id === range.head ? [msg`These steps leave ${branch} as it is.`] : []),
    ],
    unforeseen: edits
      ? [msg`The rebase stops for you to edit, and what follows depends on your changes.`]
      : [],
    run: (lock, options) =>
      withScratchFolder((scratch) => {
        writeFileSync(join(scratch, 'git-rebase-todo'), `${todo.lines.join('\n') || 'noop'}\n`);
        for (const [id, message] of todo.messages)
          writeFileSync(join(scratch, `planned-${id}`), `${message}\n`);
        const env = {
          ...options.env,
          GITMANAGER_REBASE: scratch,
          GIT_SEQUENCE_EDITOR: todoEditor,
          GIT_EDITOR: messageEditor,
        };
        return runGit(lock, args, { ...options, env, config: commentConfig(pause) });
      }),
  };
}
