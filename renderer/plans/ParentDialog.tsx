import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { MergeParents } from '../../core/api/plans';
import { FormDialog } from '../ui/Dialog';
import { commitName } from './Fact';

interface ParentDialogProps extends MergeParents {
  kind: 'revert' | 'cherry-pick';
  /** Counted from 1, as Git does. */
  onChoose(mainline: number): void;
  onClose(): void;
}

export function ParentDialog({ kind, merge, parents, onChoose, onClose }: ParentDialogProps) {
  const { t } = useTranslation('plans');
  const [mainline, setMainline] = useState(1);
  return (
    <FormDialog
      title={t('parent.title')}
      submitLabel={t('parent.rehearse')}
      onSubmit={() => onChoose(mainline)}
      onClose={onClose}
    >
      <p>{t(`parent.${kind}`, { commit: commitName(merge) })}</p>
      {parents.map((parent, index) => (
        <label key={parent.id} className="line">
          <input
            type="radio"
            name="mainline"
            checked={mainline === index + 1}
            onChange={() => setMainline(index + 1)}
          />
          <span className="ellipsis">
            {commitName(parent)}
            <br />
            <span className="dim small">
              {t(index === 0 ? 'parent.first' : 'parent.other', { number: index + 1 })}
            </span>
          </span>
        </label>
      ))}
    </FormDialog>
  );
}
