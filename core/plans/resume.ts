import { isDeepStrictEqual } from 'node:util';
import { readTreeEntries } from '../git/commands/diff-tree';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import { type Entry, isOpen, isRunning, type Pause, readEntry } from '../journal/entries';
import { findOwnMoves } from '../journal/own-moves';
import { requireNoConflicts } from '../journal/preconditions';
import {
  conflictedPaths,
  type RepositoryContext,
  type RepositoryState,
  readRepositoryState,
} from '../journal/repository-state';
import { rescueCommitsMadeDuringStop, rollBack } from '../journal/roll-back';
import { runAsStep } from '../journal/step';
import { findOriginalHead, identifyStop, isStillStopped } from '../journal/stop';
import { resumeTransaction, transact } from '../journal/transact';
import { reopenTransaction, type Transaction } from '../journal/transaction';
import { closeEndedOutside, findUnfinished } from '../journal/unfinished';
import { withJournal } from '../journal/with-journal';
import type { GitOperation } from '../schemas/git';
import { msg } from '../schemas/message';
import type { Plan, ResumeAction } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { runGit } from './commands';
import { finishPlan } from './finish';
import { commentConfig } from './operations/comments';
import { editorForContinuing } from './operations/editors';
import { hardResetWrites } from './operations/reset';
import { getPlan } from './queue';
import { recoverEntry } from './recovery';
import type { RunOptions } from './rehearsal';
import { readStoredPlan } from './stored-plan';
import { continueWithMessage } from './typed-message';

function requirePossible(state: RepositoryState, operation: GitOperation, action: ResumeAction): void {
  if (action === 'skip' && operation === 'merge') {
    throw new Refusal('invalid_state', msg`A merge has no step to skip.`, msg`Continue or abort it.`);
  }
  if (action !== 'continue') return;
  requireNoConflicts(state);
  const unstaged = state.unstaged.find((path) => !state.flags.has(path));
  if (operation !== 'rebase' || unstaged === undefined) return;
  throw new Refusal(
    'invalid_state',
    msg`${unstaged} has changes that are not staged.`,
    msg`Stage or discard them, then continue.`,
  );
}

/** Has Git continue, skip or abort. Stopping again at the next conflict is not a failure. */
async function runResumeAction(
  lock: WriteLock,
  state: RepositoryState,
  operation: GitOperation,
  action: ResumeAction,
  pause: Pause | undefined,
  options: RunOptions,
) {
  const { repository } = lock;
  const env = { ...options.env, GIT_EDITOR: editorForContinuing(state, operation) };
  const isPick = operation === 'cherry-pick' || operation === 'revert';
  const before = await identifyStop(repository, operation);
  // Git will not commit a pick that was resolved to nothing; it has to be skipped.
  const isEmpty = isPick && action === 'continue' && state.staged.size === 0 && !before?.endsWith(' null');
  const gitOptions = { ...options, env, config: commentConfig(pause) };
  const commits = action === 'continue' && (operation === 'merge' || state.staged.size > 0);
  try {
    if (commits && options.typed) await continueWithMessage(lock, operation, options.typed, gitOptions);
    else await runGit(lock, [operation, `--${isEmpty ? 'skip' : action}`], gitOptions);
  } catch (error) {
    const after = await readRepositoryState(repository);
    const hasStoppedAgain =
      after.operation !== null && (await identifyStop(repository, after.operation)) !== before;
    if (!hasStoppedAgain || options.signal?.aborted || (!isPick && conflictedPaths(after).length === 0))
      throw error;
  }
}

/** Lists the files that an action may overwrite. Continuing risks only an ignored file in a later commit's way. */
async function listFilesAtRisk(
  context: RepositoryContext,
  action: ResumeAction,
  plan: Transaction | undefined,
): Promise<string[]> {
  const { repository, state } = context;
  const disk = new Disk(repository.root);
  const toStart = await hardResetWrites(context, await findOriginalHead(repository));
  if (action === 'abort') return disk.withObstacles(toStart);
  const ahead = [...toStart, ...(plan?.snapshot.files.keys() ?? [])];
  const present = (await disk.withObstacles(ahead)).filter(
    (path) => disk.file(path) && !state.staged.has(path),
  );
  const tracked = await readTreeEntries(repository, state.head.commit, present);
  const reset = action === 'skip' ? await hardResetWrites(context, state.head.commit) : [];
  return disk.withObstacles([...present.filter((path) => !tracked.has(path)), ...reset]);
}

/**
 * Runs an action in an entry of its own, which saves the work done during the stop. Skipping and aborting reset it.
 */
async function resumeWithSnapshot(
  lock: WriteLock,
  operation: GitOperation,
  action: ResumeAction,
  plan: Transaction | undefined,
  options: RunOptions,
) {
  const { repository } = lock;
  const state = await readRepositoryState(repository, undefined, 'all');
  requirePossible(state, operation, action);
  if (action === 'abort') await rescueCommitsMadeDuringStop(lock, state, await findOriginalHead(repository));
  const work = () => runResumeAction(lock, state, operation, action, plan?.entry.pause, options);
  const files = await listFilesAtRisk({ repository, state }, action, plan);
  if (plan && action === 'continue' && files.length === 0) return work();

  const summary = {
    continue: msg`Continue git ${operation}`,
    skip: msg`Skip a commit in git ${operation}`,
    abort: msg`Abort git ${operation}`,
  }[action];
  const branches = [...state.refs.keys()].filter((name) => name.startsWith('refs/heads/'));
  const intent = {
    ...{ summary, state, files, commands: [operation] },
    refs: new Map(branches.map((name) => [name, undefined])),
    staged: [...state.staged.keys()],
    resetsFiles: action !== 'continue',
  };
  // Only a merge's stop can be restored, so the others run as a step that cannot be undone.
  return (operation === 'merge' && !plan ? transact : runAsStep)(lock, intent, work);
}

async function resumeEntry(
  lock: WriteLock,
  entry: Entry,
  action: ResumeAction,
  options: RunOptions,
): Promise<void> {
  const { repository } = lock;
  if (isRunning(entry)) return recoverEntry(lock, entry, action === 'abort' ? 'go-back' : 'finish', options);
  const transaction = reopenTransaction(lock, entry);
  if (!entry.pause || !(await isStillStopped(repository, entry, await findStoppedOperation(repository)))) {
    const { head } = await findOwnMoves(transaction, await readRepositoryState(repository));
    if (action === 'abort' && !isDeepStrictEqual(head.from, head.to)) {
      throw new Refusal(
        'invalid_state',
        msg`That operation has been finished in a terminal.`,
        msg`Continue the plan to get your uncommitted work back. It can be undone after that.`,
      );
    }
    return closeEndedOutside(transaction);
  }
  if (action === 'abort') {
    await rollBack(transaction, 'aborted');
    return;
  }
  const operation = entry.pause.in;
  await resumeTransaction(transaction, () =>
    resumeWithSnapshot(lock, operation, action, transaction, options),
  );
  await finishPlan(lock, entry.id, options);
}

/** Continues, skips or aborts a paused plan, and returns it with its new state. */
export async function resumePlan(
  repository: Repository,
  id: string,
  action: ResumeAction,
  options: RunOptions = {},
): Promise<Plan> {
  const wasPaused = (await getPlan(repository, id)).state === 'paused';
  await withJournal(
    repository,
    async (lock) => {
      const entry = await findUnfinished(lock);
      if (entry && entry.id === readStoredPlan(repository, id).entry)
        return resumeEntry(lock, entry, action, options);
      const own = readEntry(repository, readStoredPlan(repository, id).entry);
      if (own && isOpen(own)) {
        throw new Refusal(
          'invalid_state',
          msg`Plan ${id} is paused in ${own.worktree}.`,
          msg`Continue or abort it there.`,
        );
      }
      if (!wasPaused && !own?.lostWorktree)
        throw new Refusal(
          'invalid_state',
          msg`Plan ${id} is not paused.`,
          msg`Look at the plan for its state.`,
        );
    },
    options,
  );
  return getPlan(repository, id);
}

/**
 * Continues, skips or aborts whatever has stopped here. Returns its plan, or `null` if it was begun in a terminal.
 */
export async function resumeOperation(
  repository: Repository,
  action: ResumeAction,
  options: RunOptions = {},
): Promise<Plan | null> {
  const plan = await withJournal(
    repository,
    async (lock) => {
      const [entry, operation] = [await findUnfinished(lock), await findStoppedOperation(repository)];
      if (entry && (!operation || isRunning(entry) || (await isStillStopped(repository, entry, operation)))) {
        await resumeEntry(lock, entry, action, options);
        return entry.plan;
      }
      if (!operation) {
        throw new Refusal(
          'invalid_state',
          msg`Nothing has stopped part-way here.`,
          msg`It may have been finished in a terminal.`,
        );
      }
      if (operation === 'bisect') {
        throw new Refusal(
          'invalid_state',
          msg`A bisection goes on when a commit is marked.`,
          msg`Run "git bisect good" or "git bisect bad".`,
        );
      }
      await resumeWithSnapshot(lock, operation, action, undefined, options);
      return null;
    },
    options,
  );
  return plan ? getPlan(repository, plan) : null;
}
