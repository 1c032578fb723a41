import i18next from 'i18next';
import pLimit from 'p-limit';
import type { TransferProgress } from '../../core/schemas/network';
import type { Api } from '../app/api';
import { notifyFailure } from '../app/notices';
import { createVisitStore, currentApi } from '../app/window-state';

export interface Transfer {
  signal: AbortSignal;
  onProgress(progress: TransferProgress): void;
}

interface Job {
  label: string;
  progress: TransferProgress | null;
  controller: AbortController;
}

// Two fetches at once would fight over the same refs.
const oneAtATime = pLimit(1);

/** What the person asked of the network and is waiting for, oldest first. */
export const useJobs = createVisitStore<{ jobs: Job[] }>(() => ({ jobs: [] }));

/** Runs work with its progress and Cancel in the status bar. A failure becomes a notice that offers another try. */
export async function runJob(
  label: string,
  work: (api: Api, transfer: Transfer) => Promise<void>,
): Promise<void> {
  if (useJobs.getState().jobs.some((job) => job.label === label)) return;
  const api = currentApi();
  const controller = new AbortController();
  const onProgress = (progress: TransferProgress) =>
    useJobs.setState(({ jobs }) => ({
      jobs: jobs.map((job) => (job.controller === controller ? { ...job, progress } : job)),
    }));
  useJobs.setState(({ jobs }) => ({ jobs: [...jobs, { label, progress: null, controller }] }));
  try {
    await oneAtATime(() => work(api, { signal: controller.signal, onProgress }));
  } catch (error) {
    // A notice outlives the visit to this repository, and must not act on the next.
    const isHere = () => api === currentApi();
    if (isHere())
      notifyFailure(error, { label: i18next.t('retry'), run: () => isHere() && runJob(label, work) });
  } finally {
    useJobs.setState(({ jobs }) => ({ jobs: jobs.filter((job) => job.controller !== controller) }));
  }
}

export function cancelJobs(): void {
  for (const { controller } of useJobs.getState().jobs) controller.abort();
}
