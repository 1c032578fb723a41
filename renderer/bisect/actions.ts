import { t } from 'i18next';
import type { Input } from '../../core/api/table';
import type { Bisection, BisectProgress, BisectResult, BisectRun } from '../../core/schemas/bisect';
import { show } from '../app/navigation';
import { notify, notifyFailure } from '../app/notices';
import { queryClientOf, refresh } from '../app/queries';
import { createRepositoryStore, currentApi } from '../app/window-state';
import { showsAllBranches, useScope } from '../history/scope';
import { startReview } from '../review/actions';

interface CommandRun {
  stop(): void;
  progress?: BisectProgress;
  range?: string[];
  result?: BisectResult;
}

interface BisectStore {
  /** A step by hand is under way. */
  isBusy: boolean;
  /** The search by a command that is running, or that has ended and has not been closed. */
  run: CommandRun | null;
}

export const useBisect = createRepositoryStore<BisectStore>(() => ({ isBusy: false, run: null }));

export function reviewCommit(rev: string): void {
  startReview({ kind: 'commit', rev });
}

/** Keeps the buttons off until the next commit is on screen, so that a second click cannot mark it unseen. */
async function whileBusy<T>(work: Promise<T>): Promise<T> {
  const client = queryClientOf(currentApi());
  useBisect.setState({ isBusy: true });
  try {
    return await work;
  } finally {
    await refresh(client);
    useBisect.setState({ isBusy: false });
  }
}

/** Waits for a step, and then shows the next commit to test, or the review of the first bad one. */
async function follow(step: Promise<Bisection>): Promise<void> {
  const { stage, current, found, bad } = await whileBusy(step);
  // The history of HEAD alone would hide the newer half of the range.
  if (!showsAllBranches.get()) useScope.setState(({ rev }) => ({ rev: rev ?? bad }));
  if (found) reviewCommit(found.id);
  else if (stage === 'testing' && current) show({ kind: 'commit', id: current.id }, { workspace: 'history' });
}

export function mark(marks: Input<'bisect.mark'>): Promise<void> {
  return follow(currentApi()('bisect.mark', marks));
}

export function takeBackMark(): Promise<void> {
  return follow(currentApi()('bisect.back', undefined));
}

export async function endBisection(): Promise<void> {
  const { keptStashes } = await whileBusy(currentApi()('bisect.end', undefined));
  useScope.setState(({ rev }) => ({ rev: rev?.match(/^[0-9a-f]{40,}$/) ? null : rev }));
  if (keptStashes === 0) return;
  notify(t('bisect:keptStashes', { count: keptStashes }), {
    label: t('window:panes.changes'),
    run: () => show({ kind: 'working', staged: false }),
  });
}

/** Starts a search by a command. It settles once the first test begins, so that a dialog can show a bad start. */
export function startRun(request: BisectRun): Promise<void> {
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const update = (change: Partial<CommandRun> | null) =>
    useBisect.setState(({ run }) => (run?.stop === stop ? { run: change && { ...run, ...change } } : {}));
  let hasBegun = false;
  useBisect.getState().run?.stop();
  useBisect.setState({ run: { stop } });
  return new Promise((resolve, reject) => {
    const onProgress = (progress: BisectProgress) => {
      hasBegun = true;
      update({ progress, ...(progress.range && { range: progress.range }) });
      resolve();
    };
    currentApi()('bisect.run', request, { signal: stopping.signal, onProgress }).then(
      (result) => {
        update({ result });
        resolve();
        if (result.commit) reviewCommit(result.commit);
      },
      (error) => {
        update(null);
        (hasBegun ? notifyFailure : reject)(error);
      },
    );
  });
}
