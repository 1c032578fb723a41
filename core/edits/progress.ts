import type { EditProgress } from '../schemas/edit';

interface LiveRun {
  latest: EditProgress | null;
  watchers: Set<(progress: EditProgress) => void>;
  ended: Promise<unknown>;
}

const liveRuns = new Map<string, LiveRun>();

/**
 * Runs `work` and publishes its progress, so that `watchEdit` can follow it from anywhere in this process.
 */
export async function reportingProgress<T>(
  id: string,
  onProgress: ((progress: EditProgress) => void) | undefined,
  work: (report: (progress: EditProgress) => void) => Promise<T>,
): Promise<T> {
  const { promise: ended, resolve: end } = Promise.withResolvers<void>();
  const run: LiveRun = { latest: null, watchers: new Set(onProgress ? [onProgress] : []), ended };
  liveRuns.set(id, run);
  try {
    return await work((progress) => {
      run.latest = progress;
      for (const watcher of run.watchers) watcher(progress);
    });
  } finally {
    liveRuns.delete(id);
    end();
  }
}

/** Reports an edit's progress until its run ends. Returns at once if this process is not running it. */
export async function watchEdit(
  id: string,
  onProgress: (progress: EditProgress) => void,
  signal: AbortSignal,
) {
  const run = liveRuns.get(id);
  if (!run) return;
  if (run.latest) onProgress(run.latest);
  run.watchers.add(onProgress);
  signal.addEventListener('abort', () => run.watchers.delete(onProgress));
  await run.ended;
}
