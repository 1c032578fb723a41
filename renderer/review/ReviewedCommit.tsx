import { useTranslation } from 'react-i18next';
import { type CommitDetails, shortId } from '../../core/schemas/git';
import { CommitMessage } from '../diff/CommitMessage';
import { Time } from '../ui/Time';

/** The message of the one commit that a review shows. It scrolls with the files. */
export function ReviewedCommit({ commit }: { commit: CommitDetails }) {
  const { t } = useTranslation('diff');
  return (
    <div className="reviewed-commit">
      <div className="line">
        <h2 className="selectable ellipsis">{commit.subject || t('title.noMessage')}</h2>
        <p className="push dim small">
          <span className="mono">{shortId(commit.id)}</span> · {commit.author} · <Time date={commit.date} />
        </p>
      </div>
      <CommitMessage commit={commit} />
    </div>
  );
}
