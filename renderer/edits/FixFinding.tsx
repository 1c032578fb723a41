import { Wrench } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { Finding } from '../../core/assistant/jobs/findings';
import { useSettings } from '../app/window-state';
import { fixFinding } from '../assistant/actions';
import { useModelStatus } from '../assistant/model-status';
import { Button } from '../ui/Button';
import { withEditsOn } from './with-edits-on';

/** Asks for an edit that puts a finding right. That takes a model which may read the code. */
export function FixFinding({ finding }: { finding: Finding }) {
  const { t } = useTranslation('edits');
  const sharesContent = useSettings()['sharing.content'];
  if (!useModelStatus().data?.endpoint || !sharesContent) return null;
  // The second click of a double click would ask again.
  return (
    <Button
      variant="quiet"
      icon={Wrench}
      onClick={({ detail }) => detail < 2 && withEditsOn(() => fixFinding(finding))}
    >
      {t('fixThis')}
    </Button>
  );
}
