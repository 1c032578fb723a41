import { Copy } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { SentRequest } from '../../core/schemas/model';
import { copyText } from '../app/desktop';
import { Button } from '../ui/Button';
import { formatBytes } from '../ui/bytes';
import { Dialog } from '../ui/Dialog';
import { Checkbox, SelectField } from '../ui/Field';
import { ProgramOutput } from '../ui/States';
import { readableBody } from './readable-body';

export function SentDialog({ requests, onClose }: { requests: readonly SentRequest[]; onClose(): void }) {
  const { t } = useTranslation('models');
  const [position, setPosition] = useState(requests.length - 1);
  const [isRaw, setRaw] = useState(false);
  const { url = '', body = '{}' } = requests[position] ?? {};
  const readable = useMemo(() => readableBody(body), [body]);

  function outcome({ status, tokens }: SentRequest): string {
    if (tokens) return t(tokens.cached ? 'sent.tokensCached' : 'sent.tokens', { ...tokens });
    if (status === null) return t('sent.unanswered');
    return status < 300 ? t('sent.uncounted') : t('sent.refused', { status });
  }

  const options = requests.map((request, index) => ({
    value: String(index),
    label: t('sent.option', { number: index + 1, total: requests.length, outcome: outcome(request) }),
  }));
  return (
    <Dialog title={t('sent.title')} wide onClose={onClose}>
      <div className="sent stack">
        <SelectField
          label={t('sent.request')}
          hint={t('sent.where', { url, size: formatBytes(new Blob([body]).size) })}
          options={options}
          value={String(position)}
          onValue={(value) => setPosition(Number(value))}
        />
        <ProgramOutput key={position} text={isRaw ? body : readable} />
        <div className="line">
          <Checkbox label={t('sent.raw')} checked={isRaw} onValue={setRaw} />
          <Button className="push" icon={Copy} onClick={() => copyText(body)}>
            {t('sent.copy')}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
