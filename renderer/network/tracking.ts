import type { Remote } from '../../core/schemas/network';
import { useRead, useRefs, useStatus } from '../app/queries';

/** The remote of a tracking branch such as `origin/main`. A remote's own name may hold a slash. */
export function remoteOf(trackingBranch: string, remotes: readonly Remote[]): string | undefined {
  const names = remotes.map(({ name }) => name).filter((name) => trackingBranch.startsWith(`${name}/`));
  return names.sort((one, other) => other.length - one.length)[0];
}

export function defaultRemote(remotes: readonly Remote[]): string | undefined {
  return (remotes.find(({ name }) => name === 'origin') ?? remotes[0])?.name;
}

export function useRemotes(): Remote[] {
  return useRead('remote.list', undefined).data ?? [];
}

/** The current branch's upstream and remote, and what can be pulled or pushed. */
export function useTracking() {
  const { branch = null, head, upstream = null, ahead = 0, behind = 0 } = useStatus().data ?? {};
  const refs = useRefs().data;
  const remotes = useRemotes();
  const isGone = upstream !== null && refs?.every(({ name }) => name !== upstream) === true;
  return {
    branch,
    upstream,
    ahead,
    behind,
    remotes,
    /** The upstream's remote, or else the default one. */
    remote: (upstream && remoteOf(upstream, remotes)) || defaultRemote(remotes),
    canPull: upstream !== null || (head === null && remotes.length > 0),
    canPush: branch !== null && Boolean(head) && remotes.length > 0,
    isPublished: upstream !== null && !isGone,
  };
}
