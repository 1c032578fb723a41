import { useTranslation } from 'react-i18next';
import type { ChoiceGroup, PaletteSearch } from '../app/choice';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { useWindowState } from '../app/window-state';
import { switchTo } from './actions';

const placeholder = '\0';

/** Offers to switch to a branch, and to show the commit of any ref that matches. */
export function useRefChoices({ text: search, only }: PaletteSearch): ChoiceGroup[] {
  const { t } = useTranslation('window');
  const { repository } = useWindowState();
  const refs = useRead('repository.refs', undefined, { enabled: repository !== null }).data ?? [];
  if (only) return [];
  // Translating each of thousands of names would stall the page, so the sentence is translated once.
  const wording = (text: string) => (name: string) => text.replace(placeholder, () => name);
  const switchText = wording(t('palette.switchTo', { name: placeholder }));
  const goToText = wording(t('palette.goTo', { name: placeholder }));
  return [
    {
      heading: t('palette.branches'),
      choices: refs
        .filter(({ kind, current }) => kind === 'branch' && !current)
        .map(({ fullName, name }) => ({
          id: fullName,
          text: switchText(name),
          isExact: name === search,
          run: () => switchTo(name),
        })),
    },
    {
      heading: t('palette.refs'),
      isMinor: true,
      choices: (search ? refs : []).map(({ fullName, name, commit }) => ({
        id: `show ${fullName}`,
        text: goToText(name),
        run: () => show({ kind: 'commit', id: commit }),
      })),
    },
  ];
}
