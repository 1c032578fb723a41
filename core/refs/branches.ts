import { findCommit, resolveCommit } from '../git/commands/rev-parse';
import { branchForPullRequest } from '../git/remotes/pull-request';
import type { Repository } from '../git/repository';
import { writeGit } from '../git/run';
import { readRepositoryState } from '../journal/repository-state';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import { msg } from '../schemas/message';
import type { PullRequestBranch } from '../schemas/network';
import { requireFreeName, requireRef } from './names';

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
  await transact(repository, intent, (lock) => writeGit(lock, ['branch', '--no-track', '--', name, commit]));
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
