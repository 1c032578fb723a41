import { Download, Plus } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { runCommand } from '../app/commands';
import { Button } from '../ui/Button';

export function NewRepositoryButtons() {
  const { t } = useTranslation('network');
  return (
    <>
      <Button icon={Download} onClick={() => runCommand('network.clone')}>
        {t('clone.command')}
      </Button>
      <Button icon={Plus} onClick={() => runCommand('network.init')}>
        {t('init.command')}
      </Button>
    </>
  );
}
