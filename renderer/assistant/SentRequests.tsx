import './models.css';
import { useTranslation } from 'react-i18next';
import { totalTokens } from '../../core/assistant/sent';
import type { SentRequest } from '../../core/schemas/model';
import { Button } from '../ui/Button';
import { openDialog } from '../ui/Dialog';

/** What a turn cost, which opens into each of its requests. */
export function SentRequests({ requests }: { requests: readonly SentRequest[] }) {
  const { t } = useTranslation('models');
  if (requests.length === 0) return null;
  const tokens = totalTokens(requests);

  async function open() {
    const { SentDialog } = await import('./SentDialog');
    openDialog((close) => <SentDialog requests={requests} onClose={close} />);
  }

  return (
    <p className="sent-line line dim small">
      <span>{tokens ? t('sent.tokens', { ...tokens }) : t('sent.requests', { count: requests.length })}</span>
      <Button variant="quiet" className="push" onClick={open}>
        {t('sent.title')}
      </Button>
    </p>
  );
}
