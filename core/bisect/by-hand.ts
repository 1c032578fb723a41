/*
 * A bisection by hand is Git's own, so a terminal can carry it on. Each step is first tried in a scratch repository,
 * which tells which commit Git will check out, and so which uncommitted work is in the way.
 */
import { appendFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { diffTrees } from '../git/commands/diff-tree';
import { listRange } from '../git/commands/rev-list';
import { findCommit, resolveCommit } from '../git/commands/rev-parse';
import { listStashes } from '../git/commands/stash';
import { updateRefs } from '../git/commands/update-ref';
import { listIgnoredFiles } from '../git/commands/working-files';
import { withScratchFolder } from '../git/files/scratch';
import { collidesWith } from '../git/files/work-paths';
import type { WriteLock } from '../git/lock';
import { requireProgramsSeen } from '../git/programs/require-seen';
import { programsRunBy } from '../git/programs/run-by-commands';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import { requireCommit, requireNothingInProgress } from '../journal/preconditions';
import { changedPaths, type RepositoryState, readRepositoryState } from '../journal/repository-state';
import { runAsStep } from '../journal/step';
import type { Head } from '../journal/stored-state';
import { findUnfinished, unfinishedRefusal } from '../journal/unfinished';
import { withJournal } from '../journal/with-journal';
import { runGit } from '../plans/commands';
import { findUncommitted } from '../plans/operations/uncommitted';
import { writtenPaths } from '../plans/simulation';
import { stashUnderLock } from '../refs/create-stash';
import { applyStash } from '../refs/stashes';
import type { Bisection, Verdict } from '../schemas/bisect';
import { shortId } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { withinAny } from '../schemas/paths';
import { hasCode, Refusal } from '../schemas/refusal';
import { retainRules } from '../settings/retained-rules';
import { beforeLastMark, stashNote } from './log';
import {
  endsOfSearch,
  forgetMergeBases,
  markArgs,
  refsOf,
  requireGoodBeforeBad,
  ScratchBisection,
} from './scratch-bisection';
import { readBisection, requireBisection } from './state';

/** A commit and what is said of it. */
export interface Mark {
  verdict: Verdict;
  rev: string;
}

async function readIdleState(lock: WriteLock): Promise<RepositoryState> {
  const unfinished = await findUnfinished(lock);
  if (unfinished) throw unfinishedRefusal(unfinished);
  const state = await readRepositoryState(lock.repository);
  requireNothingInProgress(state);
  requireCommit(state);
  requireProgramsSeen(lock.repository, programsRunBy(lock.repository, ['bisect']));
  return state;
}

/** Refuses if a commit was made during the bisection, and the next checkout would leave it with no name. */
async function requireNoLooseCommit(repository: Repository, state: RepositoryState, bisection: Bisection) {
  const { bad, good, skipped, start, checksOut } = bisection;
  if (state.head.ref || !checksOut) return;
  const named = [bad, ...good, ...skipped, await findCommit(repository, start), ...state.refs.values()];
  const range = { tips: [requireCommit(state)], without: named.flatMap((id) => id ?? []) };
  const [loose] = await listRange(repository, { ...range, flags: ['--max-count=1'] });
  if (!loose) return;
  throw new Refusal(
    'invalid_state',
    msg`The commit ${shortId(loose)} is on no branch, and would be left behind.`,
    msg`Create a branch at it, then try again.`,
  );
}

/**
 * Makes way for a checkout. If it would write a file that has uncommitted work, all changes to tracked files go into
 * one stash, with the untracked files in the way. Returns the files that it writes, and that stash.
 */
async function makeWayFor(lock: WriteLock, state: RepositoryState, commit: string) {
  const { repository } = lock;
  const changes = await diffTrees(repository, state.head.commit, commit);
  const disk = new Disk(repository.root);
  const files = await disk.withObstacles(writtenPaths(repository, changes));
  if (files.length === 0) return { files };

  const committed = new Set(changes.flatMap(({ path, from }) => (from ? path : [])));
  const others = files.filter((path) => disk.file(path) && !committed.has(path));
  const ignored = others.length > 0 && others.find(withinAny(await listIgnoredFiles(repository, {})));
  if (ignored) {
    throw new Refusal(
      'conflict',
      msg`Checking out ${shortId(commit)} would overwrite the ignored file ${ignored}.`,
      msg`Move that file away, or bisect with a command, which leaves your files alone.`,
    );
  }
  if (others.length === 0 && !changedPaths(state).some(collidesWith(files))) return { files };
  const { tracked } = await findUncommitted({ repository, state });
  const paths = [...new Set([...tracked, ...others])];
  if (paths.length === 0) return { files };
  await retainRules(repository, paths);
  await stashUnderLock(lock, { paths, untracked: others.length > 0, message: 'Set aside while bisecting' });
  return { files, stash: (await listStashes(repository))[0]?.id };
}

/** Makes way for the commit that is tested next, if Git will check it out. */
async function prepareStep(
  lock: WriteLock,
  state: RepositoryState,
  before: Bisection | null,
  next?: string,
): Promise<{ files: string[]; stash?: string; head?: Head }> {
  if (!next || next === state.head.commit || before?.checksOut === false) return { files: [] };
  return { ...(await makeWayFor(lock, state, next)), head: { ref: null, commit: next } };
}

function noteStash({ gitDir }: Repository, stash: string | undefined): Promise<void> | undefined {
  return stash ? appendFile(join(gitDir, 'BISECT_LOG'), `${stashNote}${stash}\n`) : undefined;
}

/** Tries the marks in a scratch repository. Returns Git's commands for them, and the commit that is tested next. */
function rehearseMarks(repository: Repository, from: Bisection | null, marks: readonly Mark[]) {
  return withScratchFolder(async (folder) => {
    const scratch = await ScratchBisection.open(repository, folder, from);
    const commands: string[][] = [];
    let now = await scratch.read();
    for (const { verdict, rev } of marks) {
      if (verdict === 'good' && now.bad) await requireGoodBeforeBad(repository, [rev], now.bad);
      // Git asks about a merge base outside the range, and that one may well be bad.
      const isMergeBase = now.stage === 'testing' && rev === now.current?.id && !now.good.includes(rev);
      if (verdict === 'bad' && !isMergeBase) await requireGoodBeforeBad(repository, now.good, rev);
      commands.push(markArgs(now, verdict, rev));
      now = await scratch.mark(now, verdict, rev);
    }
    return { commands, next: now.current?.id };
  });
}

function summaryOf({ verdict, rev }: Mark): Message {
  return {
    good: msg`Bisect: mark ${shortId(rev)} as good`,
    bad: msg`Bisect: mark ${shortId(rev)} as bad`,
    skip: msg`Bisect: skip ${shortId(rev)}`,
  }[verdict];
}

/** Marks commits and checks out the next one to test. It starts a bisection if none is under way. */
export function markCommits(repository: Repository, given: readonly Mark[]): Promise<Bisection> {
  return withJournal(repository, async (lock) => {
    const [state, before] = [await readIdleState(lock), await readBisection(repository)];
    if (before) await requireNoLooseCommit(repository, state, before);
    const marks = await Promise.all(
      given.map(async ({ verdict, rev }) => ({ verdict, rev: await resolveCommit(repository, rev) })),
    );
    const { commands, next } = await rehearseMarks(repository, before, marks);
    const { files, stash, head } = await prepareStep(lock, state, before, next);
    const summary = before && marks[0] ? summaryOf(marks[0]) : msg`Start bisecting`;
    await runAsStep(lock, { summary, commands: ['bisect'], files, head }, async () => {
      if (!before) await runGit(lock, ['bisect', 'start'], {});
      await noteStash(repository, stash);
      for (const args of commands) await runGit(lock, args, { expect: endsOfSearch });
    });
    return requireBisection(repository);
  });
}

/**
 * Takes back the latest mark, and checks out the commit that is then to be tested. `git bisect replay` would do that by
 * way of the first branch and every earlier step, and so would write many more files.
 */
export function takeBackMark(repository: Repository): Promise<Bisection> {
  return withJournal(repository, async (lock) => {
    const [state, now] = [await readIdleState(lock), await requireBisection(repository)];
    const logFile = join(repository.gitDir, 'BISECT_LOG');
    const earlier = beforeLastMark(await readFile(logFile, 'utf8'), now.terms);
    if (!earlier) {
      throw new Refusal(
        'invalid_state',
        msg`Only the ends of the search are marked.`,
        msg`To change those, end the bisection and start again.`,
      );
    }
    await requireNoLooseCommit(repository, state, now);
    const before = { ...now, ...earlier.marks };
    const { current } = await withScratchFolder(async (folder) =>
      (await ScratchBisection.open(repository, folder, before)).chooseAgain(),
    );
    const { files, stash, head } = await prepareStep(lock, state, now, current?.id);
    const summary = msg`Bisect: take back the mark of ${shortId(earlier.mark.rev)}`;
    const wanted = refsOf(before);
    const updates = [...refsOf(now).keys()].map((name) => ({ name, to: wanted.get(name) ?? null }));
    await runAsStep(lock, { summary, commands: ['bisect'], files, head }, async () => {
      await updateRefs(lock, updates, 'gitmanager: take back a mark');
      await writeFile(logFile, earlier.log);
      await noteStash(repository, stash);
      await forgetMergeBases(repository);
      await runGit(lock, ['bisect', 'next'], { expect: endsOfSearch });
    });
    return requireBisection(repository);
  });
}

/** Where the bisection began. If that branch has been deleted, HEAD stays where it is. */
async function findStart(
  repository: Repository,
  state: RepositoryState,
  start: string,
): Promise<Head | null> {
  const ref = `refs/heads/${start}`;
  const commit = state.refs.get(ref) ?? (await findCommit(repository, start));
  return commit ? { ref: state.refs.has(ref) ? ref : null, commit } : null;
}

/**
 * Ends the bisection, returns to where it began, and gives back the work that was stashed. Returns how many stashes
 * could not be applied cleanly, and so were kept.
 */
export async function endBisection(repository: Repository): Promise<{ keptStashes: number }> {
  const stashes = await withJournal(repository, async (lock) => {
    const [state, bisection] = [await readIdleState(lock), await requireBisection(repository)];
    const head = bisection.checksOut ? await findStart(repository, state, bisection.start) : null;
    if (head) await requireNoLooseCommit(repository, state, bisection);
    const { files, stash } = head?.commit ? await makeWayFor(lock, state, head.commit) : { files: [] };
    await noteStash(repository, stash);
    const intent = { summary: msg`End bisecting`, commands: ['bisect'], files, head: head ?? undefined };
    const args = ['bisect', 'reset', ...(head || !bisection.checksOut ? [] : ['HEAD'])];
    await runAsStep(lock, intent, () => runGit(lock, args, {}));
    return [...bisection.stashes, ...(stash ? [stash] : [])];
  });
  const existing = new Set((await listStashes(repository)).map(({ id }) => id));
  const waiting = stashes.filter((id) => existing.has(id));
  for (const [index, id] of waiting.entries()) {
    const { conflicted } = await applyStash(repository, id, true).catch((error) =>
      hasCode(error, 'conflict') ? { conflicted: true } : Promise.reject(error),
    );
    if (conflicted) return { keptStashes: waiting.length - index };
  }
  return { keptStashes: 0 };
}
