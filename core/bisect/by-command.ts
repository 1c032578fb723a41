import { join } from 'node:path';
import { CheckOutput } from '../edits/verify/check-output';
import { CommitCopy } from '../edits/verify/commit-copy';
import { runCheck } from '../edits/verify/run-check';
import { copyWorkingFiles } from '../edits/verify/scratch-copy';
import { withVerificationFolder } from '../edits/verify/scratch-folder';
import { readSetupForCommand } from '../edits/verify/setup';
import { describeCommits } from '../git/commands/log';
import { resolveCommit } from '../git/commands/rev-parse';
import { listTrackedFiles, listWorkingFiles } from '../git/commands/working-files';
import { collidesWith } from '../git/files/work-paths';
import type { Repository } from '../git/repository';
import type {
  Bisection,
  BisectProgress,
  BisectResult,
  BisectRun,
  BisectStep,
  Verdict,
} from '../schemas/bisect';
import { type Commit, shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { requireGoodBeforeBad, ScratchBisection } from './scratch-bisection';
import { requireBisection } from './state';

interface RunOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: BisectProgress) => void) | undefined;
}

const skipCode = 125;
const lastBadCode = 127;
/** The shell's exit codes for a program that cannot be started or found. */
const missingProgram = [126, 127];
const progressEveryMs = 200;

/** Reads an exit code as `git bisect run` does. `null` stops the search. */
function verdictOf(exitCode: number): Verdict | null {
  if (exitCode < 0 || exitCode > lastBadCode) return null;
  return exitCode === 0 ? 'good' : exitCode === skipCode ? 'skip' : 'bad';
}

/** Returns a function that runs the command on a commit, in one copy that keeps its build output between runs. */
async function createTester(repository: Repository, command: string, folder: string, options: RunOptions) {
  const { signal, onProgress } = options;
  const [setup, working, tracked] = await Promise.all([
    readSetupForCommand(repository),
    listWorkingFiles(repository, { signal }),
    listTrackedFiles(repository, { signal }),
  ]);
  // The script that tests a commit is often written for the occasion, and not committed.
  const untracked = [...new Set(working).difference(new Set(tracked))];
  const copy = new CommitCopy(repository, setup, { folder, timeLimitMs: Infinity, signal });
  const steps: BisectStep[] = [];

  async function test(testing: Commit, range: string[]) {
    const output = new CheckOutput(copy.roots.copy);
    let timer: NodeJS.Timeout | undefined;
    const tell = (more = {}) => {
      clearTimeout(timer);
      timer = undefined;
      onProgress?.({ steps: [...steps], testing, remaining: range.length, log: output.log, ...more });
    };
    tell({ range });
    const workspace = await copy.moveTo(testing.id);
    const isCommitted = collidesWith(copy.files.map(({ path }) => path));
    const scripts = untracked.filter((path) => !isCommitted(path));
    await copyWorkingFiles(repository, copy.roots, signal, scripts);
    const { exitCode } = await runCheck({ command, args: [], folder: '' }, workspace, output, () => {
      timer ??= setTimeout(tell, progressEveryMs);
    }).finally(() => clearTimeout(timer));
    const verdict = exitCode === null ? null : verdictOf(exitCode);
    if (exitCode === null || !verdict) {
      throw new Refusal(
        'check_failed',
        exitCode === null
          ? msg`The command was ended by a signal at ${shortId(testing.id)}, which stops the search.`
          : msg`The command exited with ${exitCode} at ${shortId(testing.id)}, which stops the search.`,
        msg`Have it exit with 0 for good, 125 to skip, and any other number up to 127 for bad.`,
        output.log,
      );
    }
    steps.push({ commit: testing.id, subject: testing.subject, verdict, exitCode });
    tell();
    return { verdict, exitCode, log: output.log };
  }
  return { test, steps };
}

async function openSearch(repository: Repository, run: BisectRun, root: string, signal?: AbortSignal) {
  const from = run.good.length > 0 ? null : await requireBisection(repository, signal);
  const good = await Promise.all(run.good.map((rev) => resolveCommit(repository, rev, signal)));
  const bad = (!run.bad && from?.bad) || (await resolveCommit(repository, run.bad ?? 'HEAD', signal));
  await requireGoodBeforeBad(repository, from?.good ?? good, bad);
  const search = await ScratchBisection.open(repository, root, from, signal);
  let now = await search.read(signal);
  for (const id of good) now = await search.mark(now, 'good', id, signal);
  now = await search.mark(now, 'bad', bad, signal);
  if (now.stage !== 'waiting') return { search, first: now };
  throw new Refusal('invalid_state', msg`No commit has been marked as good.`, msg`Mark one, then try again.`);
}

function nothingToSearch({ bad }: Bisection): Refusal {
  return new Refusal(
    'invalid_state',
    msg`${shortId(bad ?? '')} is bad, and no commit between it and the good ones can be the cause.`,
    msg`Name a good commit from its own history.`,
  );
}

/** Finds the first bad commit by running a command in a scratch copy. The repository is only read. */
export function bisectByCommand(
  repository: Repository,
  run: BisectRun,
  options: RunOptions = {},
): Promise<BisectResult> {
  const { signal } = options;
  return withVerificationFolder(async (folder) => {
    const { search, first } = await openSearch(repository, run, join(folder, 'search'), signal);
    const { test, steps } = await createTester(repository, run.command, folder, options);
    let now = first;
    const confirmed = new Set<Verdict>();

    /** A command that gives one answer everywhere would blame a commit at the edge, so that end is tried too. */
    async function confirmEnd(end: 'good' | 'bad') {
      if (confirmed.has(end)) return;
      confirmed.add(end);
      const ids = end === 'good' ? first.good.slice(0, 1) : [first.bad ?? ''];
      for (const commit of await describeCommits(repository, ids, signal)) {
        const { verdict, exitCode, log } = await test(commit, now.candidates);
        if (verdict === end || verdict === 'skip') return;
        throw new Refusal(
          'check_failed',
          end === 'good'
            ? msg`The command fails at the good commit ${shortId(commit.id)} too, with ${exitCode}.`
            : msg`The command passes at the bad commit ${shortId(commit.id)}.`,
          msg`Check the command and the two ends. It runs in a copy that has your untracked files, but no ignored file or uncommitted change.`,
          log,
        );
      }
    }

    while (now.stage === 'testing' && now.current) {
      const { verdict, exitCode } = await test(now.current, now.candidates);
      confirmed.add(verdict);
      if (missingProgram.includes(exitCode)) await confirmEnd('good');
      now = await search.mark(now, verdict, now.current.id, signal);
    }
    await confirmEnd('good');
    await confirmEnd('bad');
    if (now.stage === 'empty') throw nothingToSearch(now);
    const candidates = await describeCommits(repository, now.candidates, signal);
    return { commit: now.found?.id ?? null, candidates, steps };
  });
}
