import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand, useCommands } from '../app/commands';
import { openRepository } from '../app/desktop';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { useWindowState } from '../app/window-state';
import { switchTo } from '../refs/actions';
import { type Choice, matching, Picker } from '../ui/Picker';
import { Shortcut } from './Shortcut';

export function Palette({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('window');
  const { repository } = useWindowState();
  const [search, setSearch] = useState('');
  const commands = Object.values(useCommands()).filter(({ id, enabled }) => enabled && id !== 'palette');
  const refs = useRead('repository.refs', undefined, { enabled: repository !== null }).data ?? [];
  const recent = useRead('recent.list', undefined).data ?? [];

  const groups: Record<string, Choice[]> = {
    [t('palette.commands')]: commands.map(({ id, title, shortcut }) => ({
      id,
      text: title,
      detail: <Shortcut keys={shortcut} />,
      run: () => runCommand(id),
    })),
    [t('palette.branches')]: refs
      .filter(({ kind, current }) => kind === 'branch' && !current)
      .map(({ fullName, name }) => ({
        id: fullName,
        text: t('palette.switchTo', { name }),
        run: () => switchTo(name),
      })),
    [t('palette.refs')]: (search ? refs : []).map(({ fullName, name, commit }) => ({
      id: `show ${fullName}`,
      text: t('palette.goTo', { name }),
      run: () => show({ kind: 'commit', id: commit }),
    })),
    [t('recent')]: recent
      .filter(({ root, exists }) => exists && root !== repository?.root)
      .map(({ root, name }) => ({
        id: root,
        text: name,
        detail: <span className="push dim small ellipsis">{root}</span>,
        run: () => openRepository(root),
      })),
  };

  const found = Object.entries(groups).map(([heading, choices]) => [heading, matching(choices, search)]);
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
