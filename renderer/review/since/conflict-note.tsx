import { TriangleAlert } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { DiffEntry } from '../../diff/entry';
import type { Annotation } from '../../diff/slots';
import { useReviewView, useSinceDiff } from './since';

/** Explains the conflict markers on the old side of a file, which were never in the branch. */
export function useConflictNote({ entry: { file } }: { entry: DiffEntry }): Annotation[] {
  const { t } = useTranslation('since');
  const conflicts = useSinceDiff(useReviewView())?.data?.conflicts;
  if (!conflicts?.some((path) => path === file.path || path === file.oldPath)) return [];
  const render = () => (
    <p className="file-note warning">
      <TriangleAlert className="warn" />
      {t('conflict')}
    </p>
  );
  return [{ key: 'conflict with the base', lines: [], render }];
}
