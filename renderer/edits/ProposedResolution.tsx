import { useQuery } from '@tanstack/react-query';
import { LoaderCircle, Sparkles } from 'lucide-react';
import { useId } from 'react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { useApi } from '../app/window-state';
import { SentRequests } from '../assistant/SentRequests';
import { findSameConflict } from '../conflicts/locate';
import type { ProposalProps } from '../conflicts/slots';
import { Button } from '../ui/Button';
import { Failure } from '../ui/States';
import { Patch } from './Patch';
import { proposeResolution } from './propose-resolution';
import { withEditsOn } from './with-edits-on';

export function ProposeButton({ onClick }: { onClick(): void }) {
  const { t } = useTranslation('edits');
  const run = () => withEditsOn(onClick);
  useCommand({ id: 'conflict.propose', title: t('resolution.propose'), menu: 'repository', run });
  return (
    <Button variant="quiet" icon={Sparkles} onClick={run}>
      {t('resolution.propose')}
    </Button>
  );
}

export function ProposedResolution({ asked, lines, conflicts, onAccept, onClose }: ProposalProps) {
  const { t } = useTranslation(['edits', 'common']);
  const api = useApi();
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: ['resolution', useId()],
    queryFn: ({ signal }) => proposeResolution(api, asked, signal),
    gcTime: 0,
  });
  const target = findSameConflict(asked, { lines, conflicts });
  const { ours, theirs, start } = target ?? asked.conflict;
  const known = new Set([...ours, ...theirs]);
  return (
    <section className="proposed-resolution" aria-label={t('resolution.title')}>
      <div className="line">
        {isFetching && <LoaderCircle className="spinner" />}
        <b className="ellipsis">{t(isFetching ? 'resolution.asking' : 'resolution.title')}</b>
        {data && <span className="tag warn">{t('resolution.unverified')}</span>}
        <span className="push" />
        {data && (
          <Button variant="primary" disabled={!target} onClick={() => target && onAccept(target, data.lines)}>
            {t('resolution.accept')}
          </Button>
        )}
        <Button onClick={onClose}>{isFetching ? t('common:cancel') : t('resolution.dismiss')}</Button>
      </div>
      {error && !isFetching && <Failure error={error} onRetry={() => void refetch()} />}
      {data && (
        <div className="stack">
          {!target && (
            <p className="warn" role="status">
              {t('resolution.gone')}
            </p>
          )}
          {data.explanation && <p>{data.explanation}</p>}
          {data.lines.length === 0 && <p className="dim">{t('resolution.empty')}</p>}
          <Patch
            lines={data.lines.map((text, index) => ({
              kind: known.has(text) ? 'kept' : 'added',
              number: start + index,
              text,
            }))}
          />
          <SentRequests requests={data.requests} />
        </div>
      )}
    </section>
  );
}
