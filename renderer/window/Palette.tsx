import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Choice, ChoiceGroup, PaletteSearch } from '../app/choice';
import { runCommand, useCommands } from '../app/commands';
import { openRepository } from '../app/desktop';
import { useRead } from '../app/queries';
import { paletteGroups } from '../app/slots';
import { useWindowState } from '../app/window-state';
import { exactFirst, matchingChoices, Picker, shownPerGroup } from '../ui/Picker';
import { Shortcut } from '../ui/Shortcut';

const prefixes: Record<string, PaletteSearch['only']> = {
  '>': 'commands',
  '/': 'files',
  '@': 'symbols',
  '#': 'commits',
};
/** Few enough that one kind does not push the others out of sight. */
const shownOfEachKind = 6;

export function Palette({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('window');
  const { repository } = useWindowState();
  const [search, setSearch] = useState('');
  const commands = Object.values(useCommands()).filter(
    ({ id, menu, enabled }) => menu && enabled && id !== 'palette',
  );
  const only = prefixes[search.charAt(0)];
  const text = search.slice(only ? 1 : 0).trim();
  const limit = only || !text ? shownPerGroup : shownOfEachKind;
  const added = paletteGroups.useResults({ text, only, limit });
  const recent = useRead('recent.list', undefined).data ?? [];

  const groups: ChoiceGroup[] = [
    {
      heading: t('palette.commands'),
      choices: (only && only !== 'commands' ? [] : commands).map(({ id, title, shortcut }) => ({
        id,
        text: title,
        isExact: title.replace(/…$/, '').toLowerCase() === text.toLowerCase(),
        detail: <Shortcut keys={shortcut} />,
        run: () => runCommand(id),
      })),
    },
    ...added.filter(({ isMinor }) => !isMinor),
    ...added.filter(({ isMinor }) => isMinor),
    {
      heading: t('recent'),
      choices: recent
        .filter(({ root, exists }) => !only && exists && root !== repository?.root)
        .map(({ root, name }) => ({
          id: root,
          text: name,
          detail: <span className="push dim small ellipsis">{root}</span>,
          run: () => openRepository(root),
        })),
    },
  ];

  const found = groups
    .map(({ heading, choices, isMatched }): [string, Choice[]] => [
      heading,
      (isMatched ? choices : matchingChoices(choices, text)).slice(0, limit),
    ])
    .sort(([, [one]], [, [other]]) => exactFirst(one, other));
  return (
    <Picker
      title={t('palette.title')}
      placeholder={t('palette.placeholder')}
      search={search}
      onSearch={setSearch}
      groups={Object.fromEntries(found)}
      notes={groups.flatMap(({ note }) => note ?? [])}
      isBusy={groups.some(({ isBusy }) => isBusy)}
      hint={repository ? t('palette.hint') : undefined}
      onClose={onClose}
    />
  );
}
