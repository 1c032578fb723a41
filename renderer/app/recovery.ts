import { t } from 'i18next';
import type { StoreApi } from 'zustand';
import type { DraftName, Recovered } from '../../core/api/recovery';
import { notify } from '../ui/notices';
import { currentApi, onLeaveRepository } from './window-state';

let kept: Recovered['drafts'] = {};
const restorers = new Set<() => void>();

onLeaveRepository(() => {
  kept = {};
});

/** Has the main process hold a copy of a store, or of `part` of it, for when the page crashes or is reloaded. */
export function outliveCrash<State extends object>(
  name: DraftName,
  store: StoreApi<State>,
  part: (state: State) => Partial<State> = (state) => state,
): void {
  // A store in a lazily loaded view is made after the drafts have come back.
  const restore = () => store.setState({ ...kept[name] });
  restorers.add(restore);
  restore();
  store.subscribe((state) => {
    // Refused only once the window has left the repository, and the draft with it.
    currentApi()('recovery.keep', { name, draft: part(state) }).catch(() => {});
  });
}

export async function restoreDrafts(): Promise<void> {
  const recovered = await currentApi()('recovery.restore', undefined).catch(() => null);
  if (!recovered) return;
  kept = recovered.drafts;
  for (const restore of Object.keys(kept).length > 0 ? restorers : []) restore();
  if (!recovered.afterCrash) return;
  notify(t('recovered', { ns: 'window' }), { label: t('showLogs', { ns: 'window' }), run: showLogs });
}

export function showLogs(): Promise<void> {
  return currentApi()('recovery.showLogs', undefined);
}
