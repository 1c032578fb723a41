import { t } from 'i18next';
import type { StoreApi } from 'zustand';
import { shallow } from 'zustand/shallow';
import type { DraftName, Recovered } from '../../core/api/recovery';
import { notify, notifyFailure } from './notices';
import { createRepositoryStore, currentApi, onLeaveRepository } from './window-state';

/** `null` until this repository's drafts have come back. Until then an empty store must not replace them. */
let restoredDrafts: Recovered['drafts'] | null = null;
const restorers = new Set<(drafts: Recovered['drafts']) => void>();

/** `isDone` once the drafts and the view have come back, or have failed to. */
export const useRestored = createRepositoryStore<{ isDone: boolean; planAtQuit: string | null }>(() => ({
  isDone: false,
  planAtQuit: null,
}));

onLeaveRepository(() => {
  restoredDrafts = null;
  // By then the window is connected to the next repository.
  queueMicrotask(restoreDrafts);
});

/**
 * Has the main process save a store, or `part` of it. It is restored after a crash, a restart or a switch
 * to another repository and back. `revive` checks what was saved, where the main process does not.
 */
export function keepForRecovery<State extends object>(
  name: DraftName,
  store: StoreApi<State>,
  part: (state: State) => Partial<State> = (state) => state,
  revive = (saved: object | undefined) => saved,
): void {
  // A store in a lazily loaded view is made after the drafts have come back.
  const restore = (drafts: Recovered['drafts']) => store.setState({ ...revive(drafts[name]) });
  restorers.add(restore);
  if (restoredDrafts) restore(restoredDrafts);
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
  if (api !== currentApi()) return;
  if (recovered) for (const restore of restorers) restore(recovered.drafts);
  restoredDrafts = recovered?.drafts ?? null;
  useRestored.setState({ isDone: true, planAtQuit: recovered?.planAtQuit ?? null });
  if (!recovered?.afterCrash) return;
  notify(t('recovered', { ns: 'window' }), { label: t('showLogs', { ns: 'window' }), run: showLogs });
}

export function showLogs(): Promise<void> {
  return currentApi()('recovery.showLogs', undefined);
}
