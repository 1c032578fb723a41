import { t } from 'i18next';
import type { ResumeAction } from '../../core/schemas/plan';
import type { Api } from '../app/api';
import { show } from '../app/navigation';
import { dismissNotice, showFailure } from '../app/notices';
import { notifyOutcome } from './outcome';

let failureNotice: number | undefined;

/** Shows why a stopped operation did not go on. The next try takes the notice away. */
export function notifyResumeFailure(error: unknown): void {
  failureNotice = showFailure(error);
}

export function dismissResumeFailure(): void {
  if (failureNotice !== undefined) dismissNotice(failureNotice);
}

/** Runs `resume`, which continues, skips or aborts. After an abort, says whether the journal has kept files. */
export async function resumeAndReport(api: Api, action: ResumeAction, resume: () => Promise<unknown>) {
  dismissResumeFailure();
  if (action !== 'abort') return void (await resume());
  const latestEntries = async () => (await api('journal.read', { limit: 10 })).entries;
  const before = new Set((await latestEntries()).map(({ id }) => id));
  await resume();
  const kept = (await latestEntries()).find(({ id, fileCount }) => !before.has(id) && fileCount > 0);
  if (!kept) return notifyOutcome(t('plans:aborted.plain'));
  notifyOutcome(t('plans:aborted.kept', { count: kept.fileCount }), {
    label: t('plans:aborted.show'),
    run: () => show({ kind: 'activity', id: kept.id }),
  });
}
