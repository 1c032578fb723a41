/*
 * Runs a rehearsed todo list. If nothing has to be checked out on the way, the commits are made in memory. Otherwise
 * the same list is given to `git rebase`.
 */
import { configValue } from '../../git/formats/config-entry';
import type { RepositoryContext, RepositoryState } from '../../journal/repository-state';
import type { Transaction } from '../../journal/transaction';
import { listHooksNeedingCheckout, type RewriteRun, runHook } from '../../rewrite/hooks';
import { rewriteInMemory } from '../../rewrite/in-memory';
import { shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { commandText, runGit } from '../commands';
import { moveHeadTo, type Rehearsal } from '../rehearsal';
import type { Simulation } from '../simulation';
import { commentConfig, messageCleaner, safeCommentCharacter, withoutStrippedLines } from './comments';
import { editorFiles, withEditors } from './editors';
import type { RebaseTodo } from './rebase-todo';

const mostLinesShown = 200;

/** A todo list that has been simulated, which leaves HEAD at the simulation's tip. */
export interface Replay {
  simulation: Simulation;
  /** The lists of the ranges that it replays. */
  todos: readonly RebaseTodo[];
  lines: string[];
  /** The other branches that move. */
  refs: ReadonlyMap<string, string>;
  /** What `git rebase` is given besides its flags. */
  args: readonly string[];
  /** What the `pre-rebase` hook is given. */
  hookArguments: readonly string[];
  /** Git would give that hook other arguments, so it is run beforehand. */
  runsHookItself?: boolean;
  /** It is always left to Git, even where it could be made in memory. */
  isLeftToGit?: boolean;
  reflogMessage?: string;
  /** Set if changes move between the commits and the uncommitted work, so that the working files stay as they are. */
  keeps?: { paths: readonly string[]; restaged: readonly string[] };
  /** Runs first. `isSetAside` says that the uncommitted work is off the working tree. */
  prepare?(run: RewriteRun, isSetAside: boolean): Promise<void>;
}

/** Whether a setting makes Git's commits differ from those that can be made in memory. */
function needsGitsOwnRun({ config }: RepositoryState): boolean {
  return (
    !/^utf-?8$/i.test(configValue(config, 'i18n.commitencoding') ?? 'UTF-8') ||
    config.some(({ key }) => /^merge\..+\.driver$/s.test(key))
  );
}

/** Whether a rewrite that has no conflict and does not stop will be made in memory, whatever its steps are. */
export function staysInMemory(context: RepositoryContext): boolean {
  const hooks = listHooksNeedingCheckout(context, { rewords: true, merges: true });
  return hooks.length === 0 && !needsGitsOwnRun(context.state);
}

/** Formats a `git rebase` with the lines of its todo list below it. */
export function commandWithTodo(args: readonly string[], lines: readonly string[]): string {
  const shown = lines
    .slice(0, mostLinesShown)
    .map((line) => `  ${line.replace(/\b[0-9a-f]{40,64}\b/g, shortId)}`);
  return [commandText(args), ...shown, ...(lines.length > shown.length ? ['  …'] : [])].join('\n');
}

/** Lists the messages that Git tidies. That of a commit which is only fixed up where it is stays as it was. */
function listTidiedMessages(simulation: Simulation): string[] {
  return [...simulation.drafts.values()].flatMap(({ from, parents, message }) => {
    const original = simulation.commit(from);
    return message === original.message && parents.join() === original.parents.join() ? [] : message;
  });
}

/** Returns all of a rehearsal but its words. */
export async function rehearseReplay(
  context: RepositoryContext,
  replay: Replay,
): Promise<Omit<Rehearsal, 'summary'> & Required<Pick<Rehearsal, 'warnings' | 'unforeseen'>>> {
  const { state } = context;
  const { simulation, todos, lines, keeps, hookArguments } = replay;
  const [head, tip] = [simulation.commit(state.head.commit ?? ''), simulation.tip];
  const groups = todos.flatMap((todo) => todo.groups);
  const successors = new Map(
    todos.flatMap((todo) => [...todo.successors]).filter(([id]) => !simulation.isAdded(id)),
  );
  const reworded = new Set(todos.flatMap((todo) => todo.rewordedCopies));
  const stops = groups.some(({ stopsToEdit }) => stopsToEdit);
  const merges = lines.some((line) => line.startsWith('merge '));
  const hooks = listHooksNeedingCheckout(context, { rewords: reworded.size > 0, merges });
  const isInMemory =
    !replay.isLeftToGit &&
    !simulation.hasConflicted &&
    !stops &&
    hooks.length === 0 &&
    !needsGitsOwnRun(state);

  const typed = new Map(todos.flatMap((todo) => [...todo.messages]));
  const messages = [...todos.flatMap((todo) => todo.originalMessages), ...typed.values()];
  const pause = { in: 'rebase', commentCharacter: await safeCommentCharacter(state, messages) } as const;
  const files = await editorFiles(state, { lines, messages: typed });
  const args = [
    ...['rebase', '--interactive', '--empty=drop', '--no-autostash', '--no-autosquash', '--no-fork-point'],
    replay.refs.size > 0 ? '--update-refs' : '--no-update-refs',
    ...replay.args,
  ];
  const config = {
    ...commentConfig(pause),
    ...(configValue(state.config, 'rebase.missingcommitscheck') && {
      'rebase.missingCommitsCheck': 'ignore',
    }),
  };
  const moves = moveHeadTo(state, tip.id);
  const onlyOthersMove = tip.id === head.id ? [...replay.refs].at(-1) : undefined;
  const refs = new Map([[state.head.ref ?? 'HEAD', tip.id], ...replay.refs]);
  const { simulated, writes } = await simulation.finish(
    isInMemory ? (keeps ? [] : [[head.tree, tip.tree]]) : undefined,
  );

  async function runWithGit(run: RewriteRun) {
    const { lock, options } = run;
    if (replay.runsHookItself) await runHook(run, 'pre-rebase', hookArguments);
    const command = replay.runsHookItself ? args.toSpliced(1, 0, '--no-verify') : args;
    await withEditors(files, (env) =>
      runGit(lock, command, { ...options, env: { ...options.env, ...env }, config }),
    );
  }
  async function runInMemory(transaction: Transaction, run: RewriteRun) {
    await rewriteInMemory(transaction, run, {
      ...{ refs, successors, reworded, hookArguments, drafts: simulation.drafts, restaged: keeps?.restaged },
      cleanUp: await messageCleaner(state, pause),
      reflogMessage: replay.reflogMessage ?? `rebase (finish): ${hookArguments.join(' ')}`,
      changesFiles: head.tree !== tip.tree,
    });
  }

  return {
    commands: [commandWithTodo(args, lines)],
    ...(onlyOthersMove
      ? { refs: replay.refs, otherBranch: { ref: onlyOthersMove[0], commit: onlyOthersMove[1] } }
      : { head: moves.head, refs: new Map([...moves.refs, ...replay.refs]) }),
    simulated,
    writes: isInMemory ? writes : [...new Set([...writes, ...(keeps?.paths ?? [])])],
    dependsOn: [replay.args, lines, typed, simulation.method.strategies, simulation.method.options],
    ...(!(isInMemory && keeps) && { setsAside: isInMemory ? 'overlapping' : 'all' }),
    ...(keeps && { keeps: keeps.paths, saves: keeps.paths, unstages: keeps.restaged }),
    ...(!isInMemory && { pause }),
    warnings: (await withoutStrippedLines(state, listTidiedMessages(simulation))).warnings,
    unforeseen: stops
      ? [msg`The rebase stops for you to edit, and what follows depends on your changes.`]
      : [],
    async run(transaction, options) {
      const run = { lock: transaction, context, options };
      await replay.prepare?.(run, !isInMemory);
      await (isInMemory ? runInMemory(transaction, run) : runWithGit(run));
    },
  };
}
