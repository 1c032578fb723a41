import { t } from 'i18next';
import type { SideName, Stop } from '../../core/schemas/conflict';
import type { MenuItem } from '../app/menu-item';
import { currentView } from '../app/navigation';
import { notifyFailure } from '../app/notices';
import { queryClientOf, refresh } from '../app/queries';
import { currentApi } from '../app/window-state';
import { showNextConflict } from './resolution';
import { sideName } from './sides';

async function takeSide(paths: string[], side: SideName): Promise<void> {
  const api = currentApi();
  await api('conflicts.takeSide', { paths, side });
  const stop = await api('conflicts.stop', undefined);
  const view = currentView();
  if (view?.kind === 'conflict' && !stop?.conflicts.includes(view.path)) showNextConflict(stop);
  await refresh(queryClientOf(api));
}

/** Offers each side's whole version of the files that are selected in the list. */
export function takeSideItems({ paths }: { paths: string[] }): MenuItem[] {
  // The banner has read it, since it is shown whenever a file conflicts.
  const stop = queryClientOf(currentApi()).getQueryData<Stop | null>(['conflicts.stop', undefined]);
  if (!stop) return [];
  return (['ours', 'theirs'] as const).map((side) => ({
    label: t('conflicts:takeWhole', { name: sideName(stop, side), count: paths.length }),
    run: () => takeSide(paths, side).catch(notifyFailure),
  }));
}
