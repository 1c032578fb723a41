import { useQueryClient } from '@tanstack/react-query';
import { useMemo } from 'react';
import { changeFingerprint, type ViewedMark, withMark } from '../../core/schemas/diff';
import type { ChangedFile } from '../../core/schemas/git';
import { notifyFailure } from '../app/notices';
import { useRead } from '../app/queries';
import { useApi } from '../app/window-state';

/**
 * Which files of a review the user has marked as viewed. A mark no longer counts once the file's change differs.
 * Opening a review carries its marks over a rebase.
 */
export interface ViewedMarks {
  isViewed(file: ChangedFile): boolean;
  setViewed(file: ChangedFile, viewed: boolean): void;
}

interface MarksOptions {
  /** The tip under review, which counts as reviewed once a file is marked. */
  tip?: string | undefined;
  /** The whole review's files, if the diff shows only what changed lately. A mark is for the whole of a file's change. */
  wholeFiles?: readonly ChangedFile[] | undefined;
}

/** The viewed marks that are kept under a name, or `null` outside a review. */
export function useViewedMarks(
  name: string | undefined,
  { tip, wholeFiles }: MarksOptions = {},
): ViewedMarks | null {
  const api = useApi();
  const client = useQueryClient();
  const { data: marks } = useRead('reviews.viewed', { review: name ?? '' }, { enabled: name !== undefined });
  const whole = useMemo(() => new Map(wholeFiles?.map((file) => [file.path, file])), [wholeFiles]);
  return useMemo(() => {
    if (name === undefined) return null;
    const fingerprints = new Map(marks?.map(({ path, fingerprint }) => [path, fingerprint]));
    const fingerprintOf = (file: ChangedFile) => changeFingerprint(whole.get(file.path) ?? file);
    return {
      isViewed: (file) => fingerprints.has(file.path) && fingerprints.get(file.path) === fingerprintOf(file),
      setViewed(file, viewed) {
        const mark = { path: file.path, fingerprint: fingerprintOf(file) };
        const queryKey = ['reviews.viewed', { review: name }];
        // A read that began before this mark would take it off again.
        void client.cancelQueries({ queryKey }, { revert: false });
        client.setQueryData<ViewedMark[]>(queryKey, (kept = []) => withMark(kept, mark, viewed));
        api('reviews.markViewed', { review: name, tip, mark, viewed }).catch((error) => {
          notifyFailure(error);
          void client.invalidateQueries({ queryKey });
        });
      },
    };
  }, [api, client, name, tip, whole, marks]);
}
