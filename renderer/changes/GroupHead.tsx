import { X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { ChangeGroup } from '../../core/schemas/changes';
import { Button, IconButton } from '../ui/Button';
import type { FileActions } from './file-actions';
import { stashStagedChanges } from './StashStagedDialog';

export interface GroupProps {
  group: ChangeGroup;
  /** The number of files in the group, including those that are not listed. */
  total: number;
  filter: string;
  actions: FileActions;
}

export function GroupHead({ group, total, filter, actions }: GroupProps) {
  const { t } = useTranslation(['changes', 'common']);
  return (
    <div className="change-group-head line">
      <h3 className={group === 'conflicted' ? 'bad' : 'dim'}>{t(`groups.${group}`)}</h3>
      <span className="dim small ellipsis">{t('amount', { amount: total })}</span>
      <span className="push" />
      {group !== 'conflicted' && actions.isMoving(group) && (
        <IconButton
          className="change-cancel"
          icon={X}
          label={t('common:cancel')}
          onClick={actions.cancelMoves}
        />
      )}
      {group === 'staged' && !filter && (
        <Button variant="quiet" title={t('stashStaged')} onClick={stashStagedChanges}>
          {t('stash')}
        </Button>
      )}
      {group !== 'conflicted' && (
        <Button
          variant="quiet"
          busy={actions.isMoving(group)}
          onClick={() => actions.move(group, { filter })}
        >
          {t(filter ? `moveMatching.${group}` : `moveAll.${group}`)}
        </Button>
      )}
    </div>
  );
}
