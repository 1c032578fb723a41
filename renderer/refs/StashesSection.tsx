import { Archive } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { show } from '../app/navigation';
import { notify } from '../app/notices';
import { useRead, useWrite } from '../app/queries';
import { proposePlan } from '../plans/propose';
import { Time } from '../ui/Time';
import { stashChanges } from './actions';
import { RefSection } from './RefSection';

export function StashesSection() {
  const { t } = useTranslation('refs');
  const { data: stashes, error } = useRead('stash.list', undefined);
  const { mutate } = useWrite('stash.apply');
  const apply = (id: string, drop: boolean) =>
    mutate({ id, drop }, { onSuccess: ({ conflicted }) => conflicted && notify(t('stash.conflicted')) });
  const add = { label: t('stash.new'), run: () => stashChanges() };
  const latest = stashes?.[0];
  useCommand({ id: 'stash.create', title: add.label, menu: 'branch', shortcut: 'Mod+Shift+S', run: add.run });
  useCommand({
    id: 'stash.pop',
    title: t('stash.popLatest'),
    menu: 'branch',
    enabled: Boolean(latest),
    run: () => latest && apply(latest.id, true),
  });

  return (
    <RefSection
      id="stashes"
      title={t('stash.title')}
      items={stashes}
      error={error}
      emptyText={t('stash.none')}
      nameOf={({ name, message, branch }) => `${name} ${message} ${branch ?? ''}`}
      add={add}
      onPick={({ id }, replace) => show({ kind: 'stash', id }, { replace })}
      menuFor={({ id }) => [
        { label: t('stash.pop'), run: () => apply(id, true) },
        { label: t('stash.apply'), run: () => apply(id, false) },
        'separator',
        { label: t('stash.drop'), danger: true, run: () => proposePlan({ kind: 'drop-stash', stash: id }) },
      ]}
    >
      {({ name, message, branch, date }) => (
        <>
          <Archive className="dim" />
          <span className="ellipsis" title={[name, branch, message].filter(Boolean).join(' · ')}>
            {message}
          </span>{' '}
          <Time short className="push dim small" date={date} />
        </>
      )}
    </RefSection>
  );
}
