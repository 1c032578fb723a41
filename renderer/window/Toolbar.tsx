import { ArrowLeft, ArrowRight, ChevronDown, Search, Settings } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { runCommand, useCommands } from '../app/commands';
import { openRepository } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { go, useCanGo } from '../app/navigation';
import { useRead } from '../app/queries';
import { toolbarEnd, toolbarStart } from '../app/slots';
import { useRepository } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { WorkspaceTabs } from './WorkspaceTabs';

function RepositoryButton() {
  const { t } = useTranslation('window');
  const repository = useRepository();
  const recent = useRead('recent.list', undefined, { dependsOn: ['config'] }).data ?? [];
  const others = recent.filter(({ root, exists }) => exists && root !== repository.root);
  const openers = (newWindow: boolean) =>
    others.map(({ root, name }) => ({
      label: name,
      detail: root,
      run: () => openRepository(root, { newWindow }),
    }));
  const items = (): MenuItem[] => [
    ...openers(false),
    others.length > 0 && { label: t('openInNewWindow'), items: openers(true) },
    'separator',
    ...Object.values(useCommands.getState())
      .filter(({ menu, enabled }) => menu === 'file' && enabled)
      .map(({ id, title }) => ({ label: title, run: () => runCommand(id) })),
  ];
  return (
    <MenuButton items={items}>
      <Button
        className="repository-button"
        title={repository.root}
        aria-label={t('repository', { name: repository.name })}
      >
        <b className="ellipsis">{repository.name}</b>
        <ChevronDown />
      </Button>
    </MenuButton>
  );
}

export function Toolbar() {
  const { t } = useTranslation('window');

  return (
    <header className="toolbar">
      <div className="line">
        <RepositoryButton />
        <toolbarStart.Outlet />
      </div>
      <div className="line toolbar-middle">
        <IconButton icon={ArrowLeft} label={t('back')} disabled={!useCanGo(-1)} onClick={() => go(-1)} />
        <IconButton icon={ArrowRight} label={t('forward')} disabled={!useCanGo(1)} onClick={() => go(1)} />
        <WorkspaceTabs />
      </div>
      <div className="line">
        <IconButton icon={Search} label={t('palette.placeholder')} onClick={() => runCommand('palette')} />
        <toolbarEnd.Outlet />
        <IconButton icon={Settings} label={t('settings')} onClick={() => runCommand('settings')} />
      </div>
    </header>
  );
}
