import { Archive } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { currentWorkspace, show } from '../app/navigation';
import { notify } from '../app/notices';
import { useRead, useStatus, useWrite } from '../app/queries';
import { useRepository } from '../app/window-state';
import { Button } from '../ui/Button';
import { Time } from '../ui/Time';

/** Offers the changes that were put in a stash when this branch was last left. */
export function LeftBehind() {
  const { t } = useTranslation(['changes', 'refs']);
  const { readOnly } = useRepository();
  const status = useStatus().data;
  const stashes = useRead('stash.list', undefined, { enabled: !readOnly }).data;
  const apply = useWrite('stash.apply');
  const stash = stashes?.find(({ wasLeftBehind, branch }) => wasLeftBehind && branch === status?.branch);
  if (!stash || status?.operation || status?.totals.conflicted) return null;
  const { id, date } = stash;
  const restore = () =>
    apply.mutate(
      { id, drop: true },
      { onSuccess: ({ conflicted }) => conflicted && notify(t('refs:stash.conflicted')) },
    );
  return (
    <div className="left-behind small" role="status">
      <p className="line">
        <Archive className="dim" />
        {t('leftBehind.title')}
      </p>
      <div className="line">
        <Time className="dim ellipsis" date={date} />
        <Button
          variant="quiet"
          className="push"
          onClick={() => show({ kind: 'stash', id }, { workspace: currentWorkspace() })}
        >
          {t('leftBehind.show')}
        </Button>
        <Button variant="quiet" className="leading" busy={apply.isPending} onClick={restore}>
          {t('leftBehind.restore')}
        </Button>
      </div>
    </div>
  );
}
