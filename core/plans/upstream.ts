import { findMergeBase } from '../git/commands/merge-base';
import { findCommit } from '../git/commands/rev-parse';
import { findTrackingRef, fullBranchName } from '../git/formats/refspec';
import { readText } from '../git/run';
import type { RepositoryContext, RepositoryState } from '../journal/repository-state';
import { refLabel } from '../schemas/git';
import { branchSetting, findPushTarget } from './push-target';

export interface Upstream {
  ref: string;
  /** The shortest name that cannot be taken for another ref. */
  name: string;
  commit: string;
  /** Set only if the remote was force-pushed: its earlier tip, on which this branch was built. */
  forkPoint: string | null;
}

/** Git lists no upstream for a branch with no commits. If none is configured, the branch's push target is used. */
function upstreamOfUnbornBranch(state: RepositoryState): string | undefined {
  const [remote, merged] = [branchSetting(state, 'remote'), branchSetting(state, 'merge')];
  const trackingRef =
    remote && merged
      ? findTrackingRef(state.config, remote, fullBranchName(merged))
      : findPushTarget(state)?.trackingRef;
  return trackingRef ?? undefined;
}

/** Returns the commit of a remote-tracking ref. A fetch refspec can put one outside the refs that the state lists. */
export async function readTrackingRef(
  { repository, state, signal }: RepositoryContext,
  ref: string,
): Promise<string | null> {
  if (/^refs\/(?:heads|remotes)\//.test(ref)) return state.refs.get(ref) ?? null;
  return findCommit(repository, ref, signal);
}

/** Finds the current branch's upstream, as of the last fetch. */
export async function findUpstream(context: RepositoryContext): Promise<Upstream | null> {
  const { repository, state, signal } = context;
  const head = state.head.commit;
  const ref = head ? state.upstreams.get(state.head.ref ?? '') : upstreamOfUnbornBranch(state);
  const commit = ref && (await readTrackingRef(context, ref));
  if (!ref || !commit) return null;
  const [found, base] = await Promise.all([
    head && readText(repository, ['merge-base', '--fork-point', ref, head], { signal, expect: [1] }),
    head && findMergeBase(repository, commit, head, signal),
  ]);
  const short = refLabel(ref);
  const isAmbiguous = [`refs/tags/${short}`, `refs/heads/${short}`].some(
    (other) => other !== ref && state.refs.has(other),
  );
  const name = isAmbiguous || short.startsWith('-') ? ref : short;
  return { ref, name, commit, forkPoint: found && found !== base ? found : null };
}
