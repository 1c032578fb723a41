import type { historyChannels } from '../../core/api/history';
import { findLineBefore, readBlame } from '../../core/git/commands/blame';
import { resolveEnds, resolveReview } from '../../core/git/commands/compare';
import { listSearchTips, readFirstPage, streamAncestry } from '../../core/git/commands/history';
import { describeCommits } from '../../core/git/commands/log';
import { streamMatchingCommits } from '../../core/git/commands/log-search';
import { resolveCommit } from '../../core/git/commands/rev-parse';
import { searchSymbolHistory } from '../../core/graph/history/search';
import { findFirstTag } from '../../core/history/first-tag';
import { listBroughtCommits, listHandResolutions } from '../../core/history/merge-facts';
import { readSignature } from '../../core/history/signature';
import { findSuccessors } from '../../core/history/successors';
import { readFileContent } from '../../core/reader/file-content';
import { type Handlers, untilVisitEnds } from './handler';

export const historyHandlers: Handlers<typeof historyChannels> = {
  'history.firstPage': ({ rev }, { repository, signal }) => readFirstPage(repository, rev, signal),
  async 'history.ancestry'({ rev }, call) {
    for await (const lines of streamAncestry(call.repository, rev, untilVisitEnds(call))) call.report(lines);
  },
  'history.describe': (ids, { repository, signal }) => describeCommits(repository, ids, signal),
  'history.successors': (tips, { repository, signal }) => findSuccessors(repository, tips, signal),
  async 'history.search'({ rev, filter, symbol }, call) {
    const { repository, report } = call;
    const signal = untilVisitEnds(call);
    if (symbol) {
      const { path = '', ...rest } = filter;
      const tip = await resolveCommit(repository, rev ?? 'HEAD', signal);
      const asked = { tip, path, symbol: symbol.name, line: symbol.line };
      const { commits, notes } = await searchSymbolHistory(repository, asked, rest, {
        shared: false,
        signal,
      });
      report(commits.map((event) => ({ id: event.id, path: event.path, event })));
      return { unreadable: [], notes };
    }
    const tips = await listSearchTips(repository, rev, filter, signal);
    const unreadable: string[] = [];
    const options = { signal, onUnreadable: (id: string) => unreadable.push(id) };
    for await (const commits of streamMatchingCommits(repository, tips, filter, options)) {
      report(commits.map(({ id, path }) => (path ? { id, path } : { id })));
    }
    return { unreadable, notes: [] };
  },
  'history.compare': (revs, { repository, signal }) => resolveEnds(repository, revs, signal),
  'history.review': ({ branch }, { repository, signal }) => resolveReview(repository, branch, signal),
  'history.signature': (id, { repository, signal }) => readSignature(repository, id, signal),
  'history.firstTag': (id, { repository, signal }) => findFirstTag(repository, id, signal),
  'history.brought': (id, { repository, signal }) => listBroughtCommits(repository, id, signal),
  'history.resolvedByHand': (id, { repository, signal }) => listHandResolutions(repository, id, signal),
  'history.file': (file, { repository, signal }) => readFileContent(repository, file, signal),
  'history.blame': ({ path, rev }, { repository, signal }) =>
    readBlame(repository, path, { commit: rev, signal }),
  'history.lineBefore': (line, { repository, signal }) => findLineBefore(repository, line, signal),
};
