import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { formatIdentity, type Identity, parseIdentity } from '../../core/schemas/changes';
import { useRead } from '../app/queries';
import { matchingChoices, Picker } from '../ui/Picker';
import { changeDraft, useCommitDraft } from './draft';

export function CoAuthorPicker({ author, onClose }: { author: Identity | null; onClose(): void }) {
  const { t } = useTranslation('changes');
  const [search, setSearch] = useState('');
  const { coAuthors } = useCommitDraft();
  const recent = useRead('changes.recentAuthors', undefined).data ?? [];
  const typed = parseIdentity(search);
  const choices = (people: readonly Identity[]) =>
    people
      .filter(({ email }) => ![author, ...coAuthors].some((named) => named?.email === email))
      .map((person) => ({
        id: person.email,
        text: formatIdentity(person),
        run: () => changeDraft({ coAuthors: [...coAuthors, person] }),
      }));

  return (
    <Picker
      title={t('coAuthor.title')}
      placeholder={t('coAuthor.placeholder')}
      search={search}
      onSearch={setSearch}
      groups={
        typed
          ? { [t('coAuthor.typed')]: choices([typed]) }
          : { [t('coAuthor.recent')]: matchingChoices(choices(recent), search) }
      }
      onClose={onClose}
    />
  );
}
