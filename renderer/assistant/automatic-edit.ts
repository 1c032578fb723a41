import type { Api } from '../app/api';
import { trackRun } from '../plans/runs';

/** The main process decides whether the edit may run unread. Stop in the sidebar and Cancel on the card both end it. */
export async function applyIfAutomatic(api: Api, id: string, stopped: AbortSignal): Promise<void> {
  if ((await api('window.state', undefined)).settings['edits.approval'] !== 'auto') return;
  await trackRun(id, ({ signal }) =>
    api('edits.applyIfAutomatic', { id }, { signal: AbortSignal.any([signal, stopped]) }),
  );
}
