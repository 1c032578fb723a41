import { keepBusy } from '../../core/api/idle';
import './models.css';
import { t } from 'i18next';
import { useTranslation } from 'react-i18next';
import { totalTokens } from '../../core/assistant/usage';
import type { SentRequest } from '../../core/schemas/model';
import { Button } from '../ui/Button';
import { openDialog } from '../ui/Dialog';

export function costOf(requests: readonly SentRequest[]): string {
  const tokens = totalTokens(requests);
  return tokens
    ? t('models:sent.tokens', { ...tokens })
    : t('models:sent.requests', { count: requests.length });
}

export async function showSent(requests: readonly SentRequest[]): Promise<void> {
  const { SentDialog } = await keepBusy(import('./SentDialog'));
  openDialog((close) => <SentDialog requests={requests} onClose={close} />);
}

/** Shows what a turn cost, with a button to see each request. */
export function SentRequests({ requests }: { requests: readonly SentRequest[] }) {
  const { t } = useTranslation('models');
  if (requests.length === 0) return null;
  return (
    <p className="sent-line line dim small">
      <span>{costOf(requests)}</span>
      <Button variant="quiet" className="push" onClick={() => showSent(requests)}>
        {t('sent.title')}
      </Button>
    </p>
  );
}
