import { isAncestor } from '../git/commands/merge-base';
import { findCommit, resolveCommit } from '../git/commands/rev-parse';
import { updateRefs } from '../git/commands/update-ref';
import { branchForPullRequest } from '../git/remotes/pull-request';
import type { Repository } from '../git/repository';
import { writeGit } from '../git/run';
import { requireNotInUse } from '../journal/preconditions';
import { type RepositoryState, readRepositoryState } from '../journal/repository-state';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import { requireLocalBranch } from '../plans/names';
import { branchCreationArguments, requireFreeName } from '../plans/new-refs';
import { readTrackingRef } from '../plans/upstream';
import { refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import type { PullRequestBranch } from '../schemas/network';
import { Refusal } from '../schemas/refusal';
import { requireRef } from './names';

const commands = ['branch'];

/** Creates a branch and leaves `HEAD` where it is. */
export async function createBranch(repository: Repository, name: string, rev: string): Promise<void> {
  await requireFreeName(repository, 'branch', name);
  const commit = await resolveCommit(repository, rev);
  const intent = {
    summary: msg`Create branch ${name}`,
    commands,
    refs: new Map([[`refs/heads/${name}`, commit]]),
  };
  await transact(repository, intent, (lock) => writeGit(lock, branchCreationArguments(name, commit)));
}

/** Creates a branch at `HEAD` and switches to it, which changes no file. */
export async function branchOff(repository: Repository, name: string): Promise<void> {
  await requireFreeName(repository, 'branch', name);
  await withJournal(repository, async (lock) => {
    const head = { ref: `refs/heads/${name}`, commit: await findCommit(repository, 'HEAD') };
    const intent = {
      summary: msg`Create branch ${name}`,
      commands: ['switch'],
      head,
      refs: new Map([[head.ref, head.commit]]),
    };
    await transact(lock, intent, () => writeGit(lock, ['switch', '--no-track', `--create=${name}`]));
  });
}

export async function renameBranch(repository: Repository, from: string, to: string): Promise<void> {
  await requireFreeName(repository, 'branch', to, from);
  await withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository, undefined, 'index');
    const [oldRef, ref] = [`refs/heads/${from}`, `refs/heads/${to}`];
    const commit = state.refs.get(oldRef) ?? null;
    const intent = {
      ...{ summary: msg`Rename branch ${from} to ${to}`, commands, state },
      refs: new Map([
        [oldRef, null],
        [ref, commit],
      ]),
      ...(state.head.ref === oldRef && { head: { ref, commit } }),
    };
    await transact(lock, intent, () => writeGit(lock, ['branch', '--move', '--', from, to]));
  });
}

/** Sets a branch's upstream, or with `null` removes it. */
export async function trackBranch(
  repository: Repository,
  branch: string,
  upstream: string | null,
): Promise<void> {
  const flag = upstream
    ? `--set-upstream-to=${(await requireRef(repository, 'remote', upstream)).fullName}`
    : '--unset-upstream';
  const summary = upstream ? msg`Have ${branch} follow ${upstream}` : msg`Have ${branch} follow no branch`;
  await transact(repository, { summary, config: [`branch.${branch}`] }, (lock) =>
    writeGit(lock, ['branch', flag, '--', branch]),
  );
}

/** Returns the commit of a branch's upstream, and refuses unless the branch can simply move forward to it. */
async function requireFastForward(
  repository: Repository,
  state: RepositoryState,
  ref: string,
): Promise<string> {
  const [branch, upstream] = [refLabel(ref), state.upstreams.get(ref)];
  requireNotInUse(state, ref);
  if (ref === state.head.ref)
    throw new Refusal('invalid_state', msg`${branch} is the current branch.`, msg`Sync it instead.`);
  const to = upstream && (await readTrackingRef({ repository, state }, upstream));
  if (!upstream || !to)
    throw new Refusal(
      'not_found',
      msg`${branch} follows no remote branch.`,
      msg`Publish it with a push, or fetch first.`,
    );
  if (await isAncestor(repository, state.refs.get(ref) ?? ref, to)) return to;
  throw new Refusal(
    'invalid_state',
    msg`${branch} has commits that ${refLabel(upstream)} lacks, so it cannot be fast-forwarded.`,
    msg`Switch to it, and sync.`,
  );
}

/** Moves branches that are not checked out forward to their upstreams, as last fetched. All of them move, or none. */
export function fastForwardBranches(repository: Repository, branches: readonly string[]): Promise<void> {
  return withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository, undefined, 'index');
    const refs = new Map<string, string>();
    for (const ref of branches.map((name) => requireLocalBranch(state, name)))
      refs.set(ref, await requireFastForward(repository, state, ref));
    const [first = ''] = refs.keys();
    const summary =
      refs.size === 1
        ? msg`Fast-forward ${refLabel(first)} to ${refLabel(state.upstreams.get(first) ?? '')}`
        : msg`Fast-forward ${refs.size} branches`;
    const updates = [...refs].map(([name, to]) => ({ name, to, from: state.refs.get(name) ?? null }));
    await transact(lock, { summary, commands: ['update-ref'], refs, state }, () =>
      updateRefs(lock, updates, 'gitmanager: fast-forward'),
    );
  });
}

/** Finds or makes the branch for a pull request that has been fetched. */
export function takePullRequest(
  repository: Repository,
  number: number,
  commit: string,
): Promise<PullRequestBranch> {
  return withJournal(repository, async (lock) => {
    const { hasToMove, ...chosen } = await branchForPullRequest(repository, number, commit);
    const intent = {
      summary: msg`Fetch pull request ${number}`,
      commands,
      refs: new Map([[`refs/heads/${chosen.branch}`, commit]]),
    };
    if (hasToMove)
      await transact(lock, intent, () =>
        writeGit(lock, ['branch', '--force', '--no-track', chosen.branch, commit]),
      );
    return chosen;
  });
}
