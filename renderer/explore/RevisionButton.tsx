import { ChevronDown } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { longestSearch } from '../../core/api/explore';
import { shortId } from '../../core/schemas/git';
import type { Choice } from '../app/choice';
import { useCommand } from '../app/commands';
import { useRefs } from '../app/queries';
import { currentApi } from '../app/window-state';
import { Button } from '../ui/Button';
import { openDialog } from '../ui/Dialog';
import { matchingChoices, Picker } from '../ui/Picker';
import { useCommitChoices } from './palette';
import { exploreAt } from './state';

const commitsOffered = 8;

function RevisionPicker({ onClose }: { onClose(): void }) {
  const { t } = useTranslation('explore');
  const [search, setSearch] = useState('');
  const typed = search.trim().slice(0, longestSearch);
  const working: Choice = { id: 'working', text: t('at.working'), run: () => exploreAt(undefined) };
  const refs = (useRefs().data ?? []).map(({ fullName, name, commit }) => ({
    id: fullName,
    text: name,
    run: () => exploreAt(commit),
  }));
  const commits = useCommitChoices(typed, commitsOffered, exploreAt);
  const asTyped: Choice = {
    id: 'typed',
    text: t('at.typed', { rev: typed }),
    run: async () => exploreAt(await currentApi()('explore.resolve', typed)),
  };
  return (
    <Picker
      title={t('at.title')}
      placeholder={t('at.placeholder')}
      search={search}
      onSearch={setSearch}
      groups={{
        [t('at.refs')]: matchingChoices([working, ...refs], search),
        [t('at.revision')]: typed ? [asTyped] : [],
        [commits.heading]: commits.choices,
      }}
      onClose={onClose}
    />
  );
}

/** Says which commit Explore is at, and picks another. */
export function RevisionButton({ rev }: { rev: string | undefined }) {
  const { t } = useTranslation('explore');
  const name = useRefs().data?.find(({ commit }) => commit === rev)?.name;
  const pick = () => openDialog((close) => <RevisionPicker onClose={close} />);
  useCommand({ id: 'explore.at', title: t('at.command'), menu: 'repository', run: pick });
  return (
    <Button
      variant="quiet"
      className={rev ? 'explore-at past' : 'explore-at'}
      title={t('at.title')}
      onClick={pick}
    >
      <span className="ellipsis">
        {rev ? t('at.commit', { name: name ?? shortId(rev) }) : t('at.working')}
      </span>
      <ChevronDown />
    </Button>
  );
}
