import { Tag } from 'lucide-react';
import { useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { copyText } from '../app/desktop';
import { show } from '../app/navigation';
import { useRefs, useWrite } from '../app/queries';
import { compareWith, showRefHistory } from '../history/actions';
import { proposePlan } from '../plans/propose';
import { notify } from '../ui/notices';
import { Time } from '../ui/Time';
import { createBranchAt, createTagAt } from './actions';
import { RefSection } from './RefSection';

export function TagsSection() {
  const { t } = useTranslation('refs');
  const { data: refs, error } = useRefs();
  const tags = useMemo(() => refs?.filter(({ kind }) => kind === 'tag'), [refs]);
  const remove = useWrite('tag.delete');
  const add = { label: t('tag.new'), run: () => createTagAt('HEAD') };
  useCommand({ id: 'tag.create', title: add.label, menu: 'branch', run: add.run });

  return (
    <RefSection
      id="tags"
      title={t('tag.title')}
      items={tags}
      error={error}
      emptyText={t('tag.none')}
      nameOf={({ name }) => name}
      add={add}
      onPick={({ commit }, replace) => show({ kind: 'commit', id: commit }, { replace })}
      menuFor={({ name, fullName }) => [
        { label: t('showHistory'), run: () => showRefHistory(fullName) },
        { label: t('compare'), run: () => compareWith(name) },
        'separator',
        { label: t('branchFromHere'), run: () => createBranchAt(fullName) },
        {
          label: t('checkOutDetached'),
          run: () => proposePlan({ kind: 'switch', branch: fullName, detach: true }),
        },
        { label: t('copyName'), run: () => copyText(name) },
        'separator',
        {
          label: t('tag.delete'),
          danger: true,
          run: () => remove.mutate({ name }, { onSuccess: () => notify(t('tag.deleted', { name })) }),
        },
      ]}
    >
      {({ name, date }) => (
        <>
          <Tag className="dim" />
          <span className="ellipsis" title={name}>
            {name}
          </span>{' '}
          <Time short className="push dim small" date={date} />
        </>
      )}
    </RefSection>
  );
}
