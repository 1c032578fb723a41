import { useMemo, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { ChangeLetter, visibleName } from '../ui/PathLabel';
import { matchingChoices, Picker } from '../ui/Picker';
import type { DiffEntry } from './entry';

interface FilePickerProps {
  entries: readonly DiffEntry[];
  onPick(index: number): void;
  onClose(): void;
}

export function FilePicker({ entries, onPick, onClose }: FilePickerProps) {
  const { t } = useTranslation('diff');
  const [search, setSearch] = useState('');
  const choices = useMemo(
    () =>
      entries.map(({ key, file, section }, index) => ({
        id: key,
        text: visibleName(file.path),
        detail: (
          <span className="push line dim small file-kind">
            {section && t(`section.${section}`)}
            <ChangeLetter kind={file.status} />
          </span>
        ),
        run: () => onPick(index),
      })),
    [entries, onPick, t],
  );
  return (
    <Picker
      title={t('goToFile')}
      placeholder={t('typePath')}
      search={search}
      onSearch={setSearch}
      groups={{ [t('files', { count: entries.length })]: matchingChoices(choices, search) }}
      onClose={onClose}
    />
  );
}
