import { useTranslation } from 'react-i18next';
import { Button } from '../ui/Button';
import { run, type Turn } from './turns';

export function GoOnFromSummary({ turn }: { turn: Turn }) {
  const { t } = useTranslation('models');
  return (
    <Button
      variant="primary"
      onClick={() => run({ ...turn, request: { ...turn.request, fromSummary: true } })}
    >
      {t('fromSummary')}
    </Button>
  );
}
