import { randomUUID } from 'node:crypto';
import { msg } from '../../schemas/message';
import type { PullRequestBranch } from '../../schemas/network';
import { Refusal } from '../../schemas/refusal';
import { listRefs } from '../commands/for-each-ref';
import { isAncestor } from '../commands/merge-base';
import { findCommit } from '../commands/rev-parse';
import { withoutLock } from '../lock';
import type { Repository } from '../repository';
import { writeGit } from '../run';
import { fetchRefs } from './fetch';
import type { TransportOptions } from './transport';

/** Where GitHub and Gitea, GitLab, and Bitbucket Data Center keep a request's latest commit. */
function pullRequestRefs(number: number): string[] {
  return [
    `refs/pull/${number}/head`,
    `refs/merge-requests/${number}/head`,
    `refs/pull-requests/${number}/from`,
  ];
}

/** Fetches a pull request, and gives its latest commit. */
export async function fetchPullRequest(
  repository: Repository,
  remote: string,
  number: number,
  options: TransportOptions,
): Promise<string> {
  const temporaryRef = `refs/gitmanager/fetching/${randomUUID()}`;
  const refs = pullRequestRefs(number).map((from, index) => ({ from, to: `${temporaryRef}-${index}` }));
  try {
    // A pattern may match nothing, so one connection, and one login, tries every forge's ref.
    await fetchRefs(
      repository,
      remote,
      refs.map(({ from, to }) => `${from}*:${to}*`),
      options,
    );
    const commit = (await Promise.all(refs.map(({ to }) => findCommit(repository, to)))).find(Boolean);
    if (commit) return commit;
  } finally {
    const input = refs.map(({ to }) => `delete ${to}\n`).join('');
    await writeGit(withoutLock(repository), ['update-ref', '--stdin'], { input });
  }
  throw new Refusal(
    'not_found',
    msg`${remote} has no pull request ${number}.`,
    msg`Check the number and the remote. Bitbucket Cloud does not publish its pull requests to Git.`,
  );
}

/**
 * Chooses the branch for a pull request, and says whether it still has to be moved to the commit. A branch that has
 * diverged from the commit is left alone, and the next name is tried.
 */
export async function branchForPullRequest(
  repository: Repository,
  number: number,
  commit: string,
): Promise<PullRequestBranch & { hasToMove?: true }> {
  const branches = (await listRefs(repository)).filter(({ kind }) => kind === 'branch');
  for (let attempt = 1; ; attempt++) {
    const branch = attempt === 1 ? `pr-${number}` : `pr-${number}-${attempt}`;
    const existing = branches.find(({ name }) => name === branch);
    if (existing && (await isAncestor(repository, commit, existing.commit)))
      return { branch, fastForwardTo: null };
    if (existing && !(await isAncestor(repository, existing.commit, commit))) continue;
    if (existing?.current) return { branch, fastForwardTo: commit };
    return { branch, fastForwardTo: null, hasToMove: true };
  }
}
