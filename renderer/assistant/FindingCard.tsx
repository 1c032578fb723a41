import { X } from 'lucide-react';
import { lazy, Suspense, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { keepBusy } from '../../core/api/idle';
import type { Finding } from '../../core/assistant/jobs/findings';
import { parseCitation } from '../../core/schemas/citation';
import { RemarkButton } from '../diff/RemarkButton';
import type { Remark } from '../diff/slots';
import { IconButton } from '../ui/Button';
import { dismiss, useFindings } from './findings';
import { findingButtons } from './slots';

const Markdown = lazy(async () => ({ default: (await keepBusy(import('./Markdown'))).Markdown }));

interface FindingCardProps {
  finding: Finding;
  /** The cited lines are not in the diff, so the card is shown above the file. */
  hasNoLines?: boolean;
  /** The comment that it can become. */
  remark?: Remark | null;
  onDismiss?(): void;
}

export function FindingCard({ finding, hasNoLines, remark, onDismiss }: FindingCardProps) {
  const { t } = useTranslation('jobs');
  const citations = useFindings(({ review }) => review?.citations) ?? [];
  const needsFocus = useFindings(({ visited }) => visited?.id === finding.id && visited.needsFocus);
  const card = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!needsFocus) return;
    // After the list has brought the file to its top.
    const frame = requestAnimationFrame(() => {
      card.current?.scrollIntoView({ block: 'center' });
      card.current?.focus({ preventScroll: true });
      useFindings.setState({ visited: { id: finding.id, needsFocus: false } });
    });
    return () => cancelAnimationFrame(frame);
  }, [needsFocus]);

  function close() {
    dismiss(finding);
    onDismiss?.();
  }

  return (
    <div
      ref={card}
      role="note"
      tabIndex={-1}
      className={finding.verified ? 'finding' : 'finding unverified'}
      aria-label={t('findings.one')}
    >
      <div className="stack">
        {!finding.verified && <p className="warn small">{t('findings.unverified')}</p>}
        {hasNoLines && parseCitation(finding.uri) && <p className="dim small">{t('findings.loose')}</p>}
        <Suspense>
          <Markdown text={finding.text} citations={citations} />
        </Suspense>
      </div>
      <findingButtons.Outlet finding={finding} />
      {remark && <RemarkButton remark={remark} onAdded={close} />}
      <IconButton icon={X} label={t('findings.dismiss')} onClick={close} />
    </div>
  );
}
