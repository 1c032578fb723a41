import { ArrowUpDown } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortName } from '../../core/schemas/git';
import type { ComparedCommits } from '../../core/schemas/history';
import { show } from '../app/navigation';
import { currentApi } from '../app/window-state';
import { Button } from '../ui/Button';
import { FormDialog } from '../ui/Dialog';
import { Checkbox } from '../ui/Field';
import { RevisionField } from './RevisionField';

export async function showComparison(revs: ComparedCommits, sinceMergeBase: boolean): Promise<void> {
  if (sinceMergeBase) {
    const review = await currentApi()('reviews.open', { kind: 'branch', branch: revs.to, base: revs.from });
    return show({ kind: 'review', review });
  }
  const ends = await currentApi()('history.compare', { ...revs, sinceMergeBase });
  const labels = { from: shortName(revs.from), to: shortName(revs.to) };
  show({ kind: 'compare', ...ends, labels });
}

export function CompareDialog({ initial, onClose }: { initial: ComparedCommits; onClose(): void }) {
  const { t } = useTranslation('history');
  const [{ from, to }, setEnds] = useState(initial);
  const [sinceMergeBase, setSinceMergeBase] = useState(false);
  const revs = { from: from.trim(), to: to.trim() };
  return (
    <FormDialog
      title={t('compare.title')}
      submitLabel={t('compare.submit')}
      canSubmit={revs.from !== '' && revs.to !== ''}
      onSubmit={() => showComparison(revs, sinceMergeBase)}
      onClose={onClose}
    >
      <RevisionField
        label={t('compare.from')}
        value={from}
        onValue={(value) => setEnds({ from: value, to })}
      />
      <RevisionField label={t('compare.to')} value={to} onValue={(value) => setEnds({ from, to: value })} />
      <div className="line">
        <Checkbox
          label={t('compare.sinceMergeBase')}
          hint={t('compare.sinceMergeBaseHint')}
          checked={sinceMergeBase}
          onValue={setSinceMergeBase}
        />
        <Button className="push" icon={ArrowUpDown} onClick={() => setEnds({ from: to, to: from })}>
          {t('compare.swap')}
        </Button>
      </div>
    </FormDialog>
  );
}
