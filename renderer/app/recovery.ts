import { t } from 'i18next';
import type { StoreApi } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { DraftName, Recovered } from '../../core/api/recovery';
import { notify, notifyFailure } from './notices';
import { currentApi, onLeaveRepository } from './window-state';

/** `null` until this repository's drafts have come back. Until then an empty store must not replace them. */
let restoredDrafts: Recovered['drafts'] | null = null;
const restorers = new Set<() => void>();

onLeaveRepository(() => {
  restoredDrafts = null;
  // By then the window is connected to the next repository.
  queueMicrotask(restoreDrafts);
});

/**
 * Has the main process save a store, or `part` of it. A draft is restored after a crash, a kill or a switch
 * to another repository and back. The view is restored only when the page crashes or is reloaded.
 */
export function keepForRecovery<State extends object>(
  name: DraftName,
  store: StoreApi<State>,
  part: (state: State) => Partial<State> = (state) => state,
): void {
  // A store in a lazily loaded view is made after the drafts have come back.
  const restore = () => store.setState({ ...restoredDrafts?.[name] });
  restorers.add(restore);
  restore();
  store.subscribe((state, before) => {
    if (!restoredDrafts || shallow(part(state), part(before))) return;
    // Refused only once the window has left the repository.
    currentApi()('recovery.keep', { name, draft: part(state) }).catch(() => {});
  });
}

export async function restoreDrafts(): Promise<void> {
  const api = currentApi();
  const recovered = await api('recovery.restore', undefined).catch((error) => {
    if (api === currentApi()) notifyFailure(error);
    return null;
  });
  if (!recovered || api !== currentApi()) return;
  restoredDrafts = recovered.drafts;
  for (const restore of restorers) restore();
  if (!recovered.afterCrash) return;
  notify(t('recovered', { ns: 'window' }), { label: t('showLogs', { ns: 'window' }), run: showLogs });
}

export function showLogs(): Promise<void> {
  return currentApi()('recovery.showLogs', undefined);
}
