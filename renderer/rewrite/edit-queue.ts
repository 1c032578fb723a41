import { keepBusy } from '../../core/api/idle';
import type { Operation } from '../../core/schemas/operation';
import type { Api } from '../app/api';
import { queryClientOf, refresh } from '../app/queries';
import { currentApi } from '../app/window-state';
import type { PickedCommits } from '../history/slots';
import { runOrAsk } from '../plans/propose';

/** Makes the operation for these commits, which are newest first, or none if there is nothing to do. */
export type Edit = (
  api: Api,
  ids: readonly string[],
) => Operation | undefined | Promise<Operation | undefined>;

/** The last edit that has not ended. It resolves to whether the next may follow. */
const running = new WeakMap<Api, Promise<boolean>>();

/** Returns the ids that the commits have now, or `undefined` if one of them is gone. */
async function currentIds(api: Api, { ids, head: before }: PickedCommits) {
  const { to: after } = await api('history.compare', { from: before, to: 'HEAD', sinceMergeBase: false });
  if (after === before) return ids;
  const successors = await api('history.successors', { before, after });
  return ids.every((id) => successors[id]?.isCopy ?? true)
    ? ids.map((id) => successors[id]?.id ?? id)
    : undefined;
}

/** Waits for the edits that are running, and calls `next` with the ids that the commits then have. */
export async function afterEdits<Result>(
  picked: PickedCommits,
  next: (api: Api, ids: readonly string[]) => Result | Promise<Result>,
): Promise<Result | undefined> {
  const api = currentApi();
  const ids = ((await running.get(api)) ?? true) ? await currentIds(api, picked) : undefined;
  return ids && next(api, ids);
}

/**
 * Runs an edit after those before it, so that keys can be pressed faster than Git works. If one fails or needs its
 * card, those that wait behind it are given up.
 */
export function queueEdit(picked: PickedCommits, edit: Edit): Promise<boolean> {
  const api = currentApi();
  const result = afterEdits(picked, edit).then(async (operation) => {
    if (!operation || !(await runOrAsk(api, operation))) return false;
    void refresh(queryClientOf(api), ['refs']);
    return true;
  });
  const ended = result.catch(() => false).finally(() => running.get(api) === ended && running.delete(api));
  running.set(api, ended);
  void keepBusy(ended);
  return result;
}
