import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { Choice } from '../app/choice';
import { runCommand, useCommands } from '../app/commands';
import { openRepository } from '../app/desktop';
import { useRead } from '../app/queries';
import { paletteGroups } from '../app/slots';
import { useWindowState } from '../app/window-state';
import { matchingChoices, Picker } from '../ui/Picker';
import { Shortcut } from '../ui/Shortcut';

export function Palette({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('window');
  const { repository } = useWindowState();
  const [search, setSearch] = useState('');
  const commands = Object.values(useCommands()).filter(
    ({ id, menu, enabled }) => menu && enabled && id !== 'palette',
  );
  const added = paletteGroups.useResults(search);
  const recent = useRead('recent.list', undefined).data ?? [];

  const groups: Record<string, readonly Choice[]> = {
    [t('palette.commands')]: commands.map(({ id, title, shortcut }) => ({
      id,
      text: title,
      detail: <Shortcut keys={shortcut} />,
      run: () => runCommand(id),
    })),
    ...Object.fromEntries(added.map(({ heading, choices }) => [heading, choices])),
    [t('recent')]: recent
      .filter(({ root, exists }) => exists && root !== repository?.root)
      .map(({ root, name }) => ({
        id: root,
        text: name,
        detail: <span className="push dim small ellipsis">{root}</span>,
        run: () => openRepository(root),
      })),
  };

  const found = Object.entries(groups).map(([heading, choices]) => [
    heading,
    matchingChoices(choices, search),
  ]);
  return (
    <Picker
      title={t('palette.title')}
      placeholder={t('palette.placeholder')}
      search={search}
      onSearch={setSearch}
      groups={Object.fromEntries(found)}
      onClose={onClose}
    />
  );
}
