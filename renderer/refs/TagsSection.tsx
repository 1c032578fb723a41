import { Tag } from 'lucide-react';
import { useMemo } from 'react';
import { useTranslation } from 'react-i18next';
import type { Ref } from '../../core/schemas/git';
import { useCommand } from '../app/commands';
import { copyText } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { notify } from '../app/notices';
import { useRefs, useWrite } from '../app/queries';
import { proposePlan } from '../plans/propose';
import { Time } from '../ui/Time';
import { createBranchAt, createTagAt } from './actions';
import { RefSection } from './RefSection';
import { refMenu } from './slots';

export function TagsSection() {
  const { t } = useTranslation('refs');
  const { data: refs, error } = useRefs();
  const tags = useMemo(() => refs?.filter(({ kind }) => kind === 'tag'), [refs]);
  const remove = useWrite('tag.delete');
  const add = { label: t('tag.new'), run: () => createTagAt('HEAD') };
  useCommand({ id: 'tag.create', title: add.label, menu: 'branch', run: add.run });

  function menuFor(tag: Ref): MenuItem[] {
    const { name, fullName } = tag;
    return [
      ...refMenu.inspect.itemsFor(tag),
      'separator',
      { label: t('branchFromHere'), run: () => createBranchAt(fullName) },
      {
        label: t('checkOutDetached'),
        run: () => proposePlan({ kind: 'switch', branch: fullName, detach: true }),
      },
      ...refMenu.share.itemsFor(tag),
      { label: t('copyName'), run: () => copyText(name) },
      'separator',
      {
        label: t('tag.delete'),
        danger: true,
        run: () => remove.mutate({ name }, { onSuccess: () => notify(t('tag.deleted', { name })) }),
      },
      ...refMenu.remove.itemsFor(tag),
    ];
  }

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
      menuFor={menuFor}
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
