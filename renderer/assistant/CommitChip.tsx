import { GitCommitHorizontal } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { CheckedCommit } from '../../core/assistant/citing/commit-ids';
import { shortId } from '../../core/schemas/git';
import { show } from '../app/navigation';

/** A commit id in an answer, which opens the commit, or says that there is none. */
export function CommitChip({ written, id }: CheckedCommit) {
  const { t } = useTranslation('citations');
  const label = written.length > 12 ? shortId(written) : written;
  if (!id) {
    return (
      <span className="chip unverified">
        ? {label} {t('commit.missing')}
      </span>
    );
  }
  return (
    <button
      type="button"
      className="chip"
      aria-label={t('commit.open', { id: label })}
      onClick={() => show({ kind: 'commit', id })}
    >
      <GitCommitHorizontal />
      {label}
    </button>
  );
}
