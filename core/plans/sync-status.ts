import { diffTrees } from '../git/diff-tree';
import { describeCommits } from '../git/log';
import { mergeBase } from '../git/merge-base';
import type { Repository } from '../git/repository';
import { listCommitIds } from '../git/rev-list';
import { readCheckpoint } from '../journal/checkpoint';
import { refLabel } from '../schemas/git';
import type { SyncStatus } from '../schemas/plan';
import { rehearseIntegration } from './operations/sync';
import type { Stage } from './rehearsal';
import { branchSetting, defaultStrategy, findPushTarget, findUpstream, type Upstream } from './upstream';

const mostListed = 200;

async function compareSides(stage: Stage, head: string, upstream: Upstream) {
  const { repository, now, signal } = stage;
  const base = await mergeBase(repository, head, upstream.commit, signal);
  // The prediction is about commits, so it is made even while the working tree is in no state to sync.
  const settled = { ...stage, now: { ...now, operation: null, staged: new Map() } };
  const predict = async (strategy: 'rebase' | 'merge') => {
    const conflict = (await rehearseIntegration(settled, upstream, strategy)).foresight?.conflict;
    return conflict ? [conflict] : [];
  };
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

/** How the current branch and its upstream differ, as of the last fetch. */
export async function readSyncStatus(repository: Repository, signal?: AbortSignal): Promise<SyncStatus> {
  const now = await readCheckpoint(repository, signal);
  const stage = { repository, now, signal };
  const { ref, commit: head } = now.head;
  const upstream = await findUpstream(stage);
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
      ? await compareSides(stage, head, upstream)
      : { touchedByBoth: [], conflictsByStrategy: { rebase: [], merge: [] } };
  const strategy = defaultStrategy(now, upstream);
  const pushTarget = findPushTarget(now);
  return {
    branch: ref && refLabel(ref),
    upstream: upstream && refLabel(upstream.ref),
    remote: branchSetting(now, 'remote') ?? null,
    upstreamGone: head !== null && !upstream && now.upstreams.has(ref ?? ''),
    pushTarget: pushTarget && refLabel(pushTarget.trackingRef),
    ahead: outgoing.length,
    behind: incoming.length,
    incoming: await describeCommits(repository, incoming.slice(0, mostListed), signal),
    outgoing: await describeCommits(repository, outgoing.slice(0, mostListed), signal),
    forcePushed: Boolean(upstream?.abandoned),
    strategy,
    conflicts: strategy === 'ff-only' ? [] : sides.conflictsByStrategy[strategy],
    ...sides,
  };
}
