import { ArrowLeft, ArrowRight, Search, Settings } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { runCommand } from '../app/commands';
import { go, useCanGo } from '../app/navigation';
import { toolbarEnd, toolbarStart } from '../app/slots';
import { Button, IconButton } from '../ui/Button';
import { Shortcut } from '../ui/Shortcut';
import { RepositoryTabs } from './RepositoryTabs';
import { WorkspaceTabs } from './WorkspaceTabs';

function BackAndForward() {
  const { t } = useTranslation('window');
  return (
    <>
      <IconButton icon={ArrowLeft} label={t('back')} disabled={!useCanGo(-1)} onClick={() => go(-1)} />
      <IconButton icon={ArrowRight} label={t('forward')} disabled={!useCanGo(1)} onClick={() => go(1)} />
    </>
  );
}

export function Toolbar() {
  const { t } = useTranslation('window');
  return (
    <header className="toolbar">
      <div className="line toolbar-start">
        <RepositoryTabs />
        <toolbarStart.Outlet />
      </div>
      <div className="line toolbar-middle">
        <BackAndForward />
        <WorkspaceTabs />
      </div>
      <div className="line toolbar-end">
        <Button
          className="palette-button"
          icon={Search}
          aria-label={t('palette.placeholder')}
          title={t('palette.placeholder')}
          onClick={() => runCommand('palette')}
        >
          <span className="ellipsis dim">{t('palette.placeholder')}</span>
          <Shortcut keys="Mod+K" />
        </Button>
        <toolbarEnd.Outlet />
        <IconButton icon={Settings} label={t('settings')} onClick={() => runCommand('settings')} />
      </div>
    </header>
  );
}
