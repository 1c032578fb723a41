import { useQueryClient } from '@tanstack/react-query';
import { CircleAlert } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { translateMessage } from '../app/language';
import { refresh } from '../app/queries';
import { useRepository } from '../app/window-state';
import { Button } from '../ui/Button';

export function NoGitBanner() {
  const { t } = useTranslation('window');
  const { readOnly } = useRepository();
  const client = useQueryClient();
  if (readOnly?.code !== 'git_missing') return null;
  return (
    <div className="banner" role="status">
      <CircleAlert className="warn" />
      <span className="selectable">
        {t('noGit.readOnly', {
          cause: translateMessage(readOnly.message),
          hint: translateMessage(readOnly.hint),
        })}
      </span>
      <Button className="push" onClick={() => refresh(client)}>
        {t('noGit.checkAgain')}
      </Button>
    </div>
  );
}
