import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { cacheUntilChanged } from '../files/cache-until-changed';
import { withLibraryFallback } from '../library-fallback';
import type { Repository } from '../repository';
import { readText } from '../run';
import { readByIds } from './by-ids';
import { readLooseHead, readLooseRef } from './loose-refs';

const lookUpCommit = withLibraryFallback('lookUpCommit', async (repository, rev, signal) => {
  const loose = readLooseRef(repository, rev);
  if (loose) return loose;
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

/** The commit that `HEAD` names, or `null`. Git is asked again only when a file that decides it has changed. */
export const findHeadCached = cacheUntilChanged(async (repository: Repository, watch) => {
  const { gitDir, commonDir } = repository;
  watch(join(commonDir, 'packed-refs'));
  for (const folder of [gitDir, commonDir]) watch(join(folder, 'reftable/tables.list'));
  const files = new Set([join(gitDir, 'HEAD')]);
  for (const file of files) {
    watch(file);
    const target = /^ref:\s*(\S+)/.exec(await readFile(file, 'utf8').catch(() => ''))?.[1];
    if (target) files.add(join(commonDir, target)).add(join(gitDir, target));
  }
  return findCommit(repository, 'HEAD');
});

/**
 * Splits a range such as `main..topic` or `main...`, where a missing end is `HEAD`. Dots after a colon or within
 * braces belong to a path or to a search, as in `:/wait...`, so they make no range.
 */
export function parseRange(rev: string): { from: string; dots: string; to: string } | undefined {
  const [, from, dots, to] = /^((?:[^:{]|\{[^}]*\})*?)(\.{2,3})(.*)$/.exec(rev) ?? [];
  return dots ? { from: from || 'HEAD', dots, to: to || 'HEAD' } : undefined;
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
  if (parseRange(rev)) {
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
  const loose = readLooseHead(repository);
  if (loose) return loose.ref;
  return (await readText(repository, ['symbolic-ref', '--quiet', 'HEAD'], { signal, expect: [1] })) || null;
});

/** The id of a commit's tree. */
export async function readTreeId(
  repository: Repository,
  commit: string,
  signal?: AbortSignal,
): Promise<string> {
  const output = await readByIds(repository, [commit], ['rev-parse', `${commit}^{tree}`], { signal });
  return output.toString().trimEnd();
}
