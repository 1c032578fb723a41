import { diffTrees } from '../git/commands/diff-tree';
import { describeCommits } from '../git/commands/log';
import { findMergeBase } from '../git/commands/merge-base';
import { listCommitIds } from '../git/commands/rev-list';
import type { Repository } from '../git/repository';
import { type RepositoryContext, readRepositoryState } from '../journal/repository-state';
import { refLabel } from '../schemas/git';
import type { SyncStatus } from '../schemas/plan';
import { hasCode } from '../schemas/refusal';
import { rehearsePick } from './operations/pick';
import { findRewrite, rehearseIntegration } from './operations/sync';
import { pullStrategy } from './pull-settings';
import { branchSetting, findPushTarget, targetLabel } from './push-target';
import type { Rehearsal } from './rehearsal';
import { commitsToTake } from './remote-commits';
import { findUpstream, type Upstream } from './upstream';

const mostListed = 200;

/** Predicts the conflicts between commits, even while the working tree is not ready for a sync. */
async function predictConflicts(
  context: RepositoryContext,
  rehearse: (clean: RepositoryContext) => Promise<Rehearsal>,
) {
  try {
    const { simulated } = await rehearse({
      ...context,
      state: { ...context.state, operation: null, staged: new Map() },
    });
    return simulated?.conflict ? [simulated.conflict] : [];
  } catch (error) {
    // The configuration rules this strategy out. Proposing it will explain why.
    if (hasCode(error, 'invalid_state')) return [];
    throw error;
  }
}

async function compareSides(context: RepositoryContext, head: string, upstream: Upstream) {
  const { repository, signal } = context;
  const base = await findMergeBase(repository, head, upstream.commit, signal);
  const predict = (strategy: 'rebase' | 'merge') =>
    predictConflicts(context, (clean) => rehearseIntegration(clean, upstream, strategy));
  const changedBy = async (tip: string) =>
    new Set((await diffTrees(repository, base, tip, { signal })).map(({ path }) => path));
  const [ours, theirs, rebase, merge] = await Promise.all([
    changedBy(head),
    changedBy(upstream.commit),
    predict('rebase'),
    base ? predict('merge') : [],
  ]);
  return { touchedByBoth: [...ours.intersection(theirs)], conflictsByStrategy: { rebase, merge } };
}

/** Compares the current branch with its upstream, as of the last fetch. */
export async function readSyncStatus(repository: Repository, signal?: AbortSignal): Promise<SyncStatus> {
  const state = await readRepositoryState(repository, signal);
  const context = { repository, state, signal };
  const { ref, commit: head } = state.head;
  const upstream = await findUpstream(context);
  const [ours, theirs] = [head ? [head] : [], upstream ? [upstream.commit] : []];
  const [incoming, outgoing] = await Promise.all([
    listCommitIds(repository, { tips: theirs, without: ours }, signal),
    listCommitIds(
      repository,
      { tips: ours, without: theirs, flags: upstream ? [] : ['--not', '--remotes'] },
      signal,
    ),
  ]);
  const sides =
    head && upstream && incoming.length > 0 && outgoing.length > 0
      ? await compareSides(context, head, upstream)
      : { touchedByBoth: [], conflictsByStrategy: { rebase: [], merge: [] } };
  const rewrite =
    upstream && incoming.length > 0 && outgoing.length > 0 ? await findRewrite(context, upstream) : null;
  const commits = rewrite ? commitsToTake(rewrite) : [];
  const strategy = !rewrite
    ? pullStrategy(state, upstream)
    : commits.length > 0
      ? 'cherry-pick'
      : 'force-push';
  const conflicts =
    strategy === 'cherry-pick'
      ? await predictConflicts(context, (clean) => rehearsePick(clean, { kind: strategy, commits }))
      : strategy === 'rebase' || strategy === 'merge'
        ? sides.conflictsByStrategy[strategy]
        : [];
  const pushTarget = findPushTarget(state);
  return {
    branch: ref && refLabel(ref),
    upstream: upstream && refLabel(upstream.ref),
    remote: branchSetting(state, 'remote') ?? null,
    upstreamGone: head !== null && !upstream && state.upstreams.has(ref ?? ''),
    pushTarget: pushTarget && targetLabel(pushTarget),
    ahead: outgoing.length,
    behind: incoming.length,
    incoming: await describeCommits(repository, incoming.slice(0, mostListed), signal),
    outgoing: await describeCommits(repository, outgoing.slice(0, mostListed), signal),
    forcePushed: Boolean(upstream?.forkPoint),
    rewritten: rewrite !== null,
    commitsToTake: commits,
    strategy,
    conflicts,
    ...sides,
  };
}
