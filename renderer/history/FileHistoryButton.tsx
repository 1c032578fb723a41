import { History } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { DiffEntry } from '../diff/entry';
import { canBlame, sourceOf } from '../diff/entry';
import { IconButton } from '../ui/Button';
import { showFileHistory } from './actions';
export function showHistoryOf(entry: DiffEntry): void {
  const { path, rev } = sourceOf(entry);
  showFileHistory(path, rev);
}

/** In the header of a file's diff. */
export function FileHistoryButton({ entry }: { entry: DiffEntry }) {
  const { t } = useTranslation('diff');
  return (
    canBlame(entry) && (
      <IconButton icon={History} label={t('fileHistory')} onClick={() => showHistoryOf(entry)} />
    )
  );
}
