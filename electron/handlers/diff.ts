import type { diffChannels } from '../../core/api/diff';
import { withBothSides } from '../../core/git/merging/remerge';
import { readFileDiff } from '../../core/reader/diff-view/file-diff';
import { readOutline, readTotals } from '../../core/reader/diff-view/outline';
import { searchDiff } from '../../core/reader/diff-view/search';
import type { Handlers } from './handler';

export const diffHandlers: Handlers<typeof diffChannels> = {
  'diff.outline': ({ subject, everyFile }, { repository, signal }) =>
    readOutline(repository, subject, { everyFile, signal }),
  'diff.totals': (comparison, { repository, signal }) =>
    withBothSides(repository, comparison, (whole) => readTotals(whole, comparison, signal), signal),
  'diff.search': (search, { repository, signal }) => searchDiff(repository, search, signal),
  'diff.file': (request, { repository, signal }) =>
    withBothSides(repository, request.comparison, (whole) => readFileDiff(whole, request, signal), signal),
};
