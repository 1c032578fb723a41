import { useTranslation } from 'react-i18next';
import type { ChoiceGroup } from '../app/choice';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { useWindowState } from '../app/window-state';
import { switchTo } from './actions';
/** Offers to switch to a branch, and to show the commit of any ref that matches. */
export function useRefChoices(search: string): ChoiceGroup[] {
  const { t } = useTranslation('window');
  const { repository } = useWindowState();
  const refs = useRead('repository.refs', undefined, { enabled: repository !== null }).data ?? [];
  return [
    {
      heading: t('palette.branches'),
      choices: refs
        .filter(({ kind, current }) => kind === 'branch' && !current)
        .map(({ fullName, name }) => ({
          id: fullName,
          text: t('palette.switchTo', { name }),
          run: () => switchTo(name),
        })),
    },
    {
      heading: t('palette.refs'),
      choices: (search ? refs : []).map(({ fullName, name, commit }) => ({
        id: `show ${fullName}`,
        text: t('palette.goTo', { name }),
        run: () => show({ kind: 'commit', id: commit }),
      })),
    },
  ];
}
