import i18next from 'i18next';
import pLimit from 'p-limit';
import type { TransferProgress } from '../../core/schemas/network';
import type { Api } from '../app/api';
import { notifyFailure } from '../app/notices';
import { createRepositoryStore, currentApi } from '../app/window-state';

/** The options that let a network call be cancelled, and report its progress. */
export interface Transfer {
  signal: AbortSignal;
  onProgress(progress: TransferProgress): void;
}

interface NetworkTask {
  label: string;
  key: string;
  progress: TransferProgress | null;
  controller: AbortController;
}

// Two fetches at once would fight over the same refs.
const oneAtATime = pLimit(1);

/** The fetches, pulls and pushes that the user has started and that have not ended, oldest first. */
export const useTasks = createRepositoryStore<{ tasks: NetworkTask[] }>(() => ({ tasks: [] }));

/**
 * Runs work with its progress and Cancel in the status bar. A failure becomes a notice that offers another try. Asking
 * again while it runs does nothing, so `request` holds whatever tells it from other work with the same label.
 */
export async function runTask(
  label: string,
  request: object,
  work: (api: Api, transfer: Transfer) => Promise<void>,
): Promise<void> {
  const key = JSON.stringify([label, request]);
  if (useTasks.getState().tasks.some((task) => task.key === key)) return;
  const api = currentApi();
  const controller = new AbortController();
  const onProgress = (progress: TransferProgress) =>
    useTasks.setState(({ tasks }) => ({
      tasks: tasks.map((task) => (task.controller === controller ? { ...task, progress } : task)),
    }));
  useTasks.setState(({ tasks }) => ({ tasks: [...tasks, { label, key, progress: null, controller }] }));
  try {
    await oneAtATime(() => work(api, { signal: controller.signal, onProgress }));
  } catch (error) {
    // A notice outlives the visit to this repository, and must not act on the next.
    const isHere = () => api === currentApi();
    if (isHere())
      notifyFailure(error, {
        label: i18next.t('retry'),
        run: () => isHere() && runTask(label, request, work),
      });
  } finally {
    useTasks.setState(({ tasks }) => ({ tasks: tasks.filter((task) => task.controller !== controller) }));
  }
}

export function cancelTasks(): void {
  for (const { controller } of useTasks.getState().tasks) controller.abort();
}
