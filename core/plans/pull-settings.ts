import { configValue, isOff, isOn } from '../git/formats/config-entry';
import { requireSupportedGit } from '../git/version';
import type { Checkpoint } from '../journal/checkpoint';
import { configuredMergeHandling, type MergeHandling } from './operations/rebase-settings';
import { branchSetting } from './push-target';
import type { Upstream } from './upstream';

export type PullStrategy = 'rebase' | 'merge' | 'ff-only';

function rebaseSetting(now: Checkpoint): string | undefined {
  return branchSetting(now, 'rebase') ?? configValue(now.config, 'pull.rebase');
}

/** What `git pull` would do. Where it would ask, this merges, unless that brings back what a forced push dropped. */
export function pullStrategy(now: Checkpoint, upstream: Upstream | null): PullStrategy {
  const [rebase, fastForward] = [rebaseSetting(now), configValue(now.config, 'pull.ff')];
  if (fastForward === 'only') return 'ff-only';
  if (isOn(rebase)) return 'rebase';
  return rebase === undefined && fastForward === undefined && upstream?.abandoned ? 'rebase' : 'merge';
}

/** The flag that `git pull --no-rebase` hands to the merge. Without one, `merge.ff` decides. */
export function pullFastForward({ config }: Checkpoint): '--ff' | '--no-ff' | undefined {
  const value = configValue(config, 'pull.ff');
  if (value === undefined) return undefined;
  return isOff(value) ? '--no-ff' : '--ff';
}

/** What `git pull --rebase` does with local merges. Unless it is told otherwise, it leaves them out. */
export async function pullMergeHandling(now: Checkpoint): Promise<MergeHandling> {
  if (/^m(?:erges)?$/.test(rebaseSetting(now) ?? '')) return 'no-rebase-cousins';
  return ((await requireSupportedGit()).atLeast(2, 41) && configuredMergeHandling(now)) || 'flatten';
}
