import { GitBranch, GitCommitHorizontal, GitCompareArrows } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useRead, useStatus } from '../app/queries';
import { Button } from '../ui/Button';
import { visibleName } from '../ui/PathLabel';
import { askToReview, startReview } from './actions';

/** The ways to start a review. The current branch is offered only if it has something of its own. */
export function StartReview() {
  const { t } = useTranslation('review');
  const { branch, head } = useStatus().data ?? {};
  const target = { kind: 'branch', branch: branch ?? 'HEAD' } as const;
  const own = useRead('reading.resolve', target, { enabled: Boolean(head) });
  if (head === null) return <p className="state">{t('start.noCommits')}</p>;
  return (
    <div className="review-start stack">
      {own.isSuccess && (
        <Button variant="primary" onClick={() => startReview(target)}>
          <span className="ellipsis">
            {t('start.current', { branch: visibleName(target.branch), base: own.data.base })}
          </span>
        </Button>
      )}
      <Button icon={GitBranch} onClick={() => askToReview({ kind: 'branch', branch: '' })}>
        {t('start.branch')}
      </Button>
      <Button icon={GitCommitHorizontal} onClick={() => askToReview({ kind: 'commit', rev: 'HEAD' })}>
        {t('start.commit')}
      </Button>
      <Button icon={GitCompareArrows} onClick={() => askToReview({ kind: 'range', from: '', to: 'HEAD' })}>
        {t('start.range')}
      </Button>
    </div>
  );
}
