import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { formatIdentity, type Identity, parseIdentity } from '../../core/schemas/changes';
import { useRead } from '../app/queries';
import { matching, Picker } from '../ui/Picker';
import { changeDraft, useDraft } from './draft';

export function CoAuthorPicker({ author, onClose }: { author: Identity | null; onClose(): void }) {
  const { t } = useTranslation('changes');
  const [search, setSearch] = useState('');
  const { coAuthors } = useDraft();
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
          : { [t('coAuthor.recent')]: matching(choices(recent), search) }
      }
      onClose={onClose}
    />
  );
}
