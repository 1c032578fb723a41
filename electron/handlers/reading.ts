import type { readingChannels } from '../../core/api/reading';
import { countChangedLines } from '../../core/git/commands/diff';
import { readCommit } from '../../core/git/commands/log';
import { listReviewedCommits, resolveTarget } from '../../core/git/commands/review-target';
import { runQuery } from '../../core/graph/client';
import { groupByName } from '../../core/graph/reading/groups';
import type { Handlers } from './handler';

export const readingHandlers: Handlers<typeof readingChannels> = {
  'reading.resolve': (target, { repository, signal }) => resolveTarget(repository, target, signal),
  async 'reading.sizes'(ends, { repository, signal }) {
    const counts = await countChangedLines(repository, { kind: 'commits', ...ends }, { signal });
    return Array.from(counts, ([path, { additions, deletions }]) => ({
      path,
      additions,
      deletions,
      group: groupByName(path),
    }));
  },
  'reading.plan': (ends, { repository, signal, report }) =>
    runQuery(
      repository,
      'planReading',
      { kind: 'commits', ...ends },
      { shared: false, signal, onProgress: report },
    ),
  'reading.commit': (id, { repository, signal }) => readCommit(repository, id, signal),
  'reading.commits': (ends, { repository, signal }) => listReviewedCommits(repository, ends, signal),
};
