import type { MenuItem } from '../app/menu-item';
import './network.css';
import { ChevronDown, RefreshCw } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { runCommand, useCommands } from '../app/commands';
import { shortcutLabel } from '../app/keys';
import { show } from '../app/navigation';
import { useSettings, useWindowState } from '../app/window-state';
import { Button } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { fetchQuietly } from './fetching';
import { useTasks } from './tasks';
import { useTracking } from './tracking';

const menuGroups = [
  ['sync.fetch', 'sync.fetchAll'],
  ['sync.pull', 'sync.pullByRebase', 'sync.pullByMerge'],
  ['sync.push', 'sync.forcePush'],
  ['pullRequest', 'remote.add'],
];

function commandItem(id: string, isMac: boolean): MenuItem {
  const { title = '', shortcut = '', enabled } = useCommands.getState()[id] ?? {};
  return {
    label: title,
    detail: shortcutLabel(shortcut, isMac),
    disabled: !enabled,
    run: () => runCommand(id),
  };
}

export function SyncButton() {
  const { t } = useTranslation('network');
  const { remote, ahead, behind, canPush, isPublished } = useTracking();
  const isMac = useWindowState().platform === 'mac';
  const fetchesInBackground = useSettings()['fetch.intervalMinutes'] > 0;
  const isBusy = useTasks().tasks.length > 0;
  const counts = [behind > 0 && `↓${behind}`, ahead > 0 && `↑${ahead}`].filter(Boolean).join(' ');

  function open() {
    show({ kind: 'sync' });
    if (remote && fetchesInBackground && !isBusy) fetchQuietly(remote);
  }

  return (
    <div className="sync-button">
      <Button title={isPublished ? t('sync.counts', { behind, ahead }) : undefined} onClick={open}>
        <RefreshCw className={isBusy ? 'spinner' : ''} />
        {t('sync.title')} {counts && <b className="accent">{counts}</b>}
        {canPush && !isPublished && <span className="dim">{t('sync.unpublished')}</span>}
      </Button>
      <MenuButton
        items={() => menuGroups.flatMap((ids) => [...ids.map((id) => commandItem(id, isMac)), 'separator'])}
      >
        <Button icon={ChevronDown} aria-label={t('sync.more')} title={t('sync.more')} />
      </MenuButton>
    </div>
  );
}
