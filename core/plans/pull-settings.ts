import { configValue, isOff, isOn } from '../git/formats/config-entry';
import { requireSupportedGit } from '../git/version';
import type { RepositoryState } from '../journal/repository-state';
import { configuredMergeHandling, type MergeHandling } from './operations/rebase-settings';
import { branchSetting } from './push-target';
import type { Upstream } from './upstream';

export type PullStrategy = 'rebase' | 'merge' | 'ff-only';

function rebaseSetting(state: RepositoryState): string | undefined {
  return branchSetting(state, 'rebase') ?? configValue(state.config, 'pull.rebase');
}

/**
 * Chooses what `git pull` would do. Where Git would ask, it merges, unless that restores what a forced push
 * dropped.
 */
export function pullStrategy(state: RepositoryState, upstream: Upstream | null): PullStrategy {
  const [rebase, fastForward] = [rebaseSetting(state), configValue(state.config, 'pull.ff')];
  if (fastForward === 'only') return 'ff-only';
  if (isOn(rebase)) return 'rebase';
  return rebase === undefined && fastForward === undefined && upstream?.forkPoint ? 'rebase' : 'merge';
}

/** Returns the flag that `git pull --no-rebase` passes to the merge. Without one, `merge.ff` decides. */
export function pullFastForward({ config }: RepositoryState): '--ff' | '--no-ff' | undefined {
  const value = configValue(config, 'pull.ff');
  if (value === undefined) return undefined;
  return isOff(value) ? '--no-ff' : '--ff';
}

/** Says what `git pull --rebase` does with local merges. By default it flattens them. */
export async function pullMergeHandling(state: RepositoryState): Promise<MergeHandling> {
  if (/^m(?:erges)?$/.test(rebaseSetting(state) ?? '')) return 'no-rebase-cousins';
  return ((await requireSupportedGit()).atLeast(2, 41) && configuredMergeHandling(state)) || 'flatten';
}
