import { writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { CommitCopy } from '../edits/verify/commit-copy';
import { falsePassRisks } from '../edits/verify/false-pass';
import { changesCheckScript, withTrustedScripts } from '../edits/verify/package-scripts';
import { planChecks } from '../edits/verify/related-tests';
import { runChecks } from '../edits/verify/run-checks';
import { withVerificationFolder } from '../edits/verify/scratch-folder';
import { readShownSetup } from '../edits/verify/setup';
import { conclude } from '../edits/verify/verify';
import { readObjects } from '../git/commands/cat-file';
import { diffTrees, entryId, readTreeEntries } from '../git/commands/diff-tree';
import type { Repository } from '../git/repository';
import { changedPaths, type RepositoryContext, readRepositoryState } from '../journal/repository-state';
import { prepareUnlessStale } from '../plans/approve';
import { getPlan } from '../plans/queue';
import { readStoredPlan, stalePlan } from '../plans/stored-plan';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type {
  CheckResult,
  CommitChecks,
  PlanCheckRequest,
  PlanChecks,
  VerificationProgress,
  VerificationSetup,
} from '../schemas/verification';
import { readSettings } from '../settings/settings';
import { findKeptResults, keepResults } from './kept-results';
import { listCommitsToCheck } from './plan-commits';

interface CheckOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: PlanChecks) => void) | undefined;
}

const lockFile = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|(?:yarn|bun|uv|poetry|Pipfile)\.lock)$/;

async function readRunnableSetup(repository: Repository, fingerprint?: string): Promise<VerificationSetup> {
  const setup = await readShownSetup(repository, fingerprint);
  if (setup.checks.length === 0) {
    throw new Refusal(
      'not_found',
      msg`No check was found in this project.`,
      msg`Name some under verification in gitmanager.yaml.`,
    );
  }
  if (setup.trusted) return setup;
  throw new Refusal(
    'untrusted',
    msg`You have not trusted this project's checks.`,
    msg`Review them on the plan's card, or with "gitmanager trust".`,
  );
}

async function rehearsePending(context: RepositoryContext, id: string) {
  const { repository, signal } = context;
  const { state } = await getPlan(repository, id, signal);
  if (state === 'stale') throw stalePlan();
  if (state !== 'pending') {
    throw new Refusal(
      'invalid_state',
      msg`Plan ${id} is no longer pending.`,
      msg`Only a plan that awaits approval can be checked.`,
    );
  }
  const { rehearsal } = await prepareUnlessStale(context, readStoredPlan(repository, id));
  if (!rehearsal.simulated?.conflict) return rehearsal;
  throw new Refusal(
    'conflict',
    msg`This plan stops at a conflict, so it has no result to check yet.`,
    msg`Approve it and resolve the conflict, or change the plan.`,
  );
}

/** Reads the `package.json` files of a commit that may differ from the working tree's, whose scripts are trusted. */
async function readManifests({ repository, signal }: RepositoryContext, commit: string, changed: string[]) {
  const paths = changed.filter((path) => posix.basename(path).toLowerCase() === 'package.json');
  const entries = [...(await readTreeEntries(repository, commit, paths, signal))];
  const files = entries.filter(([, entry]) => entry.startsWith('100'));
  const ids = files.map(([, entry]) => entryId(entry));
  const blobs = await readObjects(repository, ids, signal);
  return files.map(([path, entry]) => ({ path, bytes: blobs.get(entryId(entry)) ?? null }));
}

/** Compares a commit with the working tree, whose scripts and installed packages its checks use. */
async function compareWithWorkingTree(context: RepositoryContext, setup: VerificationSetup, commit: string) {
  const { repository, state, signal } = context;
  const committed = (await diffTrees(repository, state.head.commit, commit, { signal })).map(
    ({ path }) => path,
  );
  const changed = [...new Set([...committed, ...changedPaths(state)])];
  const manifests = await readManifests(context, commit, changed);
  const untried = manifests
    .filter((manifest) => changesCheckScript(repository.root, setup, manifest))
    .map(
      ({ path }) =>
        msg`The scripts in ${path} differ here. The checks ran the ones that you trusted instead.`,
    );
  const notes = (setup.links.length > 0 ? changed : [])
    .filter((path) => lockFile.test(path))
    .map((path) => msg`${path} differs here. The checks used the packages that are installed now.`);
  return { manifests, notes, risks: [...untried, ...falsePassRisks(repository.root, setup, changed)] };
}

function overallOutcome(commits: readonly CommitChecks[]): PlanChecks['outcome'] {
  const has = (outcome: CommitChecks['outcome']) => commits.some((commit) => commit.outcome === outcome);
  if (has('waiting') || has('running')) return 'running';
  return has('failed') ? 'failed' : has('unverified') ? 'unverified' : 'passed';
}

/** Runs the trusted checks on what a pending plan would make, in a scratch copy. No ref or working file changes. */
export async function checkPlan(
  repository: Repository,
  { id, each = false, again = false, fingerprint }: PlanCheckRequest,
  { signal, onProgress }: CheckOptions = {},
): Promise<PlanChecks> {
  const context = { repository, state: await readRepositoryState(repository, signal), signal };
  const rehearsal = await rehearsePending(context, id);
  const setup = await readRunnableSetup(repository, fingerprint);
  const planned = planChecks(repository.root, setup.checks, []);
  const commits = (await listCommitsToCheck(context, rehearsal, each)).map(
    (commit): CommitChecks => ({ ...commit, outcome: 'waiting', cached: false, checks: [], notes: [] }),
  );
  const notes = [
    ...(changedPaths(context.state).length > 0 ? [msg`Changes that stay uncommitted were not checked.`] : []),
    ...setup.notes,
  ];
  const report = () => ({ outcome: overallOutcome(commits), commits: [...commits], notes });
  const timeLimitMs = readSettings(repository)['edits.timeLimitSeconds'] * 1000;

  await withVerificationFolder(async (folder) => {
    const copy = new CommitCopy(repository, setup, { folder, timeLimitMs, signal });
    for (const [index, waiting] of commits.entries()) {
      const { commit, tree } = waiting;
      const update = (change: Partial<CommitChecks>) => {
        commits[index] = { ...waiting, ...change };
        onProgress?.(report());
      };
      const compared = await compareWithWorkingTree(context, setup, commit);
      const edited = async () => {
        await copy.clean();
        const workspace = await copy.moveTo(commit);
        for (const manifest of compared.manifests) {
          const trusted = withTrustedScripts(repository.root, manifest);
          if (trusted !== manifest && trusted.bytes)
            await writeFile(join(workspace.copy, trusted.path), trusted.bytes);
        }
        return workspace;
      };
      const known =
        commits.slice(0, index).find((earlier) => earlier.tree === tree)?.checks ??
        (again ? [] : findKeptResults(repository, setup, tree));
      const missing = planned.filter((_, at) => !known[at]);
      const withKnown = (ran: CheckResult[]) =>
        planned.flatMap((check, at) => known[at] ?? ran[missing.indexOf(check)] ?? []);
      const tell = (now: VerificationProgress) =>
        update({ checks: withKnown(now.checks), outcome: 'running' });
      const cached = missing.length === 0;
      const checks = withKnown(cached ? [] : await runChecks(missing, { edited }, tell));
      if (!cached) keepResults(repository, setup, tree, checks);
      const { outcome, ...rest } = conclude(checks, compared.risks, compared.notes);
      update({ ...rest, outcome: outcome === 'failed-before' ? 'failed' : outcome, cached });
    }
  });
  return report();
}
