import { useQueryClient } from '@tanstack/react-query';
import { useMemo } from 'react';
import { changeFingerprint, type ViewedMark, withMark } from '../../core/schemas/diff';
import type { ChangedFile } from '../../core/schemas/git';
import { notifyFailure } from '../app/notices';
import { useRead } from '../app/queries';
import { useApi } from '../app/window-state';

/**
 * Which files of a branch review the user has marked as viewed. A mark no longer counts once the file's
 * change differs.
 */
export interface ViewedMarks {
  isViewed(file: ChangedFile): boolean;
  setViewed(file: ChangedFile, viewed: boolean): void;
}

/** The viewed marks that are kept under a name, or `null` outside a review. */
export function useViewedMarks(name: string | undefined): ViewedMarks | null {
  const api = useApi();
  const client = useQueryClient();
  const { data: marks } = useRead('diff.viewed', { review: name ?? '' }, { enabled: name !== undefined });
  return useMemo(() => {
    if (name === undefined) return null;
    const fingerprints = new Map(marks?.map(({ path, fingerprint }) => [path, fingerprint]));
    return {
      isViewed: (file) => fingerprints.get(file.path) === changeFingerprint(file),
      setViewed(file, viewed) {
        const mark = { path: file.path, fingerprint: changeFingerprint(file) };
        const queryKey = ['diff.viewed', { review: name }];
        client.setQueryData<ViewedMark[]>(queryKey, (kept = []) => withMark(kept, mark, viewed));
        api('diff.markViewed', { review: name, mark, viewed }).catch((error) => {
          notifyFailure(error);
          void client.invalidateQueries({ queryKey });
        });
      },
    };
  }, [api, client, name, marks]);
}
