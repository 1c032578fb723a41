import { findMergeBase, isAncestor } from '../git/commands/merge-base';
import { resolveCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { ReviewEnds } from '../schemas/review';

interface Revisions {
  /** The branch's base, its tip, and an earlier tip. */
  from: string;
  to: string;
  since: string;
}

/** Lists `<id> <author and date> <subject>`, oldest first. An amend or a rebase keeps all but the id. */
async function listAuthored(repository: Repository, range: string, signal?: AbortSignal) {
  const args = ['log', '--first-parent', '--reverse', '--format=%H %ae %at %s', range];
  const lines = (await readText(repository, args, { signal, paths: [] })).split('\n').filter(Boolean);
  return lines.map((line) => ({
    id: line.slice(0, line.indexOf(' ')),
    authored: line.slice(line.indexOf(' ')),
  }));
}

/** Where the base's reflog says that `since` left it, which only differs from the merge base if it was rewritten. */
async function findForkPoint(repository: Repository, base: string, since: string, signal?: AbortSignal) {
  return readText(repository, ['merge-base', '--fork-point', base, since], { signal, expect: [1, 128] });
}

/**
 * Finds the base that an earlier tip had. In a stack, the base may itself have been amended or rebased since, and its
 * old commits are not the author's.
 */
async function findEarlierBase(
  repository: Repository,
  { from, to, since }: Revisions,
  shared: string,
  newBase: string,
  signal?: AbortSignal,
): Promise<string> {
  const fork = await findForkPoint(repository, from, since, signal);
  const wasRewritten = fork && fork !== shared && fork !== since;
  if (wasRewritten && !(await isAncestor(repository, fork, to, signal))) return fork;
  if (shared === newBase) return shared;
  const [earlier, landed] = await Promise.all([
    listAuthored(repository, `${shared}..${since}`, signal),
    listAuthored(repository, `${shared}..${newBase}`, signal),
  ]);
  const onBase = new Set(landed.map(({ authored }) => authored));
  const firstOwn = earlier.findIndex(({ authored }) => !onBase.has(authored));
  const last = earlier[firstOwn - 1]?.id;
  return last && !(await isAncestor(repository, last, to, signal)) ? last : shared;
}

/** If the branch has been merged, its base is taken as it was just before that merge. */
export async function baseBeforeMerge(
  repository: Repository,
  base: string,
  tip: string,
  signal?: AbortSignal,
) {
  const list = (flag: string) =>
    readText(repository, ['rev-list', flag, '--parents', `${tip}..${base}`], { signal });
  const containing = new Set((await list('--ancestry-path')).split('\n'));
  const merge = (await list('--first-parent')).split('\n').findLast((line) => containing.has(line));
  return merge?.split(' ')[1] ?? base;
}

/** Resolves two versions of a branch, each with the commit at which it leaves the base. */
export async function resolveVersions(
  repository: Repository,
  named: Revisions,
  signal?: AbortSignal,
): Promise<{ earlier: ReviewEnds; now: ReviewEnds }> {
  const resolve = (name: string) => resolveCommit(repository, name, signal);
  const [from, to, since] = [await resolve(named.from), await resolve(named.to), await resolve(named.since)];
  async function forkOf(base: string, tip: string, name: string): Promise<string> {
    const fork = await findMergeBase(repository, base, tip, signal);
    if (fork) return fork;
    throw new Refusal(
      'not_found',
      msg`${named.from} and ${name} have no commit in common.`,
      msg`Compare them directly, or fetch more history if this clone is shallow.`,
    );
  }
  const fork = await forkOf(from, to, named.to);
  const base = fork === to ? await baseBeforeMerge(repository, from, to, signal) : from;
  const newBase = base === from ? fork : await forkOf(base, to, named.to);
  if (newBase === to && since !== to && (await isAncestor(repository, since, to, signal))) {
    throw new Refusal(
      'invalid_state',
      msg`${named.from} holds all of ${named.to}, so the author's changes cannot be told from the base's.`,
      msg`As from, give the commit that the base was at before it took the branch.`,
    );
  }
  const shared = await forkOf(base, since, named.since);
  const oldBase = await findEarlierBase(repository, { from: named.from, to, since }, shared, newBase, signal);
  return { earlier: { from: oldBase, to: since }, now: { from: newBase, to } };
}
