import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { withLibraryFallback } from '../library-fallback';
import type { Repository } from '../repository';
import { readText } from '../run';

const lookUpCommit = withLibraryFallback('lookUpCommit', async (repository, rev, signal) => {
  // `:/text` searches messages, and would take a suffix as more text to search for.
  const expression = rev.startsWith(':/') ? rev : `${rev}^{commit}`;
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', expression];
  const id = await readText(repository, args, { signal, expect: [1, 128] });
  return /^[0-9a-f]+$/.test(id) ? id : null;
});

/** The commit that a revision names, or `null`. A revision can never be taken for an option. */
export async function findCommit(
  repository: Repository,
  rev: string,
  signal?: AbortSignal,
): Promise<string | null> {
  if (!/^[^-^\0\r\n][^\0\r\n]*$/.test(rev)) {
    throw new Refusal(
      'invalid_argument',
      msg`${JSON.stringify(rev)} is not a revision.`,
      msg`Give a commit id, a branch, a tag or an expression such as HEAD~2.`,
    );
  }
  return lookUpCommit(repository, rev, signal);
}

export function noCommitsYet(): Refusal {
  return new Refusal(
    'not_found',
    msg`This branch has no commits yet.`,
    msg`Make the first commit, then try again.`,
  );
}

export async function resolveCommit(
  repository: Repository,
  rev: string,
  signal?: AbortSignal,
): Promise<string> {
  const id = await findCommit(repository, rev, signal);
  if (id) return id;
  if (rev === 'HEAD') throw noCommitsYet();
  if (/^[^:]*\.\./.test(rev)) {
    throw new Refusal(
      'invalid_argument',
      msg`${rev} is a range, where one commit is needed.`,
      msg`Give one of its ends. get_diff takes both, as from and to.`,
    );
  }
  throw new Refusal(
    'not_found',
    msg`No commit is named ${rev}.`,
    msg`Check the spelling, or fetch it first.`,
  );
}

/** The full name of the branch that `HEAD` is on, even before its first commit; `null` when detached. */
export const currentBranchRef = withLibraryFallback('currentBranchRef', async (repository, signal) => {
  return (await readText(repository, ['symbolic-ref', '--quiet', 'HEAD'], { signal, expect: [1] })) || null;
});
