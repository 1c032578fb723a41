import { refLabel, usualDefaultBranches } from '../../schemas/git';
import type { ComparedCommits } from '../../schemas/history';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Repository } from '../repository';
import { readText } from '../run';
import { findMergeBase, isAncestor } from './merge-base';
import { currentBranchRef, findCommit, resolveCommit } from './rev-parse';

interface ForkPoint {
  ref: string;
  from: string;
}

/** Resolves two revisions. With `sinceMergeBase`, `from` is replaced by their merge base. */
export async function resolveEnds(
  repository: Repository,
  { from, to, sinceMergeBase }: ComparedCommits & { sinceMergeBase: boolean },
  signal?: AbortSignal,
): Promise<ComparedCommits> {
  const ends = {
    from: await resolveCommit(repository, from, signal),
    to: await resolveCommit(repository, to, signal),
  };
  if (!sinceMergeBase) return ends;
  const base = await findMergeBase(repository, ends.from, ends.to, signal);
  if (base) return { ...ends, from: base };
  throw new Refusal(
    'not_found',
    msg`${from} and ${to} have no commit in common.`,
    msg`Compare them directly, or fetch more history if this clone is shallow.`,
  );
}

/** Each remote's default branch, and the local branch of that name. If no remote has one, the usual names are tried. */
async function listDefaultBranches(repository: Repository, signal?: AbortSignal): Promise<string[]> {
  const list = async (format: string, patterns: string[]) =>
    (await readText(repository, ['for-each-ref', `--format=${format}`, ...patterns], { signal }))
      .split('\n')
      .filter(Boolean);
  const named = await list('%(symref:lstrip=3)', ['refs/remotes/*/HEAD']);
  const names = named.length > 0 ? named : usualDefaultBranches;
  return list(
    '%(refname)',
    names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`]),
  );
}

/** The nearest merge base of `tip` with one of these refs. A ref that contains `tip` is skipped. */
async function findNearestForkPoint(
  repository: Repository,
  tip: string,
  refs: readonly string[],
  signal?: AbortSignal,
) {
  let nearest: ForkPoint | undefined;
  for (const ref of refs) {
    const other = await findCommit(repository, ref, signal);
    const from = other && (await findMergeBase(repository, other, tip, signal));
    if (!from || from === tip) continue;
    if (!nearest || !(await isAncestor(repository, from, nearest.from, signal))) nearest = { ref, from };
  }
  return nearest;
}

/** Resolves the range that a branch adds to the default branch, or failing that to the current one. */
export async function resolveReview(
  repository: Repository,
  branch: string,
  signal?: AbortSignal,
): Promise<ComparedCommits & { base: string }> {
  // Git would prefer a tag of the same name.
  const to =
    (await findCommit(repository, `refs/heads/${branch}`, signal)) ??
    (await resolveCommit(repository, branch, signal));
  const fork =
    (await findNearestForkPoint(repository, to, await listDefaultBranches(repository, signal), signal)) ??
    (await findNearestForkPoint(
      repository,
      to,
      [(await currentBranchRef(repository, signal)) ?? 'HEAD'],
      signal,
    ));
  if (fork) return { from: fork.from, to, base: refLabel(fork.ref) };
  throw new Refusal(
    'not_found',
    msg`${branch} does not branch off the default or the current branch, or is merged already.`,
    msg`Use Compare to pick what to review it against.`,
  );
}
