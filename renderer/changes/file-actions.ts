import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import type { ChangeGroup, FilePick, IgnoreRequest } from '../../core/schemas/changes';
import { notifyFailure } from '../app/notices';
import { refresh, useWrite } from '../app/queries';
import { useApi } from '../app/window-state';
import { proposePlan } from '../plans/propose';
import { stashChanges } from '../refs/actions';

/** The groups whose files can be moved to the other. A conflict is resolved in its own view. */
type Side = Exclude<ChangeGroup, 'conflicted'>;

export type FileActions = ReturnType<typeof useFileActions>;

export function useFileActions() {
  const api = useApi();
  const client = useQueryClient();
  const [moves, setMoves] = useState<{ from: Side; controller: AbortController }[]>([]);
  const ignore = useWrite('changes.ignore');
  const withPaths = (groups: Side[], pick: FilePick, act: (paths: string[]) => void) =>
    void api('changes.paths', { groups, ...pick }).then(
      (paths) => paths.length > 0 && act(paths),
      notifyFailure,
    );

  /** Stages or unstages. Settles once the window shows the result, and says whether it worked. */
  async function move(from: Side, pick: FilePick): Promise<boolean> {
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
    isMoving: (from: Side) => moves.some((running) => running.from === from),
    cancelMoves() {
      for (const { controller } of moves) controller.abort();
    },
    discard: (groups: Side[], pick: FilePick) =>
      withPaths(groups, pick, (paths) =>
        proposePlan({ kind: 'discard', paths, keepStaged: !groups.includes('staged') }),
      ),
    stash: (group: Side, pick: FilePick) => withPaths([group], pick, stashChanges),
    ignore: (request: IgnoreRequest) => ignore.mutate(request),
  };
}
