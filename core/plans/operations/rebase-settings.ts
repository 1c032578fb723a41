import { configFlag, configValue } from '../../git/formats/config-entry';
import type { RepositoryState } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { OperationOf } from '../rehearsal';

export type RebaseRequest = Omit<OperationOf<'rebase'>, 'kind'>;

/**
 * What becomes of merges. The last two are the modes of `git rebase --rebase-merges`. `keep` is the default: it is
 * like `no-rebase-cousins`, but always moves the branch's own line of commits, as plain `git rebase` does.
 */
export type MergeHandling = 'flatten' | 'keep' | 'no-rebase-cousins' | 'rebase-cousins';

/** A rebase's arguments, with Git's configuration filled in where they say nothing. */
export interface RebaseSettings {
  /** Whether it is the equivalent of `git rebase --interactive`. */
  isInteractive: boolean;
  autosquash: boolean;
  updateRefs: boolean;
  /**
   * Whether another branch at HEAD's own commit moves too. By default it stays, since people keep backups that way.
   */
  movesBranchesAtTip: boolean;
  merges: MergeHandling;
  /** The commits up to this one are not replayed, although the new base lacks them. */
  forkPoint: string | null;
}

/** What `git pull` decides for the rebase that it starts. */
export type PullRebase = Pick<RebaseSettings, 'merges' | 'forkPoint'>;

export function configuredMergeHandling({ config }: RepositoryState): MergeHandling | undefined {
  const value = configValue(config, 'rebase.rebasemerges');
  if (value === undefined || value === 'rebase-cousins') return value;
  return configFlag(config, 'rebase.rebasemerges') ? 'no-rebase-cousins' : 'flatten';
}

export function readRebaseSettings(
  state: RepositoryState,
  request: RebaseRequest,
  pull?: PullRebase,
): RebaseSettings {
  const hasSteps = request.steps !== undefined;
  const configuredUpdate = configFlag(state.config, 'rebase.updaterefs');
  // Git applies `rebase.autoSquash` only to an interactive rebase.
  const autosquash =
    request.autosquash ?? (hasSteps && configFlag(state.config, 'rebase.autosquash') === true);
  return {
    isInteractive: hasSteps || autosquash,
    autosquash,
    updateRefs: request.updateRefs ?? configuredUpdate ?? true,
    movesBranchesAtTip: configuredUpdate === true,
    merges: pull?.merges ?? configuredMergeHandling(state) ?? 'keep',
    forkPoint: pull?.forkPoint ?? null,
  };
}

/** Refuses the `apply` backend, which has other conflicts and other hooks. An interactive rebase never uses it. */
export function requireMergeBackend({ config }: RepositoryState): void {
  const backend = configValue(config, 'rebase.backend') ?? 'merge';
  if (backend === 'merge') return;
  throw new Refusal(
    'invalid_state',
    msg`rebase.backend is ${backend}, and only the merge backend can be rehearsed.`,
    msg`Rebase interactively, with steps, where Git ignores that setting. Or unset it, or rebase in a terminal.`,
  );
}
