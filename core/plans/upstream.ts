import { findMergeBase } from '../git/commands/merge-base';
import { findCommit } from '../git/commands/rev-parse';
import { findTrackingRef, fullBranchName } from '../git/formats/refspec';
import { readText } from '../git/run';
import type { Checkpoint } from '../journal/checkpoint';
import { refLabel } from '../schemas/git';
import { branchSetting, findPushTarget } from './push-target';
import type { Stage } from './rehearsal';

export interface Upstream {
  ref: string;
  /** The shortest name that cannot be taken for another ref. */
  name: string;
  commit: string;
  /** Set if the remote was force-pushed: its earlier tip that this branch was built on. */
  abandoned: string | null;
}

/** Git lists no upstream for a branch that has no commit yet. Where none is set, it gets its namesake. */
function firstUpstream(now: Checkpoint): string | undefined {
  const [remote, merged] = [branchSetting(now, 'remote'), branchSetting(now, 'merge')];
  const trackingRef =
    remote && merged
      ? findTrackingRef(now.config, remote, fullBranchName(merged))
      : findPushTarget(now)?.trackingRef;
  return trackingRef ?? undefined;
}

/** What a tracking ref holds. A fetch refspec can put one outside the namespaces that a checkpoint lists. */
export async function readTrackingRef(
  { repository, now, signal }: Stage,
  ref: string,
): Promise<string | null> {
  if (/^refs\/(?:heads|remotes)\//.test(ref)) return now.refs.get(ref) ?? null;
  return findCommit(repository, ref, signal);
}

/** What the current branch follows, as of the last fetch. */
export async function findUpstream(stage: Stage): Promise<Upstream | null> {
  const { repository, now, signal } = stage;
  const head = now.head.commit;
  const ref = head ? now.upstreams.get(now.head.ref ?? '') : firstUpstream(now);
  const commit = ref && (await readTrackingRef(stage, ref));
  if (!ref || !commit) return null;
  const [forkPoint, base] = await Promise.all([
    head && readText(repository, ['merge-base', '--fork-point', ref, head], { signal, expect: [1] }),
    head && findMergeBase(repository, commit, head, signal),
  ]);
  const short = refLabel(ref);
  const isAmbiguous = [`refs/tags/${short}`, `refs/heads/${short}`].some(
    (other) => other !== ref && now.refs.has(other),
  );
  const name = isAmbiguous || short.startsWith('-') ? ref : short;
  return { ref, name, commit, abandoned: forkPoint && forkPoint !== base ? forkPoint : null };
}
