import { configValue, isOff } from '../git/config';
import { mergeBase } from '../git/merge-base';
import { readText } from '../git/run';
import type { Checkpoint } from '../journal/checkpoint';
import { refLabel } from '../schemas/git';
import { msg } from '../schemas/message';
import type { SyncStatus } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { headLabel, type Stage } from './rehearsal';

export interface Upstream {
  ref: string;
  /** The shortest name that cannot be taken for another ref. */
  name: string;
  commit: string;
  /** Set if the remote was force-pushed: its earlier tip that this branch was built on. */
  abandoned: string | null;
}

export interface PushTarget {
  remote: string;
  /** The full name on the remote, and that of our record of it. */
  destination: string;
  trackingRef: string;
}

export function remoteNames({ config }: Checkpoint): string[] {
  return [...new Set(config.flatMap(({ key }) => /^remote\.(.+)\.url$/s.exec(key)?.[1] ?? []))];
}

export function branchSetting(now: Checkpoint, name: string): string | undefined {
  return now.head.ref ? configValue(now.config, `branch.${headLabel(now)}.${name}`) : undefined;
}

/** Git lists no upstream for a branch that has no commit yet. Where none is set, it gets its namesake. */
function firstUpstream(now: Checkpoint): string | undefined {
  const merged = branchSetting(now, 'merge');
  return merged
    ? `refs/remotes/${branchSetting(now, 'remote')}/${refLabel(merged)}`
    : findPushTarget(now)?.trackingRef;
}

/** What the current branch follows, as of the last fetch. */
export async function findUpstream({ repository, now, signal }: Stage): Promise<Upstream | null> {
  const head = now.head.commit;
  const ref = head ? now.upstreams.get(now.head.ref ?? '') : firstUpstream(now);
  const commit = ref && now.refs.get(ref);
  if (!ref || !commit) return null;
  const [forkPoint, base] = await Promise.all([
    head && readText(repository, ['merge-base', '--fork-point', ref, head], { signal, expect: [1] }),
    head && mergeBase(repository, commit, head, signal),
  ]);
  const short = refLabel(ref);
  const isAmbiguous = [`refs/tags/${short}`, `refs/heads/${short}`].some(
    (other) => other !== ref && now.refs.has(other),
  );
  const name = isAmbiguous || short.startsWith('-') ? ref : short;
  return { ref, name, commit, abandoned: forkPoint && forkPoint !== base ? forkPoint : null };
}

/** What `git pull` would do. Merging a force-pushed branch would bring back what the remote dropped. */
export function defaultStrategy(now: Checkpoint, upstream: Upstream | null): SyncStatus['strategy'] {
  const rebase = branchSetting(now, 'rebase') ?? configValue(now.config, 'pull.rebase');
  if (rebase !== undefined && !isOff(rebase)) return 'rebase';
  if (configValue(now.config, 'pull.ff') === 'only') return 'ff-only';
  return rebase === undefined && upstream?.abandoned ? 'rebase' : 'merge';
}

/** Where a push would go, or `null` if that takes a choice. The branch keeps its name unless `push.default` says otherwise. */
export function findPushTarget(now: Checkpoint, chosen?: string): PushTarget | null {
  const remotes = remoteNames(now);
  if (chosen !== undefined && !remotes.includes(chosen)) {
    throw new Refusal('not_found', msg`There is no remote named ${chosen}.`, msg`Add it, or choose another.`);
  }
  const followed = branchSetting(now, 'remote');
  const preferences = [
    chosen,
    branchSetting(now, 'pushremote'),
    configValue(now.config, 'remote.pushdefault'),
    followed,
    remotes.length === 1 ? remotes[0] : 'origin',
  ];
  const remote = preferences.find((name) => name !== undefined && remotes.includes(name));
  const { ref } = now.head;
  if (!remote || !ref) return null;
  const merged = remote === followed ? branchSetting(now, 'merge') : undefined;
  const destination =
    merged && /^(?:upstream|tracking)$/.test(configValue(now.config, 'push.default') ?? '') ? merged : ref;
  const trackingRef =
    (destination === merged && now.upstreams.get(ref)) || `refs/remotes/${remote}/${refLabel(destination)}`;
  return { remote, destination, trackingRef };
}
