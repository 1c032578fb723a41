import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Refusal, type RefusalData } from '../../core/schemas/refusal';
import { translateMessage } from '../app/language';
import { Button } from './Button';

export function Loading({ label }: { label?: string }) {
  const { t } = useTranslation();
  return (
    <div className="state loading" role="status">
      <LoaderCircle className="spinner" />
      {label ?? t('loading')}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** What another program printed. It scrolls, so the keyboard must be able to reach it. */
export function ProgramOutput({ text }: { text: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs focus
    <pre className="output" tabIndex={0}>
      {text}
    </pre>
  );
}

/** A refusal: its cause, the next step, and what Git or a hook printed. */
export function Failure({
  error,
  onRetry,
  children,
}: {
  error: Refusal | RefusalData;
  onRetry?(): void;
  children?: ReactNode;
}) {
  const { t } = useTranslation();
  const { message, hint, output } = error instanceof Refusal ? error.toJSON() : error;
  return (
    <div className="failure" role="alert">
      <CircleAlert className="bad" />
      <div className="stack">
        <p>{translateMessage(message)}</p>
        <p className="dim">{translateMessage(hint)}</p>
        {output && <ProgramOutput text={output} />}
        {onRetry && <Button onClick={onRetry}>{t('retry')}</Button>}
        {children}
      </div>
    </div>
  );
}

/** Shows a read's loading and failed states, and its data through `children`. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}) {
  if (query.isError) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
  return query.isPending ? <Loading /> : children(query.data);
}
