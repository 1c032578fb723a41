import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import type { ChangeGroup, FilePick, IgnoreRequest } from '../../core/schemas/changes';
import { notifyFailure } from '../app/notices';
import { refresh, useWrite } from '../app/queries';
import { useApi } from '../app/window-state';
import { proposePlan } from '../plans/propose';
import { stashChanges } from '../refs/actions';

/** The groups whose files can be moved to the other. A conflict is resolved in its own view. */
type MovableGroup = Exclude<ChangeGroup, 'conflicted'>;

export type FileActions = ReturnType<typeof useFileActions>;

export function useFileActions() {
  const api = useApi();
  const client = useQueryClient();
  const [moves, setMoves] = useState<{ from: MovableGroup; controller: AbortController }[]>([]);
  const ignore = useWrite('changes.ignore');
  const withPaths = (groups: MovableGroup[], pick: FilePick, act: (paths: string[]) => void) =>
    void api('changes.paths', { groups, ...pick }).then(
      (paths) => paths.length > 0 && act(paths),
      notifyFailure,
    );

  /** Stages or unstages. Resolves, once the window shows the result, to whether it worked. */
  async function move(from: MovableGroup, pick: FilePick): Promise<boolean> {
    const controller = new AbortController();
    setMoves((others) => [...others, { from, controller }]);
    try {
      await api(from === 'staged' ? 'changes.unstage' : 'changes.stage', pick, { signal: controller.signal });
      return true;
    } catch (error) {
      notifyFailure(error);
      return false;
    } finally {
      await refresh(client, ['index']);
      setMoves((all) => all.filter((other) => other.controller !== controller));
    }
  }

  return {
    move,
    isMoving: (from: MovableGroup) => moves.some((running) => running.from === from),
    cancelMoves() {
      for (const { controller } of moves) controller.abort();
    },
    discard: (groups: MovableGroup[], pick: FilePick) =>
      withPaths(groups, pick, (paths) =>
        proposePlan({ kind: 'discard', paths, keepStaged: !groups.includes('staged') }),
      ),
    stash: (group: MovableGroup, pick: FilePick) => withPaths([group], pick, stashChanges),
    ignore: (request: IgnoreRequest) => ignore.mutate(request),
  };
}
