import { keepPreviousData, useQuery, useQueryClient } from '@tanstack/react-query';
import { CircleAlert, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { runAfter } from '../../core/api/idle';
import type { Progress } from '../../core/api/table';
import { translateMessage } from '../app/language';
import { useRead, useStatus } from '../app/queries';
import { useApi } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { fewestWorthShowing } from './Checking';
import { overview, showPage } from './pages';

/** Indexing starts after this delay, so that the window can draw its first diff. */
const startAfterMs = 600;
const queryKey = ['graph.index'];

/**
 * Builds the index in the background, and again when HEAD moves. A saved file needs none of this, since every
 * query first brings the index up to date. With no source file it shows nothing.
 */
export function GraphStatus() {
  const { t } = useTranslation('graph');
  const api = useApi();
  const client = useQueryClient();
  const [state, setState] = useState<'waiting' | 'on' | 'stopped'>('waiting');
  const [progress, setProgress] = useState<Progress<'graph.index'> | null>(null);
  // Read here so that the first diff already has it.
  useRead('graph.extensions', undefined);
  const { data: status } = useStatus();
  const hasStatus = status !== undefined;
  useEffect(() => {
    if (!hasStatus) return;
    return runAfter(startAfterMs, () => setState('on'));
  }, [hasStatus]);
  const index = useQuery({
    queryKey: [...queryKey, status?.head],
    placeholderData: keepPreviousData,
    queryFn: ({ signal }) =>
      api('graph.index', undefined, { signal, onProgress: setProgress }).finally(() => setProgress(null)),
    enabled: state === 'on',
  });

  function stop() {
    setState('stopped');
    void client.cancelQueries({ queryKey });
  }

  if (state === 'stopped')
    return (
      <Button variant="quiet" onClick={() => setState('on')}>
        {t('status.resume')}
      </Button>
    );
  if (progress && progress.total >= fewestWorthShowing)
    return (
      <span className="line">
        <progress aria-label={t('status.indexing')} value={progress.done} max={progress.total} />
        {t('status.progress', { ...progress })}
        <IconButton icon={X} label={t('status.stop')} onClick={stop} />
      </span>
    );
  if (index.error)
    return (
      <Button variant="quiet" title={translateMessage(index.error.reason)} onClick={() => index.refetch()}>
        <CircleAlert className="warn" />
        {t('status.failed')}
      </Button>
    );
  return (
    index.data && (
      <Button
        variant="quiet"
        title={t('status.counts', { ...index.data })}
        onClick={() => showPage(overview)}
      >
        {t('status.ready')}
      </Button>
    )
  );
}
