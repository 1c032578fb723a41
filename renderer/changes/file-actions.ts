import type { ChangeGroup, FilePick, IgnoreRequest } from '../../core/schemas/changes';
import { useWrite } from '../app/queries';
import { useApi } from '../app/window-state';
import { proposePlan } from '../plans/propose';
import { stashChanges } from '../refs/actions';
import { notifyFailure } from '../ui/notices';

/** The groups whose files can be moved to the other. A conflict is resolved in its own view. */
export type Side = Exclude<ChangeGroup, 'conflicted'>;

export type FileActions = ReturnType<typeof useFileActions>;

export function useFileActions() {
  const api = useApi();
  const moves = { unstaged: useWrite('changes.stage'), staged: useWrite('changes.unstage') };
  const ignore = useWrite('changes.ignore');
  const withPaths = (groups: Side[], pick: FilePick, act: (paths: string[]) => void) =>
    void api('changes.paths', { groups, ...pick }).then(
      (paths) => paths.length > 0 && act(paths),
      notifyFailure,
    );

  return {
    isMoving: (from: Side) => moves[from].isPending,
    /** Stages or unstages. */
    move: (from: Side, pick: FilePick, onSuccess = () => {}) => moves[from].mutate(pick, { onSuccess }),
    discard: (groups: Side[], pick: FilePick) =>
      withPaths(groups, pick, (paths) =>
        proposePlan({ kind: 'discard', paths, keepStaged: !groups.includes('staged') }),
      ),
    stash: (group: Side, pick: FilePick) => withPaths([group], pick, stashChanges),
    ignore: (request: IgnoreRequest) => ignore.mutate(request),
  };
}
