import { Eye } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { show } from '../app/navigation';
import { useRead } from '../app/queries';
import { openSettings } from '../settings/SettingsDialog';
import { Button } from '../ui/Button';
import { Time } from '../ui/Time';

const showLog = () => show({ kind: 'access' });

export function ConnectCommand() {
  const { t } = useTranslation('agents');
  useCommand({
    id: 'mcp.connect',
    title: t('clients.command'),
    menu: 'repository',
    run: () => openSettings('mcp'),
  });
  return null;
}

/**
 * Stays when the assistant is off, since a connected client can still read. Its text therefore does not
 * mention AI.
 */
export function AccessStatus() {
  const { t } = useTranslation('agents');
  const latest = useRead('access.latest', undefined).data;
  useCommand({ id: 'access.show', title: t('log.show'), menu: 'view', run: showLog });
  return (
    latest && (
      <Button variant="quiet" icon={Eye} onClick={showLog}>
        {t('log.title')} · <Time date={latest.time} short />
      </Button>
    )
  );
}
